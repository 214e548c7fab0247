import { createThread, httpTransport } from 'runwire'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { serveNode } from '../support/serve.ts'
import { afterBytes, codes, contents, run, sseResponse, started, text, tick, toSse } from './support.ts'

const hello = run(text('m', 'Hel', 'lo \u2028東京'))
const cut = [started(), ...text('m', 'Hel').slice(0, 2)]

const servers = []
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())))
async function threadAt(listener, http = {}) {
  servers.push(await serveNode(listener))
  return createThread({ transport: httpTransport({ url: servers.at(-1).url, ...http }) })
}
const open = (response) => response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8' })

describe('W1 framing', () => {
  const plain = toSse(hello)
  const forms = {
    CRLF: plain.replaceAll('\n', '\r\n'),
    CR: plain.replaceAll('\n', '\r'),
    'no space': plain.replaceAll('data: ', 'data:'),
    'several lines': plain.replaceAll(',"', ',\ndata: "'),
    'comments and other fields': plain.replaceAll(
      'data: ',
      ': ping\n\nevent: message\nid: 1\nretry: 5\ndata: ',
    ),
    'empty frames': plain.replaceAll('data: ', 'data:\n\ndata: '),
    'a byte-order mark': `\uFEFF${plain}`,
    'no last blank line': plain.trimEnd(),
  }
  it.each(Object.entries(forms))('reads %s, whole or byte by byte', async (_, body) => {
    for (const chunks of [[body], [...Buffer.from(body)].map((byte) => Uint8Array.of(byte))]) {
      const snapshot = await afterBytes(chunks, { strict: true })
      expect([snapshot.status, contents(snapshot), codes(snapshot)]).toEqual([
        'ready',
        ['Hello \u2028東京'],
        [],
      ])
    }
  })

  it('delivers an event that ends in CR without waiting for the next', async () => {
    const thread = await threadAt((_, response) => open(response).write(toSse(cut).replaceAll('\n', '\r')))
    void thread.run()
    await expect.poll(() => contents(thread.getSnapshot())).toEqual(['Hel'])
    thread.stop()
  })
})

describe('W2 stray frames', () => {
  it.each(['[DONE]', '{"type": oops', '42'])('keeps the reply and reports %s', async (frame) => {
    const snapshot = await afterBytes([toSse(hello.slice(0, 3)), `data: ${frame}\n\n`, toSse(hello.slice(3))])
    expect([snapshot.status, contents(snapshot), codes(snapshot)]).toEqual([
      'ready',
      ['Hello \u2028東京'],
      ['bad-frame'],
    ])
  })

  it('unwraps events that were encoded or framed twice', async () => {
    for (const wrap of [
      (json) => JSON.stringify(json),
      (json) => `data: ${json}\ndata: `,
      (json) => `[${json}]`,
    ]) {
      const snapshot = await afterBytes(hello.map((event) => `data: ${wrap(JSON.stringify(event))}\n\n`))
      expect([snapshot.status, contents(snapshot)]).toEqual(['ready', ['Hello \u2028東京']])
    }
  })

  it('reads events that have no blank line between them', async () => {
    const snapshot = await afterBytes(toSse(hello).replaceAll('\n\n', '\n'))
    expect([snapshot.status, contents(snapshot), codes(snapshot)]).toEqual([
      'ready',
      ['Hello \u2028東京'],
      ['bad-frame'],
    ])
  })

  it('fails in strict mode, keeping what came before', async () => {
    const snapshot = await afterBytes(`${toSse(cut)}data: oops\n\n`, { strict: true })
    expect([snapshot.error.code, contents(snapshot)]).toEqual(['protocol', ['Hel']])
  })
})

describe('W3 a cut stream', () => {
  it.each(['', 'data: {"type":"TEXT_MESS'])('is truncated and keeps its text (tail %j)', async (tail) => {
    const { error, messages, messageInfo, run: last } = await afterBytes(toSse(cut) + tail)
    expect(error).toMatchObject({ code: 'truncated', retryable: true })
    expect([messages[0].content, messageInfo.get('m').ending, last.outcome.type]).toEqual([
      'Hel',
      'cut',
      'error',
    ])
  })

  it('is truncated when the socket drops, and is not sent again', async () => {
    let requests = 0
    let drop
    const thread = await threadAt((_, response) => {
      requests++
      open(response).write(toSse(cut))
      drop = () => response.destroy()
    })
    const done = thread.run()
    await expect.poll(() => contents(thread.getSnapshot())).toEqual(['Hel'])
    drop()
    expect((await done).outcome.error.code).toBe('truncated')
    expect(requests).toBe(1)
  })

  it('keeps the outcome of a run whose response is never closed', async () => {
    vi.useFakeTimers()
    const body = new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from(toSse(hello))) })
    const fetch = async () => new Response(body, { headers: { 'content-type': 'text/event-stream' } })
    const thread = createThread({ transport: httpTransport({ url: '/', fetch }) })
    const done = thread.run()
    await vi.advanceTimersByTimeAsync(6000)
    vi.useRealTimers()
    expect([(await done).outcome.type, codes(thread.getSnapshot())]).toEqual(['success', ['not-closed']])
  })
})

describe('W4 not a stream', () => {
  it.each([
    [401, 'application/json', '{"error":"expired"}', false],
    [500, 'text/plain', 'boom', true],
    [200, 'text/html', '<html>Please log in</html>', false],
    [200, 'text/event-stream', '<html>Gateway</html>', false],
    [200, 'text/event-stream', '', false],
    [204, 'text/plain', '', false],
  ])('gives status and body for %i %s %j', async (status, type, body, retryable) => {
    const thread = await threadAt((_, response) =>
      response.writeHead(status, { 'content-type': type }).end(body),
    )
    await thread.run()
    expect(thread.getSnapshot().error).toMatchObject({ code: 'http', status, body, retryable })
  })

  it.each([200, 502])('does not wait for the end of an endless %i page', async (status) => {
    const thread = await threadAt((_, response) => response.writeHead(status).write('<p>'.repeat(5000)))
    expect((await thread.run()).outcome.error).toMatchObject({ code: 'http', status })
  })

  it('reads events under the wrong content type, and says so', async () => {
    const fetch = async () => sseResponse(toSse(hello), { 'content-type': 'text/plain' })
    const snapshot = await afterBytes([], {}, { fetch })
    expect([snapshot.status, codes(snapshot)]).toEqual(['ready', ['content-type']])
  })

  it('is a network error when nothing answers', async () => {
    const { url, close } = await serveNode(() => {})
    await close()
    const { outcome } = await createThread({ transport: httpTransport({ url }) }).run()
    expect(outcome.error).toMatchObject({ code: 'network', retryable: true })
  })
})

describe('httpTransport', () => {
  it('renews a token once on a 401', async () => {
    const seen = []
    let token = 'old'
    const thread = await threadAt(
      (request, response) => {
        seen.push([request.headers.authorization, request.headers.accept])
        if (request.headers.authorization === 'new') open(response).end(toSse(hello))
        else response.writeHead(401).end('expired')
      },
      {
        headers: async () => ({ Authorization: token }),
        onUnauthorized: () => (token = seen.length > 1 ? 'bad' : 'new'),
      },
    )
    expect((await thread.run()).outcome.type).toBe('success')
    token = 'bad'
    expect((await thread.run()).outcome.error).toMatchObject({ status: 401, body: 'expired' })
    expect(seen).toEqual(['old', 'new', 'bad', 'bad'].map((value) => [value, 'text/event-stream']))
  })

  it('reports the 401 when renewing fails', async () => {
    const cause = new Error('signed out')
    const thread = await threadAt((_, response) => response.writeHead(401).end(), {
      onUnauthorized: () => Promise.reject(cause),
    })
    expect((await thread.run()).outcome.error).toMatchObject({ code: 'http', status: 401, cause })
  })

  it('keeps a malformed header out of its error', async () => {
    const { error } = await afterBytes([], {}, { headers: { authorization: 'secret\nvalue' } })
    expect(error.message).toContain('HTTP does not allow')
    expect(error.message + error.cause.message).not.toContain('secret')
  })

  it('passes credentials to a custom fetch', async () => {
    const fetch = vi.fn(async () => sseResponse(toSse(hello)))
    await afterBytes([], {}, { fetch, credentials: 'include' })
    expect(fetch.mock.calls[0][1]).toMatchObject({ method: 'POST', credentials: 'include' })
  })

  it.each(['before', 'after'])('times out on silence %s the headers, and hangs up', async (when) => {
    let closed = false
    const body = new ReadableStream({
      start: (controller) => controller.enqueue(Buffer.from(toSse(cut))),
      cancel: () => void (closed = true),
    })
    const fetch = (_, { signal }) => {
      if (when === 'after') return Promise.resolve(new Response(body))
      return new Promise(() => signal.addEventListener('abort', () => (closed = true)))
    }
    const snapshot = await afterBytes([], {}, { fetch, idleTimeoutMs: 30 })
    expect([snapshot.error.code, contents(snapshot), closed]).toEqual([
      'timeout',
      when === 'after' ? ['Hel'] : [],
      true,
    ])
  })

  it('counts a heartbeat as a sign of life', async () => {
    vi.useFakeTimers()
    async function* slow() {
      for (let beat = 0; beat < 10; beat++)
        yield await new Promise((resolve) => setTimeout(resolve, 600, Buffer.from(':\n\n')))
      yield Buffer.from(toSse(hello))
    }
    const done = afterBytes(
      [],
      {},
      { fetch: async () => new Response(ReadableStream.from(slow())), idleTimeoutMs: 1000 },
    )
    await vi.advanceTimersByTimeAsync(7000)
    vi.useRealTimers()
    expect((await done).status).toBe('ready')
  })

  it('refuses a frame past the limit in bytes, whole or unfinished', async () => {
    for (const tail of [toSse(text('big', '東'.repeat(400)).slice(1)), `data: ${'x'.repeat(2000)}`]) {
      const snapshot = await afterBytes(toSse(cut) + tail, {}, { maxFrameBytes: 1000 })
      expect([snapshot.error.code, contents(snapshot)]).toEqual(['limit', ['Hel']])
    }
  })

  it('refuses JSON that nests too deep', async () => {
    const deep = (depth) =>
      `data: {"type":"STATE_SNAPSHOT","snapshot":${'['.repeat(depth)}${']'.repeat(depth)}}\n\n`
    const body = (depth) => toSse(hello.slice(0, -1)) + deep(depth) + toSse(hello.slice(-1))
    expect((await afterBytes(body(256))).status).toBe('ready')
    for (const depth of [257, 100_000]) expect((await afterBytes(body(depth))).error.code).toBe('limit')
  })

  it('closes the connection on Stop', async () => {
    let closed = false
    const thread = await threadAt((_, response) =>
      open(response)
        .on('close', () => (closed = true))
        .write(toSse(cut)),
    )
    void thread.run()
    await expect.poll(() => thread.getSnapshot().status).toBe('streaming')
    thread.stop()
    await expect.poll(() => closed).toBe(true)
    await tick()
    expect(thread.getSnapshot()).toMatchObject({ status: 'ready', error: undefined, connection: 'idle' })
  })
})

describe('a middleware whose calls overlap', () => {
  /** A rejoinable response that sends one event and then waits for `send`. */
  async function reading() {
    const responses = []
    servers.push(
      await serveNode((_, response) => {
        response.setHeader('runwire-run', 'token')
        open(response).write(toSse([started()]))
        responses.push(response)
      }),
    )
    const input = { threadId: 't', runId: 'r', messages: [], tools: [], context: [] }
    const link = { signal: new AbortController().signal, report() {} }
    return {
      responses,
      reads: httpTransport({ url: servers.at(-1).url })(input, link)[Symbol.asyncIterator](),
    }
  }

  it('gets the reads in order', async () => {
    const { responses, reads } = await reading()
    const [first, second] = [reads.next(), reads.next()]
    expect((await first).value).toEqual([started()])
    responses[0].end(toSse(hello.slice(1)))
    expect((await second).value).toEqual(hello.slice(1))
    expect((await reads.next()).done).toBe(true)
  })

  it.each([
    ['the headers', 0],
    ['a read', 1],
  ])('leaves nothing open if it returns while it waits for %s', async (_, before) => {
    const { responses, reads } = await reading()
    if (before) await reads.next()
    const pending = reads.next()
    await reads.return()
    expect((await pending).done).toBe(true)
    await vi.waitFor(() => expect(responses.map(({ destroyed }) => destroyed)).toEqual([true]))
  })
})
