import { createThread, httpTransport } from 'runwire'
import { agUi } from '../../formats.mjs'

/** Arguments are the thread's own parsed ones. */
export function resultOf(thread) {
  const { messages, state, toolCalls } = thread.getSnapshot()
  const read = agUi.read(messages)
  for (const id of Object.keys(read.args)) read.args[id] = toolCalls.get(id)?.args
  return { ...read, state }
}

export function create({ workload, url, fetch, notify }) {
  const thread = createThread({
    transport: httpTransport({ url, fetch }),
    threadId: 'thread-1',
    initialMessages: workload.messages,
    initialState: workload.state,
  })
  thread.subscribe(() => notify(thread.getSnapshot()))
  return { run: () => thread.sendMessage('go'), result: () => resultOf(thread) }
}
