import { HttpAgent } from '@ag-ui/client'
import {
  AssistantRuntimeProvider,
  ExportedMessageRepository,
  MessagePrimitive,
  ThreadPrimitive,
} from '@assistant-ui/react'
import { fromAgUiMessages, useAgUiRuntime } from '@assistant-ui/react-ag-ui'
import { useState } from 'react'

// Plain text, so without its smooth-typing animation. The primitives memoise rows themselves.
const parts = { Text: ({ text }) => <p>{text}</p>, tools: { Fallback: ({ argsText }) => <p>{argsText}</p> } }
const Row = () => (
  <div>
    <MessagePrimitive.Parts components={parts} />
  </div>
)
const row = () => <Row />

export function App({ workload, url, handle }) {
  const [options] = useState(() => ({
    agent: new HttpAgent({ url, threadId: 'thread-1' }),
    onError: console.error,
    adapters: {
      history: {
        load: async () => ExportedMessageRepository.fromArray(fromAgUiMessages(workload.messages)),
        append: async () => {},
      },
    },
  }))
  const runtime = useAgUiRuntime(options)
  handle.send = (text) =>
    new Promise((resolve) => {
      options.agent.subscribe({ onRunFinalized: () => resolve() })
      runtime.thread.append(text)
    })
  return (
    <AssistantRuntimeProvider runtime={runtime}>
      <ThreadPrimitive.Messages>{row}</ThreadPrimitive.Messages>
    </AssistantRuntimeProvider>
  )
}
