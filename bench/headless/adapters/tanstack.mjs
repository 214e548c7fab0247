import { ChatClient, fetchServerSentEvents } from '@tanstack/ai-client'
import { tanstack } from '../../formats.mjs'

// ChatClient ignores STATE_DELTA, so `state` is reported as unsupported.
export function create({ workload, url, fetch, notify }) {
  const client = new ChatClient({
    threadId: 'thread-1',
    connection: fetchServerSentEvents(url, { fetchClient: fetch }),
    initialMessages: tanstack.history(workload.messages),
    onMessagesChange: notify,
    onError: console.error,
  })
  return { run: () => client.sendMessage('go'), result: () => tanstack.read(client.getMessages()) }
}
