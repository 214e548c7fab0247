// node bench/server/redis.mjs
// What runs cost a Redis: memory while their logs are kept, and CPU while they stream. Needs redis-server on PATH.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { Redis } from 'ioredis'
import { startServer } from './harness.mjs'

const probe = createServer().listen(0, '127.0.0.1')
await once(probe, 'listening')
const { port } = probe.address()
await once(probe.close(), 'close')

const child = spawn('redis-server', ['--port', port, '--bind', '127.0.0.1', '--save', ''], { cwd: tmpdir() })
process.on('exit', () => child.kill())
await new Promise((resolve) => child.stdout.on('data', (text) => /Ready to accept/.test(text) && resolve()))
const redis = new Redis(port, '127.0.0.1')
const server = await startServer('redis', port)

async function info() {
  const text = await redis.info()
  const read = (name) => Number(new RegExp(`^${name}:(.*)`, 'm').exec(text)[1])
  return { bytes: read('used_memory'), cpu: read('used_cpu_sys') + read('used_cpu_user') }
}

const plan = { count: 500, pace: 20 }
const results = {}
await server.streams(10, { count: 10 })
for (const runs of [20, 100, 1000]) {
  await redis.flushall()
  const before = await info()
  const start = performance.now()
  await server.streams(runs, plan)
  const seconds = (performance.now() - start) / 1000
  const after = await info()
  const keys = await redis.keys('*')
  const sizes = await Promise.all(keys.map((key) => redis.memory('USAGE', key, 'SAMPLES', 0)))
  const entries = await Promise.all(
    keys.filter((key) => key.endsWith(':events')).map((key) => redis.xlen(key)),
  )
  const sum = (numbers) => numbers.reduce((a, b) => a + b)
  const events = runs * (plan.count + 4)
  results[`${runs} runs at once`] = {
    'events/s': Math.round(events / seconds),
    'events/write': Number((events / sum(entries)).toFixed(1)),
    'Redis CPU µs/event': Number((((after.cpu - before.cpu) * 1e6) / events).toFixed(1)),
    'kB/run in keys': Number((sum(sizes) / runs / 1000).toFixed(1)),
    'kB/run in used_memory': Number(((after.bytes - before.bytes) / runs / 1000).toFixed(1)),
  }
}
console.log(`Replies of ${plan.count} tokens, one every ${plan.pace} ms, each with one reader`)
console.table(results)
server.stop()
redis.disconnect()
child.kill()
