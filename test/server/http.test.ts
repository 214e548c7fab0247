import { describe, expect, it, vi } from 'vitest'
import { protobuf } from 'runwire/protobuf'
import { createHandler, localTransport } from 'runwire/server'
import {
  aborted,
  collect,
  eventsOf,
  gate,
  host,
  input,
  post,
  reading,
  request,
  showcase,
  sleep,
} from './support.ts'

const hello = (run) => run.say('Hello')
const SSE = 'text/event-stream'
const PROTO = protobuf.mediaType

describe('negotiation', () => {
  it.each([
    [undefined, SSE],
    ['*/*', SSE],
    ['text/*', SSE],
    ['application/json, */*;q=0.1', SSE],
    [PROTO, PROTO],
    [`${PROTO}, ${SSE}`, SSE],
    [`${PROTO}, */*`, SSE],
    [`${SSE};q=0.5, ${PROTO.toUpperCase()} ; q=0.6`, PROTO],
    [`${SSE}; charset=utf-8, ${PROTO};q=0.9`, SSE],
    ['application/*', 406],
    ['application/json', 406],
    [`*/*, ${SSE};q=0`, 406],
  ])('Accept: %s gives %s', async (accept, expected) => {
    const response = await createHandler(hello, { codec: protobuf })(
      request(post(input(), accept && { accept })),
    )
    expect(response.ok ? response.headers.get('content-type') : response.status).toBe(expected)
  })

  it('offers only SSE without a codec', async () => {
    const ask = (accept) => createHandler(hello)(request(post(input(), { accept })))
    expect((await ask(PROTO)).status).toBe(406)
    expect((await ask(`${PROTO}, ${SSE};q=0.9`)).headers.get('content-type')).toBe(SSE)
  })
})

describe('refusals', () => {
  const bytes = new TextEncoder().encode(JSON.stringify(input()))
  const chunked = () => ({ ...post(), body: new Blob([' '.repeat(5000)]).stream(), duplex: 'half' })
  const deep = JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`)

  it.each([
    [405, /POST/, () => ({ method: 'PUT' })],
    [405, /POST/, () => ({})],
    [415, /application\/json/, () => post(input(), { 'content-type': 'text/plain' })],
    [
      415,
      /application\/json/,
      () => ({ method: 'POST', body: bytes, headers: { origin: 'https://other.example' } }),
    ],
    [400, /empty/, () => ({ ...post(), body: '' })],
    [400, /not JSON/, () => ({ ...post(), body: '{' })],
    [400, /UTF-8/, () => ({ ...post(), body: new Uint8Array([0x22, 0xff, 0x22]) })],
    [400, /unknown role .*User/, () => post(input({ messages: [{ id: 'u', role: 'User', content: 'Hi' }] }))],
    [400, /not an object/, () => post(null)],
    [400, /\/messages\/0\/id is missing/, () => post(input({ messages: [{ role: 'user', content: '' }] }))],
    [400, /nests over 256/, () => post(input({ state: deep }))],
    [400, /protocolVersion/, () => post(input({ protocolVersion: '2.0' }))],
    [413, /maxBodyBytes/, () => post(input({ state: 'x'.repeat(5000) }))],
    [413, /maxBodyBytes/, chunked],
  ])('%i, saying %s', async (status, message, init) => {
    const agent = vi.fn()
    const response = await fetch(await host(createHandler(agent, { maxBodyBytes: 2000 })), init())
    expect(response.status).toBe(status)
    expect(await response.json()).toEqual({
      code: expect.any(String),
      message: expect.stringMatching(message),
    })
    if (status === 405) expect(response.headers.get('allow')).toBe('POST')
    expect(agent).not.toHaveBeenCalled()
  })

  it.each(['its length', 'chunks'])(
    'refuses an upload past the default limit, sent with %s, and serves on',
    async (how) => {
      const url = await host(createHandler(hello))
      const body = new Blob([new Uint8Array(40 * 2 ** 20)])
      const init = { ...post(), body: how === 'chunks' ? body.stream() : body, duplex: 'half' }
      expect((await (await fetch(url, init)).json()).code).toBe('PAYLOAD_TOO_LARGE')
      expect(await (await fetch(url, post())).text()).toContain('Hello')
    },
  )

  it('takes a body with no type from a client that is not a page', async () => {
    expect((await createHandler(hello)(request({ method: 'POST', body: bytes }))).status).toBe(200)
  })

  it('strips unknown fields, and warns of a few', async () => {
    const onWarning = vi.fn()
    const extras = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`x${n}`, n]))
    const handler = createHandler((run) => run.setResult(run.input), { onWarning })
    const events = eventsOf(await (await handler(request(post(input(extras))))).text())
    expect(events[1].result).toEqual(input({ tools: [], context: [], resume: [] }))
    expect(onWarning).toHaveBeenCalledTimes(5)
  })
})

describe('authorize', () => {
  const ask = (authorize, init, options) =>
    createHandler((run) => run.setResult(run.user), {
      authorize,
      capabilities: (user) => ({ identity: user }),
      ...options,
    })(request(init))

  it('hands the user to the agent and to capabilities', async () => {
    const authorize = async () => ({ name: 'ada' })
    expect(eventsOf(await (await ask(authorize)).text())[1].result).toEqual({ name: 'ada' })
    expect(await (await ask(authorize, {})).json()).toEqual({ identity: { name: 'ada' } })
  })

  it.each([undefined, null, false, ''])('refuses on %j', async (verdict) => {
    for (const init of [post(), {}]) expect((await ask(() => verdict, init)).status).toBe(401)
  })

  it('sends a response that it returns, and hides an error that it throws', async () => {
    expect((await ask(() => new Response(null, { status: 403 }))).status).toBe(403)
    const onError = vi.fn()
    const response = await ask(() => Promise.reject(new Error('hunter2')), post(), { onError })
    expect([response.status, await response.text()]).toEqual([500, expect.not.stringContaining('hunter2')])
    expect(onError.mock.calls[0][0].message).toBe('hunter2')
  })

  it('never takes a Response for a user, even where the host has replaced the class', async () => {
    const refusal = new Response(null, { status: 403 })
    vi.stubGlobal('Response', class extends Response {})
    expect(await ask(() => refusal).finally(vi.unstubAllGlobals)).toBe(refusal)
  })

  it('starts no agent for a client that left meanwhile', async () => {
    const [client, agent] = [new AbortController(), vi.fn()]
    await createHandler(agent, { authorize: () => (client.abort(), 'ada') })(
      request({ ...post(), signal: client.signal }),
    )
    await sleep(10)
    expect(agent).not.toHaveBeenCalled()
  })
})

describe('headers', () => {
  const origin = 'https://app.example'

  it('forbid buffering, and allow no other origin', async () => {
    const response = await createHandler(hello)(request(post(input(), { origin })))
    expect(Object.fromEntries(response.headers)).toEqual({
      'content-type': SSE,
      'cache-control': 'no-cache, no-store, no-transform',
      'x-accel-buffering': 'no',
      vary: 'accept',
    })
  })

  it('allow the listed origins, on preflights and refusals too', async () => {
    const handler = createHandler(hello, {
      cors: { origins: [`${origin}/`], credentials: true },
      authorize() {},
    })
    const ask = async (init) => Object.fromEntries((await handler(request(init))).headers)
    const allowed = { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' }
    expect(
      await ask({ method: 'OPTIONS', headers: { origin, 'access-control-request-headers': 'x-key' } }),
    ).toMatchObject({
      ...allowed,
      'access-control-allow-headers': 'x-key',
    })
    expect(await ask(post(input(), { origin }))).toMatchObject({
      ...allowed,
      'access-control-expose-headers': 'runwire-run',
    })
    expect(await ask(post(input(), { origin: 'https://other.example' }))).not.toHaveProperty(
      'access-control-allow-origin',
    )
    expect(() => createHandler(hello, { cors: { origins: '*', credentials: true } })).toThrow(
      'list the origins',
    )
  })
})

describe('a stream', () => {
  it('has heartbeats by default while the agent is silent, and no timer after', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
    const body = reading(await createHandler((run) => aborted(run.signal))(request()))
    await body.until(/RUN_STARTED/)
    await sleep(10)
    // Bun allows 10 s, on a clock that ticks every 4.
    vi.advanceTimersByTime(6000)
    expect(await body.until(/^: keep-alive$/m)).not.toContain('RUN_FINISHED')
    await body.leave()
    await sleep(10)
    expect(vi.getTimerCount()).toBe(0)
    vi.useRealTimers()
  })

  it('has no heartbeats when heartbeatMs is Infinity', async () => {
    const response = await createHandler(() => sleep(50), { heartbeatMs: Infinity })(request())
    expect(await response.text()).not.toContain('keep-alive')
  })

  it('gives each of several reads that wait at once its own frames, and then the end', async () => {
    const agent = async (run) => {
      for (const n of [1, 2, 3]) await sleep(5).then(() => run.custom('acme.n', n))
    }
    const reader = (await createHandler(agent)(request())).body.getReader()
    const reads = await Promise.all(Array.from({ length: 8 }, () => reader.read()))
    const text = Buffer.concat(reads.flatMap(({ value }) => value ?? [])).toString()
    expect([text.match(/"value":\d|RUN_FINISHED|keep-alive/g), reads.at(-1).done]).toEqual([
      ['"value":1', '"value":2', '"value":3', 'RUN_FINISHED'],
      true,
    ])
  })

  it('aborts the agent on a disconnect, and that is no error', async () => {
    const [stopped, onError] = [gate(), vi.fn()]
    const agent = async (run) => {
      const text = run.openText()
      try {
        for (;;) await text.write('x').then(() => sleep(1))
      } finally {
        stopped.open(run.signal.aborted)
      }
    }
    const body = reading(await fetch(await host(createHandler(agent, { onError })), post()))
    await body.until(/"x"/)
    await body.leave()
    expect(await stopped.opened).toBe(true)
    await sleep(10)
    expect(onError).not.toHaveBeenCalled()
  })

  it('slows the agent to the pace of its reader', async () => {
    let written = 0
    const total = 4000
    const agent = async (run) => {
      for (; written < total; written++) await run.custom('acme.block', 'x'.repeat(16_000))
    }
    const response = await fetch(await host(createHandler(agent)), post())
    for (let before; before !== written; await sleep(100)) before = written
    expect(written).toBeLessThan(total / 2)
    await response.body.pipeTo(new WritableStream())
    expect(written).toBe(total)
  })

  it('fails an agent that floods a reader without waiting', async () => {
    const agent = (run) => Array.from({ length: 1000 }, () => run.custom('acme.block', 'x'.repeat(1000)))
    const text = await (
      await createHandler(agent, { maxBufferBytes: 50_000, onError() {} })(request())
    ).text()
    expect(eventsOf(text).at(-1).message).toContain('maxBufferBytes')
    expect(text.length).toBeLessThan(60_000)
  })
})

describe('localTransport', () => {
  it('gives the events that HTTP does', async () => {
    const overHttp = eventsOf(await (await createHandler(showcase)(request())).text())
    expect(await collect(localTransport(showcase))).toEqual(overHttp)
  })

  it("keeps the agent from changing the caller's input", async () => {
    const body = input()
    const agent = (run) => void (run.input.messages[0].content = run.user)
    await collect(localTransport(agent, { user: 'ada' }), {}, body)
    expect(body).toEqual(input())
  })

  it('passes an abort on to the agent', async () => {
    const client = new AbortController()
    let signal
    const agent = (run) => ((signal = run.signal), client.abort('why'), gate().opened)
    await expect(collect(localTransport(agent), { signal: client.signal })).rejects.toBe('why')
    expect(signal.reason).toBe('why')
  })
})
