import { describe, expect, it, vi } from 'vitest'
import { createThread, httpTransport } from 'runwire'
import { createHandler, memoryRunLog } from 'runwire/server'
import { aborted, collect, gate, host, input, sleep } from '../server/support.ts'

/** A thread, a server whose agent says "one ", waits for `more` and says "two", and a network between to spoil. */
async function setUp({ server, client } = {}) {
  const [more, started, stopped] = [gate(), gate(), gate()]
  const agent = vi.fn(async (run) => {
    void aborted(run.signal).then(stopped.open)
    const text = run.openText()
    await text.write('one ')
    started.open()
    await more.opened
    await text.write('two')
  })
  // So long that only a DELETE can stop the agent.
  const url = await host(createHandler(agent, { runLog: memoryRunLog({ graceMs: Infinity }), ...server }))
  const network = { requests: [], link: new AbortController(), before() {}, async after() {} }
  network.cut = () => {
    network.link.abort()
    network.link = new AbortController()
  }
  const transport = httpTransport({
    url,
    async fetch(target, init) {
      network.requests.push(init.method ?? 'GET')
      const answer = network.before(init)
      if (answer) return answer
      const response = await fetch(target, {
        ...init,
        signal: AbortSignal.any([init.signal, network.link.signal]),
      })
      await network.after(init)
      return response
    },
    ...client,
  })
  const thread = createThread({ transport })
  const text = () => thread.getSnapshot().messages[1]?.content
  async function begin() {
    const done = thread.sendMessage('Hi')
    await expect.poll(text).toBe('one ')
    return { done }
  }
  return { agent, thread, transport, network, text, begin, more: more.open, started, stopped: stopped.opened }
}

const offline = () => Promise.reject(new TypeError('fetch failed'))

describe('reconnecting', () => {
  it('shows in the snapshot, outlasts failures, and finishes the same reply', async () => {
    const { agent, thread, network, text, begin, more } = await setUp()
    const { done } = await begin()
    const failures = [offline, () => new Response('', { status: 502 }), () => new Response('<html>Log in')]
    network.before = () => failures.shift()?.()
    network.cut()
    await expect.poll(() => thread.getSnapshot().connection).toBe('reconnecting')
    more()
    expect((await done).outcome.type).toBe('success')
    expect(text()).toBe('one two')
    expect(network.requests).toEqual(['POST', 'GET', 'GET', 'GET', 'GET'])
    expect(agent).toHaveBeenCalledTimes(1)
  })

  it('waits under 500 ms at first, then longer, and less again after progress', async () => {
    vi.useFakeTimers()
    const times = []
    const replies = ['RUN_STARTED', '', '', '', '', 'CUSTOM', 'RUN_FINISHED']
    async function fetch() {
      times.push(Date.now())
      const type = replies.shift()
      const headers = { 'runwire-run': 'token', 'content-type': 'text/event-stream' }
      return type ? new Response(`data: {"type":"${type}"}\n\n`, { headers }) : offline()
    }
    const events = collect(httpTransport({ url: '/', fetch }))
    while (replies.length > 0) await vi.advanceTimersByTimeAsync(20)
    await events.finally(vi.useRealTimers)
    const waits = times.slice(1).map((time, n) => time - times[n])
    expect(waits.map((wait) => wait < 500)).toEqual([true, true, expect.anything(), false, false, true])
  })

  it('renews a token on a 401', async () => {
    let valid = 'a'
    let held = 'a'
    const { network, text, begin, more } = await setUp({
      server: { authorize: ({ headers }) => headers.get('key') === valid && 'ada' },
      client: { headers: () => ({ key: held }), onUnauthorized: () => (held = valid) },
    })
    const { done } = await begin()
    valid = 'b'
    network.cut()
    more()
    await done
    expect(text()).toBe('one two')
  })

  it('replaces a connection that has gone silent', async () => {
    const { network, text, begin, more } = await setUp({ client: { idleTimeoutMs: 1000 } })
    const { done } = await begin()
    await expect.poll(() => network.requests).toContain('GET')
    more()
    await done
    expect(text()).toBe('one two')
  })

  it.each([
    ['truncated', 'the network stays down', offline],
    ['truncated', 'the server has forgotten the run', () => new Response('', { status: 404 })],
    ['truncated', 'every stream ends at once', () => new Response(': keep-alive\n\n')],
    ['http', 'the user is refused', () => new Response('', { status: 403 })],
  ])('gives up with a %s error, and keeps the text, when %s', async (code, _, reply) => {
    const { thread, network, text, begin } = await setUp({ client: { reconnectTimeoutMs: 300 } })
    const { done } = await begin()
    network.before = reply
    network.cut()
    await done
    expect([thread.getSnapshot().error.code, text()]).toEqual([code, 'one '])
  })

  it('never happens with a server that has no run log, nor does DELETE', async () => {
    const { thread, network, begin, stopped } = await setUp({ server: { runLog: undefined } })
    const { done } = await begin()
    network.cut()
    await Promise.all([done, stopped])
    expect(thread.getSnapshot().error.code).toBe('truncated')
    const again = thread.sendMessage('Again')
    await expect.poll(() => thread.getSnapshot().status).toBe('streaming')
    thread.stop()
    await again
    expect(network.requests).toEqual(['POST', 'POST'])
  })
})

describe('a cursor', () => {
  it('is reported once before any event, and gives the whole run to a client that let go', async () => {
    const { agent, transport, network, more } = await setUp()
    const client = new AbortController()
    const heard = []
    const link = { signal: client.signal, report: (notice) => heard.push(notice) }
    for await (const events of transport(input(), link)) {
      heard.push(events)
      client.abort()
      break
    }
    expect(heard.map(({ type }) => type)).toEqual(['cursor', 'connection', undefined])
    more()
    const report = vi.fn()
    const events = await collect(transport, { cursor: heard[0].cursor, report })
    expect([events[0].type, events.map(({ delta }) => delta).join('')]).toEqual(['RUN_STARTED', 'one two'])
    expect(report.mock.calls).toEqual([[{ type: 'connection', state: 'open' }]])
    expect(network.requests).toEqual(['POST', 'GET'])
    expect(agent).toHaveBeenCalledTimes(1)
  })
})

describe('Stop', () => {
  it('ends the agent', async () => {
    const { thread, network, begin, stopped } = await setUp()
    await begin()
    thread.stop()
    await stopped
    expect(network.requests).toEqual(['POST', 'DELETE'])
  })

  it('ends the agent when pressed before the headers arrive, without waiting for them', async () => {
    const { thread, network, started, stopped } = await setUp()
    const headers = gate()
    network.after = () => headers.opened
    const done = thread.sendMessage('Hi')
    await started.opened
    thread.stop()
    expect((await done).outcome.type).toBe('cancelled')
    headers.open()
    await stopped
  })

  it('drops a request whose headers never come', async () => {
    const arrived = gate()
    const url = await host(({ signal }) => (arrived.open({ left: aborted(signal) }), gate().opened))
    const thread = createThread({ transport: httpTransport({ url }) })
    void thread.sendMessage('Hi')
    const { left } = await arrived.opened
    thread.stop()
    expect((await left).target.aborted).toBe(true)
  })

  it('ends the agent when pressed offline, once the network is back', async () => {
    const { thread, network, begin, stopped } = await setUp()
    await begin()
    network.before = offline
    network.cut()
    await expect.poll(() => thread.getSnapshot().connection).toBe('reconnecting')
    thread.stop()
    await expect.poll(() => network.requests).toContain('DELETE')
    network.before = () => {}
    await stopped
    await sleep(300)
    expect(new Set(network.requests.slice(network.requests.indexOf('DELETE')))).toEqual(new Set(['DELETE']))
  })
})
