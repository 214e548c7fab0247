import { useChat } from '@ai-sdk/react'
import { DefaultChatTransport } from 'ai'
import { memo, useState } from 'react'
import { aiSdk } from '../../formats.mjs'

const Row = memo(({ message }) => (
  <div>
    {message.parts.map((part, i) => (
      <p key={i}>{part.text ?? JSON.stringify(part.input)}</p>
    ))}
  </div>
))

export function App({ workload, url, handle, throttle }) {
  const [options] = useState(() => ({
    transport: new DefaultChatTransport({ api: url }),
    messages: aiSdk.history(workload.messages),
    onError: console.error,
    throttle,
  }))
  const { messages, sendMessage } = useChat(options)
  handle.send = (text) => sendMessage({ text })
  return messages.map((m) => <Row key={m.id} message={m} />)
}
