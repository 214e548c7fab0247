import { fork } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { request } from 'node:http'
import { join } from 'node:path'
import { build } from 'vite'

const root = join(import.meta.dirname, '../..')
const outDir = join(root, 'node_modules/.cache/runwire-bench-server')

await build({
  configFile: false,
  logLevel: 'error',
  resolve: { alias: [{ find: /^runwire\/(.+)$/, replacement: join(root, 'src/$1/index.ts') }] },
  build: { ssr: join(import.meta.dirname, 'server.mjs'), outDir, emptyOutDir: true },
})

// A stalled run fails instead of hanging. The servers leave with this process.
setTimeout(() => {
  throw new Error('The benchmark took over five minutes.')
}, 300_000).unref()

/** Opens one stream. It resolves after `count` tokens if the plan holds the stream open, or else at its end. */
function openStream(port, plan) {
  return new Promise((resolve, reject) => {
    const headers = { 'content-type': 'application/json', accept: 'text/event-stream' }
    const call = request({ host: '127.0.0.1', port, method: 'POST', headers, agent: false }, (response) => {
      let events = 0
      response.on('data', (bytes) => {
        // Each event has one `{`.
        for (let at = bytes.indexOf(123); at >= 0; at = bytes.indexOf(123, at + 1)) events++
        if (plan.hold && events >= plan.count + 2) resolve(call)
      })
      response.on('end', () =>
        events >= plan.count + 4
          ? resolve(call)
          : reject(new Error(`A stream ended after ${events} events.`)),
      )
    })
    call.on('error', reject)
    call.end(
      JSON.stringify({ threadId: randomUUID(), runId: randomUUID(), messages: [], forwardedProps: plan }),
    )
  })
}

export async function startServer(...args) {
  const child = fork(join(outDir, 'server.js'), args, { execArgv: ['--expose-gc'] })
  const [port] = await once(child, 'message')
  return {
    streams: (count, plan) => Promise.all(Array.from({ length: count }, () => openStream(port, plan))),
    /** Memory after a collection, CPU time before and after it, and how many agents are running. */
    async measure() {
      child.send('measure')
      return (await once(child, 'message'))[0]
    },
    stop: () => child.kill(),
  }
}

export const megabytes = (bytes) => Number((bytes / 2 ** 20).toFixed(1))
