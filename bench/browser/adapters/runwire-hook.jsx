import { useAgentRun } from 'runwire/react'
import { rows } from './rows.jsx'

export function App({ workload, url, handle }) {
  const { messages, sendMessage } = useAgentRun({
    url,
    threadId: 'thread-1',
    initialMessages: workload.messages,
  })
  handle.send = sendMessage
  return rows(messages)
}
