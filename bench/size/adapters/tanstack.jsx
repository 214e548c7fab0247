import { fetchServerSentEvents, useChat } from '@tanstack/ai-react'

const connection = fetchServerSentEvents('/agent')

export function Chat() {
  const { messages, sendMessage } = useChat({ connection })
  return (
    <div onClick={() => sendMessage('go')}>
      {messages.map((m) => (
        <p key={m.id}>{m.parts.map((p) => p.content)}</p>
      ))}
    </div>
  )
}
