// One case in a fresh process, bundled once per adapter. An adapter exports
// create({ workload, url, fetch, notify }) => { run, result }, and events(workload) if it has its own wire format.
import { getHeapStatistics } from 'node:v8'
import * as adapter from 'ADAPTER'
import { check, encodeSse } from '../common.mjs'
import { cpuClock, finish, repeat, replay } from '../replay.mjs'
import { workloads } from '../workloads.mjs'

const { workload: name, size, seed, capMs, heap, paced } = JSON.parse(process.argv[2])
const WARM_UP_MS = 500
const MEASURE_MS = 300
const heapUsed = () => getHeapStatistics().used_heap_size / 2 ** 20

function prepare(size, seed) {
  const workload = workloads[name](size, seed)
  const chunks = encodeSse(adapter.events?.(workload) ?? workload.events)

  return async () => {
    let ticks = 0
    let peak = 0
    const sample = () => ({
      cpuMs: clock(),
      ...(heap && { heapMB: (peak = Math.max(peak, heapUsed() - before)) }),
    })
    // A client that never yields to timers can only be stopped from inside.
    const tick = () => {
      if (++ticks % 64 !== 0) return
      if (heap) peak = Math.max(peak, heapUsed() - before)
      if (performance.now() - start < capMs || clock() < capMs) return
      process.send({ ...sample(), capped: true })
      process.exit()
    }
    const fetch = replay(chunks, { paced, onRead: tick })
    const { messages, state } = workload
    const own = { ...workload, ...structuredClone({ messages, state }) }
    const client = adapter.create({ workload: own, url: 'http://127.0.0.1/agent', fetch, notify: tick })

    if (heap) globalThis.gc()
    const before = heapUsed()
    const start = performance.now()
    const clock = cpuClock()
    await client.run()
    return { ...sample(), check: check(client.result(), workload.expected) }
  }
}

await repeat(prepare(undefined, seed + 1), WARM_UP_MS)
finish(await repeat(prepare(size, seed), heap ? 0 : MEASURE_MS, 7))
