import { randomUUID } from 'node:crypto'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { Redis } from 'ioredis'
import { createHandler, memoryRunLog } from 'runwire/server'
import { redisRunLog } from 'runwire/server/redis'
import { createRandom, history, times } from '../generate.mjs'
import { readSse } from '../read-sse.mjs'
import { URL, same, threadOn } from './support.mjs'

const RUN_TOKEN = 'runwire-run'

const fetchFrom = (handler) => (url, init) => handler(new Request(url, init))

function post(handler, input) {
  const body = JSON.stringify({ threadId: randomUUID(), runId: randomUUID(), messages: [], ...input })
  return fetchFrom(handler)(URL, { method: 'POST', headers: { 'content-type': 'application/json' }, body })
}

async function textOf(response) {
  let text = ''
  await readSse(response, (event) => (text += event.type === 'TEXT_MESSAGE_CONTENT' ? event.delta : ''))
  return text
}

/** A reply through a handler. With a log, a second reader then replays it from the start. */
const replying = (makeLog, extra) => ({
  size: 1000,
  ...extra,
  prepare(size, seed, { paced, redisPort }) {
    const tokens = times(size, createRandom(seed).token)
    async function* write() {
      for (const token of tokens) {
        if (paced) await nextTurn()
        yield token
      }
    }
    const runLog = makeLog?.(redisPort)
    const handler = createHandler((run) => run.say(write()), { runLog })
    return {
      setUp() {
        const texts = []
        return {
          async run() {
            const response = await post(handler)
            texts.push(await textOf(response))
            const headers = { [RUN_TOKEN]: response.headers.get(RUN_TOKEN), 'last-event-id': '0' }
            if (runLog) texts.push(await textOf(await fetchFrom(handler)(URL, { headers })))
          },
          check: () => texts.every((text) => text === tokens.join('')),
        }
      },
    }
  },
})

/** 100 changes to one cell of the state, which a thread receives. `update` makes what `setState` takes. */
const changingState = (update) => ({
  size: 500,
  prepare(size, seed, { paced }) {
    const random = createRandom(seed)
    const state = { rows: times(size, random.row) }
    const indexes = times(100, () => random.int(size))
    const expected = structuredClone(state)
    for (const [step, index] of indexes.entries()) expected.rows[index].score = -step - 1
    const handler = createHandler(async (run) => {
      for (const [step, index] of indexes.entries()) {
        if (paced) await nextTurn()
        await run.setState(update(run.state, index, -step - 1))
      }
    })
    return {
      setUp() {
        const thread = threadOn(fetchFrom(handler), { state })
        return {
          run: () => thread.sendMessage('go'),
          check: () => same(thread.getSnapshot().state, expected),
        }
      },
    }
  },
})

const longRequest = {
  size: 500,
  paces: false,
  prepare(size, seed) {
    const messages = history(createRandom(seed), size)
    const handler = createHandler((run) => run.say(String(run.input.messages.length)))
    let text
    return {
      setUp: () => ({
        run: async () => (text = await textOf(await post(handler, { messages }))),
        check: () => text === String(size),
      }),
    }
  },
}

export const serverCases = {
  'Server: reply of N tokens': replying(),
  'Server: the same, and a replay from `memoryRunLog`': replying(() => memoryRunLog({ ttlMs: 200 })),
  'Server: the same, and a replay from `redisRunLog`': replying(
    (port) => redisRunLog(new Redis(port, '127.0.0.1')),
    { redis: true },
  ),
  'Server: request of N messages': longRequest,
  'Server: 100 state recipes on N rows': changingState(
    (_, index, score) => (draft) => void (draft.rows[index].score = score),
  ),
  'Server: 100 new states of N rows': changingState(({ rows }, index, score) => ({
    rows: rows.with(index, { ...rows[index], score }),
  })),
}
