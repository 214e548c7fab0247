import { fetchServerSentEvents, useChat } from '@tanstack/ai-react'
import { memo, useState } from 'react'
import { tanstack } from '../../formats.mjs'

const Row = memo(({ message }) => (
  <div>
    {message.parts.map(
      (part, i) => part.type !== 'tool-result' && <p key={i}>{part.content ?? part.arguments}</p>,
    )}
  </div>
))

export function App({ workload, url, handle }) {
  const [options] = useState(() => ({
    threadId: 'thread-1',
    connection: fetchServerSentEvents(url),
    initialMessages: tanstack.history(workload.messages),
  }))
  const { messages, sendMessage } = useChat(options)
  handle.send = sendMessage
  return messages.map((m) => <Row key={m.id} message={m} />)
}
