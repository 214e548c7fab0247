import { useChat } from '@ai-sdk/react'

export function Chat() {
  const { messages, sendMessage } = useChat()
  return (
    <div onClick={() => sendMessage({ text: 'go' })}>
      {messages.map((m) => (
        <p key={m.id}>{m.parts.map((p) => p.text)}</p>
      ))}
    </div>
  )
}
