import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Cluster, Redis } from 'ioredis'
import { afterAll, beforeAll, vi } from 'vitest'
import { describeIf, onPath } from '../support/needs.ts'
import { serveNode } from '../support/serve.ts'

const binary = onPath('redis-server')

const suite = describeIf(binary, 'install redis-server')

async function freePort() {
  const probe = await serveNode(() => {})
  await probe.close()
  return Number(new URL(probe.url).port)
}

async function startRedis(...flags) {
  const port = await freePort()
  const cwd = await mkdtemp(join(tmpdir(), 'runwire-redis-'))
  const server = spawn(binary, ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', ...flags], { cwd })
  await new Promise((resolve, reject) => {
    server.stdout.on('data', (text) => String(text).includes('Ready to accept') && resolve())
    server.on('exit', () => reject(new Error('redis-server did not start.')))
  })
  const client = new Redis(port, '127.0.0.1').on('error', () => {})
  async function stop() {
    client.disconnect()
    server.kill()
    await once(server, 'exit')
    await rm(cwd, { recursive: true })
  }
  return { port, client, stop }
}

/** A suite with a Redis of its own. `body` gets an object that holds its `port` and a `client` once tests run. */
export const describeRedis = (name, body) =>
  suite(name, () => {
    const redis = {}
    beforeAll(async () => void Object.assign(redis, await startRedis()))
    afterAll(() => redis.stop())
    body(redis)
  })

/** The same, on a Cluster of three masters. */
export const describeCluster = (name, body) =>
  suite(name, () => {
    const redis = {}
    const nodes = []
    beforeAll(async () => {
      for (const slots of [
        [0, 5460],
        [5461, 10_922],
        [10_923, 16_383],
      ]) {
        const bus = await freePort()
        const node = await startRedis('--cluster-enabled', 'yes', '--cluster-port', `${bus}`)
        await node.client.call('CLUSTER', 'ADDSLOTSRANGE', ...slots)
        for (const { client } of nodes) await client.call('CLUSTER', 'MEET', '127.0.0.1', node.port, bus)
        nodes.push(node)
      }
      const isUp = async ({ client }) => (await client.cluster('INFO')).includes('cluster_state:ok')
      for (const node of nodes) await vi.waitUntil(() => isUp(node), 20_000)
      redis.port = nodes[0].port
      redis.client = new Cluster([{ host: '127.0.0.1', port: redis.port }])
    }, 60_000)
    afterAll(async () => {
      redis.client?.disconnect()
      await Promise.all(nodes.map((node) => node.stop()))
    })
    body(redis)
  })
