import { inspect } from 'node:util'
import { collect, createModel, query } from 'runwire/model'
import { afterEach, describe, expect, it, vi } from 'vitest'
import {
  ANTHROPIC,
  delta,
  drain,
  dropsAfter,
  endpoint,
  hangsAfter,
  message,
  messageEvents,
  says,
  sse,
  status,
  textBlock,
} from './endpoint.ts'

async function attempt(replies, options = {}) {
  const { model, requests } = await endpoint(replies, options)
  return { ...(await drain(query(model, 'Hi'))), requests }
}

const hel = sse(delta({ content: 'Hel' }))

describe('a failure', () => {
  it.each([
    [{ error: { message: 'Unknown field' } }],
    [{ type: 'error', error: { type: 'invalid_request_error', message: 'Unknown field' } }],
    [[{ error: { code: 400, message: 'Unknown field' } }]],
    [{ error: 'Unknown field' }],
    [{ detail: 'Unknown field' }],
    ['Unknown field'],
  ])("shows the server's reason in %j (M7)", async (body) => {
    const { error, requests } = await attempt(status(400, body, { 'x-request-id': 'r1' }))
    expect(error).toMatchObject({ code: 'http', status: 400, retryable: false })
    expect(error.message).toBe('The model answered 400 (request r1): Unknown field')
    expect(requests).toHaveLength(1)
  })

  it.each([
    ['an error chunk (M4)', hel + sse({ error: { message: 'Melted', code: 503 } }), 'http', /Melted/],
    ['a dropped connection', dropsAfter(hel), 'truncated', /broke/],
    ['half a chunk', `${hel}data: {"choi`, 'truncated', /inside a chunk/],
    ['a chunk that is not JSON', hel + sse('{oops') + says('lo'), 'protocol', /\{oops/],
    ['a chunk over the limit', hel + says('x'.repeat(999)), 'limit', /maxFrameBytes/],
  ])(
    'after output, by %s, keeps the text, gives no finish and is not retried',
    async (_, reply, code, why) => {
      const { events, error, requests } = await attempt(reply, { maxFrameBytes: 500 })
      expect(events).toEqual([{ type: 'text', delta: 'Hel' }])
      expect(error).toMatchObject({ code, message: expect.stringMatching(why) })
      expect(requests).toHaveLength(1)
    },
  )

  it('names a 200 that is not a stream', async () => {
    expect((await attempt(status(200, '<html>Sign in</html>'))).error.message).toMatch(
      /no event stream.*Sign in/,
    )
    expect((await attempt(status(200, { error: 'No such route' }))).error.message).toMatch(/: No such route$/)
  })

  it.each([301, 302, 307, 308])('%i is a status error that is neither followed nor retried', async (code) => {
    const { error, requests } = await attempt(
      status(code, '', { location: '/other', 'x-should-retry': 'true' }),
    )
    expect(error).toMatchObject({ code: 'http', status: code, message: expect.stringContaining('Redirects') })
    expect(requests).toHaveLength(1)
  })

  it('never shows a key', async () => {
    const options = { apiKey: 'sk-first/secret', headers: { 'X-Token': 'Token second-secret' } }
    const echo = ({ headers }) =>
      JSON.stringify({ error: { message: `${headers.authorization} ${headers['x-token']}` } })
    const replies = [
      (response, seen) => response.writeHead(401).end(echo(seen).replace('/', '\\/')),
      (response, seen) => response.end(sse(echo(seen))),
    ]
    for (const reply of replies) {
      const { error } = await attempt(reply, options)
      expect(error.message).toContain('Bearer [hidden] Token [hidden]')
      expect(inspect(error)).not.toContain('secret')
    }
    const fetch = (url, init) => Promise.reject(new Error(`${url} ${JSON.stringify(init.headers)}`))
    const baseUrl = 'https://example.test/v1?key=third-secret'
    const model = createModel({ ...options, baseUrl, model: 'm', fetch, retry: false })
    const { error } = await drain(query(model, 'Hi'))
    expect(error.code).toBe('network')
    expect(inspect([error, model], { depth: 9 })).not.toContain('secret')
  })
})

describe('retry', () => {
  it.each([
    ...[408, 409, 429, 500, 502, 503, 504, 520, 524, 529].map((code) => [code, status(code)]),
    ['a 402 that names a wait', status(402, '', { 'retry-after': '0.001' })],
    ['advice that is neither yes nor no', status(503, '', { 'x-should-retry': 'maybe' })],
    ['a reset', (response) => response.destroy()],
    ['a drop before output', dropsAfter(sse(delta({ role: 'assistant', content: '' })))],
    ['an error chunk before output', sse({ error: { type: 'server_error', message: 'x' } })],
    ['advice to', status(400, '', { 'x-should-retry': 'true' })],
  ])('follows %s, with the same bytes', async (_, reply) => {
    const { events, requests } = await attempt([reply, says('Hi')])
    expect(events.map(({ type }) => type)).toEqual(['text', 'finish'])
    expect(requests.map(({ raw }) => raw)).toEqual([requests[0].raw, requests[0].raw])
  })

  it("follows Anthropic's overloaded event, and gives up after three attempts", async () => {
    const overloaded = sse(messageEvents([])[0], {
      type: 'error',
      error: { type: 'overloaded_error', message: 'Busy' },
    })
    expect((await attempt([overloaded, message([textBlock('Hi')])], ANTHROPIC)).error).toBeUndefined()
    const { error, requests } = await attempt(overloaded, ANTHROPIC)
    expect(error).toMatchObject({ status: 529, retryable: true, message: 'The model failed: Busy' })
    expect(requests).toHaveLength(3)
  })

  it.each([
    ['401', status(401), {}],
    ['402', status(402), {}],
    ['501', status(501), {}],
    ['an empty account, told in the stream', sse({ error: { code: 'insufficient_quota' } }), {}],
    [
      'an empty account, by its type',
      status(429, { error: { type: 'insufficient_quota', code: 'other' } }),
      {},
    ],
    ['an empty account', status(429, { error: { code: 'insufficient_quota' } }), {}],
    ['advice not to', status(500, '', { 'x-should-retry': 'false' }), {}],
    ['a wait past the cap', status(429, '', { 'retry-after': '3600' }), {}],
    ['anything when it is off', status(500), { retry: false }],
  ])('does not follow %s', async (_, reply, options) => {
    const { error, requests } = await attempt([reply, says('Hi')], options)
    expect([error.code, requests.length]).toEqual(['http', 1])
  })
})

describe('on a fake clock', () => {
  afterEach(() => vi.useRealTimers())

  /** A model whose requests get `respond()`, and the times at which they were made. */
  function clocked(respond, options = {}) {
    vi.useFakeTimers({ now: 0 })
    const times = []
    const fetch = async () => (times.push(Date.now()), respond())
    return { times, model: createModel({ preset: 'vllm', model: 'm', fetch, ...options }) }
  }

  async function settle(model) {
    const outcome = drain(query(model, 'Hi'))
    await vi.runAllTimersAsync()
    return outcome
  }

  it('waits 1 s, doubling to 60 s, less up to a quarter', async () => {
    const { model, times } = clocked(() => new Response('', { status: 500 }), { retry: { attempts: 9 } })
    await settle(model)
    const shares = [1, 2, 4, 8, 16, 32, 60, 60].map((full, at) => (times[at + 1] - times[at]) / (full * 1000))
    expect(shares.filter((share) => share >= 0.749 && share <= 1)).toHaveLength(8)
    expect(new Set(shares).size).toBeGreaterThan(1)
  })

  it.each([
    [{ 'retry-after': '7' }, 7000],
    [{ 'retry-after': new Date(9000).toUTCString() }, 9000],
    [{ 'retry-after': '7', 'retry-after-ms': '250' }, 250],
  ])('waits as %j asks', async (headers, ms) => {
    const { model, times } = clocked(() => new Response('', { status: 429, headers }))
    await settle(model)
    expect(times[1]).toBe(ms)
  })

  it.each(['0', new Date(-9000).toUTCString()])(
    'keeps its own wait when told to retry after %s',
    async (after) => {
      const { model, times } = clocked(
        () => new Response('', { status: 429, headers: { 'retry-after': after } }),
      )
      await settle(model)
      expect(times[1]).toBeGreaterThanOrEqual(749)
    },
  )

  it('stops waiting when aborted', async () => {
    const { model, times } = clocked(
      () => new Response('', { status: 429, headers: { 'retry-after': '50' } }),
    )
    const controller = new AbortController()
    const outcome = drain(query(model, 'Hi', { signal: controller.signal }))
    await vi.advanceTimersByTimeAsync(1000)
    controller.abort('enough')
    expect([(await outcome).error, times.length, vi.getTimerCount()]).toEqual(['enough', 1, 0])
  })

  it('times out after 60 s of silence, and tries again', async () => {
    const { model, times } = clocked(() => new Promise(() => {}), { retry: { attempts: 2, delayMs: 0 } })
    expect((await settle(model)).error.code).toBe('timeout')
    expect(Math.round(times[1] / 1000)).toBe(60)
  })

  it('lets a slow reply take as long as it keeps coming', async () => {
    async function* slowly() {
      for (let count = 0; count < 5; count++) {
        await new Promise((resolve) => setTimeout(resolve, 50_000))
        yield new TextEncoder().encode(hel)
      }
    }
    const { model } = clocked(() => new Response(ReadableStream.from(slowly())))
    expect((await settle(model)).events).toHaveLength(6)
  })
})

it('silence on a real connection closes it', async () => {
  const { error, requests } = await attempt(hangsAfter(''), { idleTimeoutMs: 300, retry: false })
  expect(error.code).toBe('timeout')
  await expect.poll(() => requests.every(({ closed }) => closed)).toBe(true)
})

it('an abort ends the request, and the model stays usable', async () => {
  const { model, requests } = await endpoint([hangsAfter(hel), says('Hi')])
  const controller = new AbortController()
  const events = query(model, 'Hi', { signal: controller.signal })
  await events.next()
  controller.abort()
  await expect(events.next()).rejects.toMatchObject({ name: 'AbortError' })
  await expect.poll(() => requests[0].closed).toBe(true)
  expect((await collect(query(model, 'Hi'))).text).toBe('Hi')
})
