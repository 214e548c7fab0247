import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { tmpdir } from 'node:os'
import { Redis } from 'ioredis'
import { afterAll, beforeAll } from 'vitest'
import { describeIf, onPath } from '../support/needs.ts'
import { serveNode } from '../support/serve.ts'

const binary = onPath('redis-server')

async function startRedis() {
  const probe = await serveNode(() => {})
  const port = Number(new URL(probe.url).port)
  await probe.close()
  const server = spawn(binary, ['--port', `${port}`, '--bind', '127.0.0.1', '--save', ''], { cwd: tmpdir() })
  await new Promise((resolve, reject) => {
    server.stdout.on('data', (text) => String(text).includes('Ready to accept') && resolve())
    server.on('exit', () => reject(new Error('redis-server did not start.')))
  })
  return { server, port, client: new Redis(port, '127.0.0.1').on('error', () => {}) }
}

/** A suite with a Redis of its own. `body` gets an object that holds its `port` and a `client` once tests run. */
export const describeRedis = (name, body) =>
  describeIf(binary, 'install redis-server')(name, () => {
    const redis = {}
    beforeAll(async () => void Object.assign(redis, await startRedis()))
    afterAll(async () => {
      redis.client.disconnect()
      redis.server.kill()
      await once(redis.server, 'exit')
    })
    body(redis)
  })
