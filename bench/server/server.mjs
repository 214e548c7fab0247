// One server under test, in a process of its own. The benchmarks bundle it with the source and fork it.
import { createServer } from 'node:http'
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import { EventEncoder } from '@ag-ui/encoder'
import { Redis } from 'ioredis'
import { toNodeHandler } from 'srvx/node'
import { createHandler, memoryRunLog } from 'runwire/server'
import { redisRunLog } from 'runwire/server/redis'

let active = 0

/** Stands in for a model: `pace` is a delay in ms between tokens, `turn` for one turn of the event loop, or none. */
async function* tokens({ count, pace, hold }, signal) {
  active++
  try {
    for (let n = 0; n < count && !signal.aborted; n++) {
      if (pace) await (pace === 'turn' ? nextTurn() : sleep(pace))
      yield ` w${n % 1000}`
    }
    if (hold && !signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve))
  } finally {
    active--
  }
}

const agent = (run) => run.say(tokens(run.input.forwardedProps, run.signal))

/** The least that gives the same events: no checks, no heartbeats, no backpressure. */
async function bare(request) {
  const { threadId, runId, forwardedProps } = await request.json()
  const encoder = new EventEncoder({ accept: request.headers.get('accept') })
  const messageId = 'msg_0123456789abcdef_1'
  let open = true
  const body = new ReadableStream({
    async start(controller) {
      const send = (event) => open && controller.enqueue(encoder.encodeBinary(event))
      send({ type: 'RUN_STARTED', threadId, runId })
      send({ type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' })
      for await (const delta of tokens(forwardedProps, request.signal)) {
        send({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })
      }
      send({ type: 'TEXT_MESSAGE_END', messageId })
      send({ type: 'RUN_FINISHED', threadId, runId })
      if (open) controller.close()
    },
    cancel: () => void (open = false),
  })
  return new Response(body, { headers: { 'content-type': encoder.getContentType() } })
}

const [kind, redisPort] = process.argv.slice(2)
const handlers = {
  bare: () => bare,
  runwire: () => createHandler(agent),
  memory: () => createHandler(agent, { runLog: memoryRunLog({ graceMs: 500, ttlMs: 500 }) }),
  redis: () => createHandler(agent, { runLog: redisRunLog(new Redis(Number(redisPort), '127.0.0.1')) }),
}

const server = createServer(toNodeHandler(handlers[kind]()))
server.listen({ port: 0, host: '127.0.0.1', backlog: 2048 }, () => process.send(server.address().port))
process.on('disconnect', () => process.exit())
process.on('message', async () => {
  const { user, system } = process.cpuUsage()
  // Twice, since what a finaliser holds goes only in the next pass.
  globalThis.gc()
  await sleep(50)
  globalThis.gc()
  const { heapUsed, rss } = process.memoryUsage()
  const after = process.cpuUsage()
  process.send({ heapUsed, rss, active, cpuBefore: user + system, cpuAfter: after.user + after.system })
})
