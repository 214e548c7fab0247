import { HttpAgent } from '@ag-ui/client'
import { useEffect, useState } from 'react'
import { rows } from './rows.jsx'

// The naive subscription: copy the messages into state on every change.
export function App({ workload, url, handle }) {
  const [agent] = useState(
    () => new HttpAgent({ url, threadId: 'thread-1', initialMessages: workload.messages }),
  )
  const [messages, setMessages] = useState(agent.messages)
  useEffect(
    () => agent.subscribe({ onMessagesChanged: (e) => setMessages([...e.messages]) }).unsubscribe,
    [agent],
  )
  handle.send = (content) => {
    agent.addMessage({ id: 'question', role: 'user', content })
    return agent.runAgent({ runId: 'run-1' })
  }
  return rows(messages)
}
