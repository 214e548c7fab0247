import fc from 'fast-check'
import { describe, expect, it, onTestFinished } from 'vitest'
import { createThread, httpTransport } from 'runwire'
import { protobuf } from 'runwire/protobuf'
import { createHandler, memoryRunLog } from 'runwire/server'
import { redisRunLog } from 'runwire/server/redis'
import { host, showcase, sleep } from '../server/support.ts'
import { describeRedis } from './redis.ts'

/** The showcase with a pause after each helper, so that cuts meet live runs as well as ended ones. */
function paced(run) {
  const pausing =
    (helper) =>
    (...args) =>
      helper(...args).then(() => sleep(40))
  return showcase({ ...run, say: pausing(run.say), setState: pausing(run.setState), step: pausing(run.step) })
}

/** Passes on so many bytes of a body, and then breaks it or ends it as if it were whole. */
function cutBody(response, { bytes, clean }, onCut) {
  const reader = response.body.getReader()
  const body = new ReadableStream(
    {
      async pull(controller) {
        if (bytes <= 0) {
          onCut()
          await reader.cancel()
          return clean ? controller.close() : controller.error(new TypeError('terminated'))
        }
        const { value, done } = await reader.read()
        if (done) return controller.close()
        controller.enqueue(value.subarray(0, bytes))
        bytes -= value.length
      },
    },
    { highWaterMark: 0 },
  )
  return new Response(body, response)
}

async function cutRuns(runLog) {
  let runs = 0
  let cutCount = 0
  const agent = (run) => (runs++, paced(run))
  const url = await host(createHandler(agent, { runLog, codec: protobuf, heartbeatMs: 30 }))

  async function finalThread({ cuts, binary }) {
    async function cutting(target, init) {
      const response = await fetch(target, init)
      return cuts.length > 0 ? cutBody(response, cuts.shift(), () => cutCount++) : response
    }
    const transport = httpTransport({ url, fetch: cutting, codec: binary ? protobuf : undefined })
    const thread = createThread({ transport, strict: true, maxToolRounds: 0 })
    const { outcome, result, usage } = await thread.run()
    const { messages, state, status, error, diagnostics } = thread.getSnapshot()
    return {
      messages,
      state,
      status,
      error,
      outcome,
      result,
      usage,
      codes: diagnostics.map(({ code }) => code),
    }
  }

  const uncut = await finalThread({ cuts: [] })
  expect(uncut.messages.length).toBeGreaterThanOrEqual(7)
  const cut = fc.record({ bytes: fc.nat(1700), clean: fc.boolean() })
  const plan = fc.record({ cuts: fc.array(cut, { minLength: 1, maxLength: 4 }), binary: fc.boolean() })
  const threads = await Promise.all(
    fc.sample(plan, { seed: 9, numRuns: 200, unbiased: true }).map(finalThread),
  )
  for (const thread of threads) expect(thread).toEqual(uncut)
  expect(runs).toBe(201)
  expect(cutCount).toBeGreaterThan(350)
}

const TITLE = '200 seeded runs cut at random bytes end as the uncut one does'

describe('memoryRunLog', () => it(TITLE, () => cutRuns(memoryRunLog())))

describeRedis('redisRunLog', (redis) =>
  it(TITLE, () => {
    const log = redisRunLog(redis.client)
    onTestFinished(log.close)
    return cutRuns(log)
  }),
)
