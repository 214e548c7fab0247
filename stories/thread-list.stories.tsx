import type { Meta, StoryObj } from '@storybook/react-vite'
import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { useState } from 'react'
import type { SavedThread, ThreadStorage } from 'runwire'
import { useCreateThread, useRemoveThread, useRenameThread, useThreadList } from 'runwire/query'
import { ThreadCacheProvider } from 'runwire/react'
import { hold, scriptedTransport } from 'runwire/testing'
import { Chat, ThreadList } from 'runwire/ui'
import { expect, screen, userEvent, waitFor } from 'storybook/test'
import { CODE_REPLY, exchange, ITINERARY } from './support/content.js'
import { press, see, send } from './support/play.js'
import './support/stories.css'

export default { title: 'Thread list', parameters: { layout: 'fullscreen' } } satisfies Meta

const SAMPLES = [
  ['Plan a weekend in Lisbon', ITINERARY],
  ['How do I debounce a function?', CODE_REPLY],
  ['Find a quiet hotel near the river, with a late checkout', 'Casa do Tejo has rooms.'],
  ['What should I pack?', 'Shoes for cobbles.'],
  ['Is the tram running on Sunday?', 'Yes, from 6:45.'],
] as const

/** A backend of one's own is a few functions. This one is a list in memory. */
function createStorage(): ThreadStorage {
  let rows: { id: string; title?: string; saved?: SavedThread }[] = SAMPLES.map(([title, reply], index) => ({
    id: String(index),
    title,
    saved: { messages: exchange(title, reply) },
  }))
  const edit = (id: string, change: object) =>
    (rows = rows.map((row) => (row.id === id ? { ...row, ...change } : row)))
  return {
    load: (id) => rows.find((row) => row.id === id)?.saved,
    save: (id, saved) => edit(id, { saved }),
    list({ cursor = '0', limit }) {
      const end = Number(cursor) + limit
      return { threads: rows.slice(Number(cursor), end), nextCursor: end < rows.length ? String(end) : null }
    },
    create: (thread) => (rows = [thread, ...rows]),
    rename: (id, title) => edit(id, { title }),
    remove: (id) => (rows = rows.filter((row) => row.id !== id)),
  }
}

const transport = scriptedTransport(() => [
  'This reply goes on until you stop it, whichever thread is shown.',
  hold(),
])

function Workspace() {
  const [threadId, setThreadId] = useState('0')
  const create = useCreateThread()
  return (
    <div className="story-page" style={{ display: 'grid', gridTemplateColumns: 'min(17rem, 45%) 1fr' }}>
      <ThreadList
        {...useThreadList({ pageSize: 4 })}
        activeId={threadId}
        onSelect={setThreadId}
        onCreate={() => setThreadId(create.mutate())}
        onRename={useRenameThread().mutate}
        onRemove={useRemoveThread().mutate}
        style={{ borderInlineEnd: '1px solid var(--rw-border)' }}
      />
      <Chat transport={transport} threadId={threadId} />
    </div>
  )
}

function App() {
  const [{ client, storage }] = useState(() => ({ client: new QueryClient(), storage: createStorage() }))
  return (
    <QueryClientProvider client={client}>
      <ThreadCacheProvider storage={storage}>
        <Workspace />
      </ThreadCacheProvider>
    </QueryClientProvider>
  )
}

export const SwitchingMidReply: StoryObj = {
  render: () => <App />,
  async play() {
    await send('And a third day?')
    await see('This reply goes on')
    await press('What should I pack?')
    await see('Shoes for cobbles.')
    await screen.findByRole('button', { name: /^Plan a weekend in Lisbon.*Replying/ })
  },
}

export const RenamingAndDeleting: StoryObj = {
  render: () => <App />,
  async play() {
    await press('Show more')
    await press('Rename Is the tram running on Sunday?')
    await userEvent.keyboard('Not this{Escape}')
    await press('Rename Is the tram running on Sunday?')
    await userEvent.keyboard('Trams{Enter}')
    await expect(await screen.findByRole('button', { name: 'Trams' })).toHaveFocus()
    await press('Delete Trams')
    await press('Delete')
    await waitFor(() => expect(screen.queryByRole('button', { name: 'Trams' })).toBeNull())
    await expect(screen.getByRole('navigation')).toHaveFocus()
    await press('Delete What should I pack?')
    await expect(screen.getByRole('button', { name: 'Cancel' })).toHaveFocus()
  },
}

const none = { threads: [], onSelect() {}, onCreate() {} }

export const EmptyLoadingAndFailed: StoryObj = {
  render: () => (
    <div style={{ display: 'grid', gridTemplateColumns: 'repeat(auto-fill, 17rem)' }}>
      <ThreadList {...none} aria-label="Empty" />
      <ThreadList {...none} aria-label="Loading" loading />
      <ThreadList
        {...none}
        aria-label="Failed"
        error={new Error('The server did not answer.')}
        refetch={() => {}}
      />
    </div>
  ),
}
