import { HttpAgent } from '@ag-ui/client'
import { agUi } from '../../formats.mjs'

export function create({ workload, url, fetch, notify }, Agent = HttpAgent) {
  const agent = new Agent({
    url,
    fetch,
    threadId: 'thread-1',
    initialMessages: workload.messages,
    initialState: workload.state,
  })
  agent.subscribe({ onMessagesChanged: notify, onStateChanged: notify })
  return {
    run() {
      agent.addMessage({ id: 'question', role: 'user', content: 'go' })
      return agent.runAgent({ runId: 'run-1' })
    },
    result: () => ({ ...agUi.read(agent.messages), state: agent.state }),
  }
}
