// One case in a fresh process, bundled once per adapter. An adapter exports
// create({ workload, url, fetch, notify }) => { run, result }, and events(workload) if it has its own wire format.
import { getHeapStatistics } from 'node:v8'
import * as adapter from 'ADAPTER'
import { check, encodeSse } from '../common.mjs'
import { cpuClock, finish, repeat, replay } from '../replay.mjs'
import { workloads } from '../workloads.mjs'

const { workload: name, size, seed, heap, paced } = JSON.parse(process.argv[2])
const WARM_UP_MS = 500
const MEASURE_MS = 300
const heapUsed = () => getHeapStatistics().used_heap_size / 2 ** 20

function prepare(size, seed) {
  const workload = workloads[name](size, seed)
  const chunks = encodeSse(adapter.events?.(workload) ?? workload.events)

  return async () => {
    let ticks = 0
    let peak = 0
    const tick = () => {
      if (heap && ++ticks % 64 === 0) peak = Math.max(peak, heapUsed() - before)
    }
    const fetch = replay(chunks, { paced, onRead: tick })
    const { messages, state } = workload
    const own = { ...workload, ...structuredClone({ messages, state }) }
    const client = adapter.create({ workload: own, url: 'http://127.0.0.1/agent', fetch, notify: tick })

    if (heap) globalThis.gc()
    const before = heapUsed()
    const clock = cpuClock()
    await client.run()
    const cpuMs = clock()
    const heapMB = Math.max(peak, heapUsed() - before)
    return { cpuMs, ...(heap && { heapMB }), check: check(client.result(), workload.expected) }
  }
}

await repeat(prepare(undefined, seed + 1), WARM_UP_MS)
const once = prepare(size, seed)
await new Promise((resolve) => process.send('started', resolve))
finish(await repeat(once, heap ? 0 : MEASURE_MS, 7))
