import { createThread, httpTransport } from 'runwire'
import { indexedDbStorage } from 'runwire/storage'
import { canonical } from '../../common.mjs'

// Draws nothing. It saves a long thread, streams a reply into it, and loads it through a second connection.
export function App({ workload, url, handle }) {
  handle.send = async (text) => {
    const options = { transport: httpTransport({ url }), threadId: 'thread-1' }
    const storage = indexedDbStorage()
    await storage.save(options.threadId, { messages: workload.messages }, {})
    const thread = createThread({ ...options, storage })
    await thread.sendMessage(text)
    // The thread hands its lock back when everything is saved.
    ;(await storage.lock(options.threadId, {}))()
    const reloaded = createThread({ ...options, storage: indexedDbStorage() })
    await new Promise((resolve) =>
      reloaded.subscribe(() => reloaded.getSnapshot().status !== 'loading' && resolve()),
    )
    handle.check = () => {
      const { messages } = reloaded.getSnapshot()
      return (
        canonical(messages.slice(0, -2)) === canonical(workload.messages) &&
        messages.at(-1).content === workload.expected.text
      )
    }
  }
  return <p>Storage</p>
}
