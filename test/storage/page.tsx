import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { StrictMode, useState } from 'react'
import { createRoot } from 'react-dom/client'
import { useRemoveThread, useRenameThread, useThreadList } from 'runwire/query'
import { ThreadCacheProvider } from 'runwire/react'
import { indexedDbStorage } from 'runwire/storage'
import { Chat, ThreadList } from 'runwire/ui'
import 'runwire/ui.css'

const client = new QueryClient()
const storage = indexedDbStorage()

/** The server counts these calls, and says when each one ends. */
const execute = async (_args, { signal }) => (await fetch('/api/tool', { method: 'POST', signal })).text()
const tools = [
  { name: 'work', execute },
  { name: 'guarded', needsApproval: true, execute },
]

function Workspace({ user }) {
  const [threadId, setThreadId] = useState('first')
  return (
    <>
      <ThreadList
        {...useThreadList()}
        activeId={threadId}
        onSelect={setThreadId}
        onCreate={() => setThreadId('second')}
        onRename={useRenameThread().mutate}
        onRemove={useRemoveThread().mutate}
      />
      <Chat url="/api/agent" headers={{ user }} threadId={threadId} tools={tools} style={{ height: 480 }} />
    </>
  )
}

function App() {
  const [user, setUser] = useState('ann')
  return (
    <QueryClientProvider client={client}>
      <button onClick={() => setUser(user === 'ann' ? 'bob' : 'ann')}>Change user</button>
      <ThreadCacheProvider storage={storage} scope={user}>
        <Workspace user={user} />
      </ThreadCacheProvider>
    </QueryClientProvider>
  )
}

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <App />
  </StrictMode>,
)
