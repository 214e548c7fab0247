import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { tmpdir } from 'node:os'
import { createServer } from 'node:net'

export function hasRedis() {
  const found = spawnSync('redis-server', ['--version']).status === 0
  if (!found) console.log('The Redis figures are left out. Install redis-server to get them.\n')
  return found
}

/** Starts a Redis on a free loopback port. */
export async function startRedis() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  const child = spawn('redis-server', ['--port', port, '--bind', '127.0.0.1', '--save', ''], {
    cwd: tmpdir(),
  })
  const stop = () => child.kill()
  process.on('exit', stop)
  await new Promise((resolve, reject) => {
    child.stdout.on('data', (text) => /Ready to accept/.test(text) && resolve())
    child.on('exit', (code) => reject(new Error(`redis-server ended with ${code}.`)))
  })
  return { port, stop }
}
