// node bench/server/streams.mjs
// 1,000 concurrent streams on loopback: our handler beside a bare one on @ag-ui/encoder, both mounted with srvx.
import { setTimeout as sleep } from 'node:timers/promises'
import { megabytes, startServer } from './harness.mjs'

const STREAMS = 1000
const ROUNDS = 3
const SERVERS = { 'bare handler': 'bare', createHandler: 'runwire', 'with memoryRunLog': 'memory' }
const LOADS = { 'one token a turn': { count: 100, pace: 'turn' }, 'all at once': { count: 300 } }

const servers = []
for (const [name, kind] of Object.entries(SERVERS)) servers.push([name, await startServer(kind)])

async function time(server, plan) {
  const before = await server.measure()
  const start = performance.now()
  await server.streams(STREAMS, plan)
  const seconds = (performance.now() - start) / 1000
  const events = STREAMS * (plan.count + 4)
  const cpu = (await server.measure()).cpuBefore - before.cpuAfter
  return {
    'events/s': Math.round(events / seconds),
    'server CPU µs/event': Number((cpu / events).toFixed(1)),
  }
}

for (const [load, plan] of Object.entries(LOADS)) {
  const best = {}
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, server] of servers) {
      const result = await time(server, plan)
      if (!(best[name]?.['events/s'] > result['events/s'])) best[name] = result
    }
  }
  console.log(`${STREAMS} streams of ${plan.count} tokens, ${load}; best of ${ROUNDS}`)
  console.table(best)
}

const memory = {}
for (const [name, server] of servers) {
  await sleep(1500)
  const before = await server.measure()
  const calls = await server.streams(STREAMS, { count: 20, hold: true })
  const held = await server.measure()
  for (const call of calls) call.destroy()
  await sleep(2500)
  const after = await server.measure()
  memory[name] = {
    'heap MiB before': megabytes(before.heapUsed),
    held: megabytes(held.heapUsed),
    after: megabytes(after.heapUsed),
    'RSS MiB held': megabytes(held.rss),
    'agents held': held.active,
    'agents after': after.active,
  }
  server.stop()
}
console.log(`${STREAMS} streams held open, whose clients then vanish`)
console.table(memory)
