import { HttpAgent } from '@ag-ui/client'
import { AssistantRuntimeProvider, MessagePrimitive, ThreadPrimitive } from '@assistant-ui/react'
import { useAgUiRuntime } from '@assistant-ui/react-ag-ui'

const agent = new HttpAgent({ url: '/agent' })

export function Chat() {
  const runtime = useAgUiRuntime({ agent })
  return (
    <AssistantRuntimeProvider runtime={runtime}>
      <div onClick={() => runtime.thread.append('go')}>
        <ThreadPrimitive.Messages>{() => <MessagePrimitive.Parts />}</ThreadPrimitive.Messages>
      </div>
    </AssistantRuntimeProvider>
  )
}
