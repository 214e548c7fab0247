import { HttpAgent } from '@ag-ui/client'
import { useEffect, useState } from 'react'

const agent = new HttpAgent({ url: '/agent' })

export function Chat() {
  const [messages, setMessages] = useState([])
  useEffect(() => agent.subscribe({ onMessagesChanged: (e) => setMessages([...e.messages]) }).unsubscribe, [])
  const send = () => (
    agent.addMessage({ id: crypto.randomUUID(), role: 'user', content: 'go' }),
    agent.runAgent()
  )
  return (
    <div onClick={send}>
      {messages.map((m) => (
        <p key={m.id}>{m.content}</p>
      ))}
    </div>
  )
}
