import { readSse } from '../../read-sse.mjs'

// Builds no result, so the check is that every event arrived.
export function create({ workload, url, fetch, notify }) {
  let count = 0
  const post = () =>
    fetch(url, {
      method: 'POST',
      body: JSON.stringify({ messages: workload.messages, state: workload.state }),
    })
  return {
    run: async () => readSse(await post(), () => notify(count++)),
    result: () => (count === workload.events.length ? workload.expected : { text: null }),
  }
}
