import { createThread, httpTransport } from 'runwire'
import { canonical, check, encodeSse } from '../common.mjs'
import { createRandom, createRun } from '../generate.mjs'
import { resultOf } from '../headless/adapters/runwire.mjs'
import { replay } from '../replay.mjs'

export const URL = 'http://127.0.0.1/agent'
export const same = (a, b) => canonical(a) === canonical(b)
export const lengthOf = (chunks) => chunks.reduce((sum, chunk) => sum + chunk.length, 0)
export const matches = (thread, { expected }) =>
  thread.getSnapshot().status === 'ready' && check(resultOf(thread), expected) === 'ok'

/** A thread with one subscriber, whose requests `fetch` answers. */
export function threadOn(fetch, { messages, state } = {}, codec) {
  const transport = httpTransport({ url: URL, fetch, codec })
  const thread = createThread({ transport, initialMessages: messages, initialState: state })
  thread.subscribe(thread.getSnapshot)
  return thread
}

/**
 * A case that streams a workload into a thread. `perFrame` is its reads per frame when paced, `cumulative` says that
 * its bytes grow faster than its size, and `watch(thread, workload)` may subscribe and give a further check.
 */
export const streamed = (size, make, { chunkBytes, perFrame = true, cumulative, watch } = {}) => ({
  size,
  prepare(size, seed, { paced }) {
    const workload = make(size, seed)
    const chunks = encodeSse(workload.events, { chunkBytes })
    return {
      bytes: cumulative && lengthOf(chunks),
      setUp() {
        const thread = threadOn(replay(chunks, { paced: paced && perFrame }), workload)
        const alsoHolds = watch?.(thread, workload) ?? (() => true)
        return { run: () => thread.sendMessage('go'), check: () => matches(thread, workload) && alsoHolds() }
      },
    }
  },
})

/** Makes a workload of a function that records a run. What that returns is added to the workload. */
export const recorded = (record) => (size, seed) => {
  const random = createRandom(seed)
  const run = createRun(random)
  const extra = record(run, random, size)
  return { ...run.finish(), ...extra }
}
