import { setTimeout as sleep } from 'node:timers/promises'
import { createHandler, memoryRunLog } from 'runwire/server'
import { checkEndpoint } from 'runwire/testing'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { serve, serveNode } from '../support/serve.ts'
import { run, sseResponse, started, text, toSse } from '../thread/support.ts'

const REPLY = toSse(run(text('a', 'One ', 'two ', 'three ', 'four')))
const SSE = { 'content-type': 'text/event-stream' }
const codes = (findings) => findings.map(({ code }) => code)

async function check(listener, options) {
  const server = await serveNode(listener)
  onTestFinished(server.close)
  return checkEndpoint(server.url, options)
}

async function* words() {
  for (const word of ['One ', 'two ', 'three ', 'four']) yield await sleep(100, word)
}

const AGENTS = {
  'streams text': (run) => run.say(words()),
  'does everything': async (run) => {
    await run.step('plan', () => run.think('Hmm'))
    await run.subagent('scout', (sub) => sub.say('Found it'))
    await run.callTool('search', { q: 'tea' }, { execute: () => ['oolong'] })
    await run.setState({ items: ['a'.repeat(200)] })
    await run.setState({ items: ['a'.repeat(200), 'b'] })
    await run.activity('progress', { done: 0, of: 'a'.repeat(200) }).update({ done: 1, of: 'a'.repeat(200) })
    await run.callTool('frontend', {})
  },
  interrupts: (run) => void run.interrupt({ reason: 'confirm' }),
  'leaves things open': async (run) => {
    await run.openText().write('Half')
    await run.openToolCall('search').write('{"q":')
  },
  throws: async (run) => {
    await run.openText().write('Half')
    throw new Error('Broken')
  },
}

describe.each([
  ['our own server', () => ({})],
  ['our own server with a run log', () => ({ runLog: memoryRunLog() })],
])('%s has no slips', (_, options) => {
  it.each(Object.keys(AGENTS))('when its agent %s', async (name) => {
    const errors = []
    const server = await serve(
      createHandler(AGENTS[name], { ...options(), onError: (e) => void errors.push(e) }),
    )
    onTestFinished(server.close)
    const { ok, slips, runs } = await checkEndpoint(server.url)
    expect([ok, slips]).toEqual([true, []])
    expect(runs[0].outcome).toBe({ throws: 'error', interrupts: 'interrupt' }[name] ?? 'success')
  })
})

describe('checkEndpoint', () => {
  it('sends one message with the headers, to a handler with no server too', async () => {
    const seen = []
    const handler = createHandler((run) => run.say(`You said ${run.userText}`))
    const fetch = (url, init) => {
      seen.push([init.headers['x-key'], JSON.parse(init.body).messages])
      return handler(new Request(url, init))
    }
    const report = await checkEndpoint('http://127.0.0.1/', {
      fetch,
      message: 'Ping',
      headers: { 'X-Key': 'k' },
    })
    expect(seen).toMatchObject([['k', [{ role: 'user', content: 'Ping' }]]])
    expect(report).toMatchObject({
      ok: true,
      notes: [],
      runs: [{ events: 5, firstTokenMs: expect.any(Number) }],
    })
  })

  it('reports a wrong content type, and still reads the events', async () => {
    const { slips } = await check((_, response) =>
      response.writeHead(200, { 'content-type': 'application/json' }).end(`${REPLY}data: [DONE]\n\n`),
    )
    expect(codes(slips)).toEqual(['content-type', 'bad-frame'])
  })

  it('reports a page in place of a stream', async () => {
    const { slips } = await check((_, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Sign in</h1>'),
    )
    expect(codes(slips)).toEqual(['content-type', 'http'])
    expect(slips[1].message).toContain('Sign in')
  })

  it.each([
    ['late and in one piece', (response, body) => response.writeHead(200, SSE).end(body)],
    ['with its length', (response, body) => response.setHeaders(new Headers(SSE)).end(body)],
  ])('notes a stream that a proxy sends on %s', async (_, send) => {
    const origin = await serve(createHandler(AGENTS['streams text']))
    onTestFinished(origin.close)
    const { ok, notes } = await check(async (request, response) => {
      const answer = await fetch(origin.url, { method: 'POST', body: request, duplex: 'half' })
      send(response, await answer.text())
    })
    expect([ok, codes(notes)]).toEqual([true, ['buffered']])
  })

  it.each([1000, 50_000])('does not take a start after %i ms for buffering', async (ms) => {
    vi.useFakeTimers()
    onTestFinished(() => void vi.useRealTimers())
    async function* body() {
      for (const [index, frame] of REPLY.split(/(?<=\n\n)/).entries())
        yield await new Promise((resolve) => setTimeout(resolve, index ? 40 : ms, Buffer.from(frame)))
    }
    const fetch = async () => new Response(ReadableStream.from(body()), { headers: SSE })
    const report = checkEndpoint('http://127.0.0.1/', { fetch })
    await vi.advanceTimersByTimeAsync(ms + 1000)
    expect(await report).toMatchObject({ notes: [], runs: [{ firstTokenMs: ms + 80, durationMs: ms + 280 }] })
  })

  it.each([
    ['timeout', toSse([started()]), 120_000],
    ['not-closed', REPLY, 5000],
  ])('gives up on a response that stays open: %s', async (code, body, ms) => {
    vi.useFakeTimers()
    onTestFinished(() => void vi.useRealTimers())
    const stream = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(body)) })
    const report = checkEndpoint('http://127.0.0.1/', {
      fetch: async () => new Response(stream, { headers: SSE }),
    })
    await vi.advanceTimersByTimeAsync(ms + 1)
    expect(codes((await report).slips)).toEqual([code])
    expect(vi.getTimerCount()).toBe(0)
  })

  it('keeps the slips before a broken connection', async () => {
    const { slips } = await check((_, response) =>
      response.writeHead(200, SSE).write(toSse(text('a', 'Hi')), () => response.socket.end()),
    )
    expect(codes(slips)).toEqual(['run-not-started', 'truncated'])
  })

  it('says why it could not connect', async () => {
    const server = await serveNode(() => {})
    await server.close()
    expect((await checkEndpoint(server.url)).slips).toMatchObject([
      { code: 'network', message: expect.stringContaining('ECONNREFUSED') },
    ])
  })

  it('does not take headers along a redirect', async () => {
    const paths = []
    const { slips } = await check((request, response) => {
      paths.push(request.url)
      response.writeHead(307, { location: '/agent/?code=private' }).end()
    })
    expect(paths).toEqual(['/'])
    expect(slips).toMatchObject([{ code: 'redirect', message: expect.stringContaining('/agent/. ') }])
  })

  it("hides a header's value wherever the server quotes it, whole or cut short", async () => {
    const token = `hunter2${'xyz'.repeat(200)}`
    const headers = { authorization: `Bearer ${token}`, cookie: 'theme=dark; sid=hunter3' }
    const events = [started(), { type: token }, 'hunter3', { type: 'RUN_ERROR', message: `Bad key ${token}` }]
    for (const answer of [new Response(`No: ${token}`, { status: 401 }), sseResponse(toSse(events))]) {
      const json = JSON.stringify(
        await checkEndpoint('http://127.0.0.1/', { headers, fetch: async () => answer }),
      )
      expect(json).toContain('[hidden]')
      expect(json).not.toMatch(/hunter|xyz/)
    }
  })

  it.each([
    ['ftp://127.0.0.1/', {}, 'The URL is not a valid http(s) URL.'],
    ['http://ada:hunter2@127.0.0.1/', {}, 'The URL holds credentials. Send them in an Authorization header.'],
    ['http://127.0.0.1/', { key: 'hunter2\nx' }, 'A header has a name or value that HTTP does not allow.'],
  ])('refuses what it cannot send, without quoting it (%#)', async (url, headers, message) => {
    const fetch = vi.fn()
    await expect(checkEndpoint(url, { headers, fetch })).rejects.toMatchObject({ message })
    expect(fetch).not.toHaveBeenCalled()
  })
})
