import { randomUUID } from 'node:crypto'
import { Cluster, Redis } from 'ioredis'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { createHandler, memoryRunLog } from 'runwire/server'
import { redisClaim, redisRunLog } from 'runwire/server/redis'
import { aborted, eventsOf, gate, input, post, reading, request, sleep } from '../server/support.ts'
import { describeCluster, describeRedis } from './redis.ts'

/** A handler whose agent says "one", waits for `more`, and says "two". */
function setUp(runLog, options) {
  const [more, stopped] = [gate(), gate()]
  const agent = vi.fn(async (run) => {
    void aborted(run.signal).then(stopped.open)
    await run.say('one')
    await more.opened
    await run.say('two')
  })
  const authorize = ({ headers }) => headers.get('user') && { id: headers.get('user'), at: Math.random() }
  const handler = createHandler(agent, { runLog, authorize, ...options })
  const ask = (method, token, headers) =>
    handler(request({ method, headers: { user: 'ada', 'runwire-run': token, ...headers } }))
  async function start(body = input(), user = 'ada') {
    const response = await handler(request(post(body, { user })))
    return { response, token: response.headers.get('runwire-run') }
  }
  onTestFinished(() => more.open())
  return { agent, start, ask, more: more.open, stopped: stopped.opened }
}

const idsOf = (text) => [...text.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id))

function contract(createLog) {
  it('numbers events, and continues after any of them, live or ended', async () => {
    const { start, ask, more } = setUp(createLog())
    const { response, token } = await start()
    const first = reading(response)
    await first.until(/TEXT_MESSAGE_END/)
    await first.leave()
    const live = [0, 2, 4].map(async (after) => (await ask('GET', token, { 'last-event-id': after })).text())
    await sleep(20)
    more()
    const [whole, ...rests] = await Promise.all(live)
    expect(idsOf(whole)).toEqual([1, 2, 3, 4, 5, 6, 7, 8])
    expect(rests.map(eventsOf)).toEqual([2, 4].map((after) => eventsOf(whole).slice(after)))
    for (let after = 0; after <= 9; after++) {
      const rest = await (await ask('GET', token, { 'last-event-id': after })).text()
      expect([idsOf(rest), eventsOf(rest)]).toEqual([idsOf(whole).slice(after), eventsOf(whole).slice(after)])
    }
  })

  it('replays a run of many batches', async () => {
    const handler = createHandler(
      async (run) => {
        for (let n = 0; n < 400; n++) await run.custom('acme.n', [n, 'line\n'.repeat(3000)])
      },
      { runLog: createLog() },
    )
    const live = await (await handler(request())).text()
    expect(eventsOf(live).flatMap(({ value }) => value?.[0] ?? [])).toEqual([...Array(400).keys()])
    expect(idsOf(await (await handler(request())).text())).toEqual(idsOf(live))
  })

  it('runs the agent once for a run that is posted twice, and again for another user', async () => {
    const { agent, start, more } = setUp(createLog())
    const twins = await Promise.all([start(), start()])
    more()
    const [a, b] = await Promise.all(twins.map(({ response }) => response.text()))
    expect([twins[0].token, a]).toEqual([twins[1].token, b])
    expect(await (await start()).response.text()).toBe(a)
    expect((await start(input({ messages: [] }))).response.status).toBe(409)
    expect(agent).toHaveBeenCalledTimes(1)
    const other = await start(input(), 'bob')
    await other.response.text()
    expect(other.token).not.toBe(twins[0].token)
    expect(agent).toHaveBeenCalledTimes(2)
  })

  it('lets only the owner, with the whole token, rejoin or stop', async () => {
    const { start, ask, more } = setUp(createLog())
    const { response, token } = await start()
    for (const method of ['GET', 'DELETE']) {
      expect((await ask(method, token, { user: '' })).status).toBe(401)
      expect((await ask(method, token, { user: 'bob' })).status).toBe(404)
      expect((await ask(method, token.replace(/\..*/, `.${'A'.repeat(32)}`))).status).toBe(404)
      expect((await ask(method, '*')).status).toBe(404)
    }
    expect((await ask('GET', token, { 'last-event-id': '-1' })).status).toBe(400)
    more()
    expect(eventsOf(await response.text()).at(-1).outcome.type).toBe('success')
  })

  it('stops a run for all its readers, and takes a second stop', async () => {
    const { start, ask, stopped } = setUp(createLog())
    const { response, token } = await start()
    const body = reading(response)
    await body.until(/one/)
    expect((await ask('DELETE', token)).status).toBe(204)
    await stopped
    await body.until(/cancelled/)
    expect((await ask('DELETE', token)).status).toBe(204)
    expect(eventsOf(await (await ask('GET', token)).text()).at(-1).outcome.type).toBe('cancelled')
  })

  it.each(['leaves', 'never reads'])('cancels a run whose client %s, after the grace period', async (how) => {
    const { start, stopped } = setUp(createLog({ graceMs: 50 }))
    const { response } = await start()
    if (how === 'leaves') {
      const body = reading(response)
      await body.until(/one/)
      await body.leave()
    }
    expect((await stopped).target.aborted).toBe(true)
  })

  it('keeps a run past the grace period while someone reads', async () => {
    const { start, more } = setUp(createLog({ graceMs: 900 }))
    const text = (await start()).response.text()
    await sleep(2200)
    more()
    expect(eventsOf(await text).at(-1).outcome.type).toBe('success')
  })

  it('lets a log expire, but not before its reader has the end', async () => {
    const { start, ask, more } = setUp(createLog({ ttlMs: 0 }))
    more()
    const { response, token } = await start()
    expect(eventsOf(await response.text()).at(-1).type).toBe('RUN_FINISHED')
    await expect.poll(async () => (await ask('DELETE', token)).status, { timeout: 5000 }).toBe(404)
  })

  it('fails a run that outgrows maxRunBytes, and tells waitUntil when it is over', async () => {
    const runs = []
    const options = {
      runLog: createLog(),
      maxRunBytes: 5000,
      onError() {},
      waitUntil: (run) => runs.push(run),
    }
    const handler = createHandler(async (run) => {
      for (;;) await run.say('again')
    }, options)
    expect(eventsOf(await (await handler(request())).text()).at(-1).message).toContain('maxRunBytes')
    expect(await Promise.all(runs)).toHaveLength(1)
  })
}

describe('memoryRunLog', () => {
  contract(memoryRunLog)

  it('drops the oldest ended logs when it is full', async () => {
    const { start, ask, more } = setUp(memoryRunLog({ maxBytes: 1500 }))
    more()
    const tokens = []
    for (const runId of 'abc') {
      const { response, token } = await start(input({ runId }))
      await response.text()
      tokens.push(token)
    }
    expect(await Promise.all(tokens.map(async (token) => (await ask('GET', token)).status))).toEqual([
      404, 200, 200,
    ])
  })

  it('refuses users that it cannot tell apart, unless userId can', async () => {
    const options = { authorize: () => new Map([['id', 'ada']]), onError: vi.fn() }
    expect((await setUp(memoryRunLog(), options).start()).response.status).toBe(500)
    expect(options.onError.mock.calls[0][0].message).toContain('Pass userId')
    const userId = (user) => user.get('id')
    expect((await setUp(memoryRunLog(), { ...options, userId }).start()).response.status).toBe(200)
  })
})

const logsOn = (redis) => (options) => {
  const log = redisRunLog(redis.client, { prefix: `${randomUUID()}:`, ...options })
  onTestFinished(log.close)
  return log
}

describeCluster('redisRunLog on a Cluster', (redis) => {
  contract(logsOn(redis))

  it('is told of a stop by whichever node has the run, with no pulse to find it', async () => {
    const { start, ask } = setUp(logsOn(redis)({ leaseMs: Infinity, graceMs: Infinity }))
    for (const runId of 'abcdef') {
      const { response, token } = await start(input({ runId }))
      const body = reading(response)
      await body.until(/one/)
      await ask('DELETE', token)
      await expect(body.until(/cancelled/)).resolves.not.toThrow()
    }
  })

  it('refuses a client that reads from replicas', () => {
    const client = new Cluster([{ host: '127.0.0.1', port: redis.port }], {
      scaleReads: 'all',
      lazyConnect: true,
    })
    expect(() => redisRunLog(client)).toThrow('scaleReads')
  })
})

describeRedis('redisRunLog', (redis) => {
  const createLog = logsOn(redis)
  contract(createLog)

  it('opens one connection for all readers, and leaves no subscription or lasting key', async () => {
    const { start, more } = setUp(createLog())
    const runs = await Promise.all(Array.from({ length: 50 }, (_, n) => start(input({ runId: `${n}` }))))
    const bodies = runs.map(({ response }) => reading(response))
    await Promise.all(bodies.map((body) => body.until(/one/)))
    await expect.poll(async () => (await redis.client.client('LIST')).trim().split('\n')).toHaveLength(2)
    more()
    await Promise.all(bodies.map((body) => body.until(/RUN_FINISHED/)))
    await expect.poll(() => redis.client.pubsub('CHANNELS')).toEqual([])
    for (const key of await redis.client.keys('*')) expect(await redis.client.pttl(key)).not.toBe(-1)
  })

  it('loses and doubles nothing when its connections to Redis are cut', async () => {
    const agent = async (run) => {
      for (let n = 0; n < 100; n++) {
        await run.custom('acme.n', n).then(() => sleep(1))
        if (n % 30 === 10) redis.client.stream.destroy()
        if (n === 50) void redis.client.client('KILL', 'TYPE', 'pubsub')
      }
    }
    const response = await createHandler(agent, { runLog: createLog({ graceMs: 6000, batchMs: 0 }) })(
      request(),
    )
    expect(eventsOf(await response.text()).flatMap(({ value }) => value ?? [])).toEqual([
      ...Array(100).keys(),
    ])
  })

  it('cancels the agent, and ends the response, if Redis loses the run', async () => {
    const { start, stopped } = setUp(createLog({ leaseMs: 1500 }), { onError() {} })
    const body = reading((await start()).response)
    await body.until(/one/)
    await redis.client.flushall()
    await stopped
    await expect(body.until(/RUN_FINISHED/)).rejects.toThrow('The body ended')
  })

  it('runs the agent on a client that gives numbers as text', async () => {
    const client = new Redis(redis.port, '127.0.0.1', { stringNumbers: true })
    onTestFinished(() => client.disconnect())
    const { start, more } = setUp(redisRunLog(client, { prefix: randomUUID() }))
    more()
    const events = eventsOf(await (await start()).response.text())
    expect(events.flatMap(({ delta }) => delta ?? [])).toEqual(['one', 'two'])
  })

  it('redisClaim says yes to one caller, until the claim expires', async () => {
    const claims = await Promise.all(Array.from({ length: 20 }, () => redisClaim(redis.client)('a', 60_000)))
    expect(claims.filter(Boolean)).toHaveLength(1)
    const claim = redisClaim(redis.client)
    expect(await claim('b', 0.5)).toBe(true)
    await expect.poll(() => claim('b', 1)).toBe(true)
  })
})
