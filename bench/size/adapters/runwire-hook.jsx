import { useAgentRun } from 'runwire/react'

export function Chat() {
  const { messages, sendMessage } = useAgentRun({ url: '/agent' })
  return (
    <div onClick={() => sendMessage('go')}>
      {messages.map((m) => (
        <p key={m.id}>{m.content}</p>
      ))}
    </div>
  )
}
