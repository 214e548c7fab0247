import { createThread } from 'runwire'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import { afterRun, call, channel, contents, finished, run, setUp, started, text } from './support.ts'

afterEach(() => vi.restoreAllMocks().unstubAllGlobals().useRealTimers())

const deepFreeze = (value) => {
  if (typeof value === 'object' && value) Object.values(Object.freeze(value)).forEach(deepFreeze)
  return value
}

describe('a thread', () => {
  it('starts nothing, then goes through its statuses', async () => {
    const { thread, requests, now } = setUp([])
    const statuses = []
    thread.subscribe(() => statuses.at(-1) !== now().status && statuses.push(now().status))
    expect([now().status, requests]).toEqual(['ready', []])
    const last = await thread.sendMessage('Hi')
    expect([statuses, last]).toEqual([['submitted', 'streaming', 'ready'], now().run])
    expect(requests[0]).toMatchObject({
      protocolVersion: '1.0',
      state: {},
      tools: [],
      context: [],
      forwardedProps: {},
    })
    expect(requests[0].threadId).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/)
  })

  it('R3 keeps the identity of what did not change, and mutates nothing', async () => {
    const initialMessages = deepFreeze([{ id: 'old', role: 'user', content: 'Old' }])
    const initialState = deepFreeze({ rows: [{ n: 1 }, { n: 2 }], other: {} })
    const response = channel()
    const { thread, now } = setUp([response], { initialMessages, initialState })
    void thread.run()
    await response.send(started(), text('m', 'a').slice(0, 2))
    const before = now()
    deepFreeze(before.messages)
    const delta = deepFreeze({ type: 'STATE_DELTA', delta: [{ op: 'replace', path: '/rows/1/n', value: 3 }] })
    await response.send(text('m', 'b')[1], delta)
    await expect.poll(() => contents(now())).toEqual(['Old', 'ab'])
    for (const pick of [(s) => s.messages[0], (s) => s.state.rows[0], (s) => s.state.other, (s) => s.run]) {
      expect(pick(now())).toBe(pick(before))
    }
    for (const key of ['toolCalls', 'interrupts', 'queue', 'diagnostics', 'messageInfo'])
      expect(now()[key]).toBe(before[key])
    expect([contents(before), now().state.rows[1].n]).toEqual([['Old', 'a'], 3])
    thread.stop()
  })

  it('R3 tells subscribers per frame, not per event', async () => {
    const { thread, now } = setUp([run(text('m', ...Array.from({ length: 5000 }, () => 'x')))])
    const listener = vi.fn()
    thread.subscribe(listener)
    await thread.sendMessage('Hi')
    expect(now().messages[1].content).toHaveLength(5000)
    expect(listener.mock.calls.length).toBeLessThan(8)
  })

  it('R3 tells them less often while the page is slow to draw', async () => {
    vi.useFakeTimers()
    vi.stubGlobal('requestAnimationFrame', (draw) => setTimeout(() => draw(Date.now()), 16))
    vi.stubGlobal('cancelAnimationFrame', clearTimeout)
    async function* endless() {
      yield [started(), text('m')[0]]
      for (;;) yield await new Promise((resolve) => setTimeout(resolve, 2, text('m', 'x')[1]))
    }
    const { thread } = setUp([endless])
    let drawMs = 0
    let draws = 0
    let spentMs = 0
    vi.spyOn(performance, 'now').mockImplementation(() => Date.now() + spentMs)
    thread.subscribe(() => {
      draws++
      spentMs += drawMs
    })
    void thread.run()
    async function drawsInASecond(cost) {
      drawMs = cost
      await vi.advanceTimersByTimeAsync(200)
      draws = 0
      await vi.advanceTimersByTimeAsync(1000)
      return draws
    }
    expect(await drawsInASecond(0)).toBeGreaterThan(25)
    expect(await drawsInASecond(500)).toBeOneOf([11, 12, 13])
    expect(await drawsInASecond(0)).toBeGreaterThan(25)
    thread.stop()
  })

  it('R3 copies a very wide argument less often than it publishes, and ends with all of it', async () => {
    const whole = Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`k${n}`, n]))
    const [start, ...deltas] = call('c', 'fill', JSON.stringify(whole).match(/.{1,100}/g))
    const response = channel()
    const { thread, now } = setUp([response])
    void thread.run()
    await response.send(started(), start, deltas.shift())
    await expect.poll(() => now().toolCalls.get('c')?.args.k0).toBe(0)
    const shown = new Set()
    for (const delta of deltas) {
      await response.send(delta)
      // A command publishes at once.
      thread.setState({})
      shown.add(now().toolCalls.get('c').args)
    }
    const widths = [...shown].map((args) => Object.keys(args).length)
    expect(shown.size).toBeLessThan(deltas.length / 4)
    expect(widths.filter((width, at) => at > 0 && width > widths[at - 1] * 1.15 + 20)).toEqual([])
    expect(now().toolCalls.get('c').args).toEqual(whole)
    thread.stop()
  })

  it('shows arguments as they stream, keeping finished parts', async () => {
    const response = channel()
    const { thread, now } = setUp([response])
    const [open, first, second, third, close] = call('c', 'f', ['{"rows":[{"a":1},{"b":"he', 'llo"}', ']}'])
    void thread.run()
    await response.send(started(), open, first)
    await expect.poll(() => now().toolCalls.get('c')?.args).toEqual({ rows: [{ a: 1 }, { b: 'he' }] })
    const early = now().toolCalls.get('c')
    await response.send(second)
    await expect.poll(() => now().toolCalls.get('c').args.rows[1].b).toBe('hello')
    await response.close(third, close, finished())
    expect(now().toolCalls.get('c').args.rows[0]).toBe(early.args.rows[0])
    expect(early).toMatchObject({ status: 'streaming', args: { rows: [{ a: 1 }, { b: 'he' }] } })
  })

  it('records steps, subagents, usage and the result', async () => {
    const sub = { subagentRunId: 's' }
    const {
      run: last,
      messages,
      messageInfo,
    } = await afterRun(
      [
        started(),
        { type: 'STEP_STARTED', stepName: 'plan' },
        { type: 'SUBAGENT_STARTED', ...sub, name: 'researcher' },
        { type: 'TEXT_MESSAGE_CHUNK', ...sub, messageId: 'm', delta: 'Found' },
        { type: 'SUBAGENT_ERROR', ...sub, message: 'gave up' },
        { type: 'STEP_FINISHED', stepName: 'plan' },
        finished({ result: { n: 1 }, usage: [{ inputTokens: 3 }], metadata: { finishReason: 'length' } }),
      ],
      { strict: true },
    )
    expect(last).toMatchObject({
      id: 'r',
      result: { n: 1 },
      usage: [{ inputTokens: 3 }],
      steps: [
        { name: 'plan', status: 'complete', startedAt: expect.any(Number), endedAt: expect.any(Number) },
      ],
      subagents: [{ id: 's', name: 'researcher', status: 'error', error: { message: 'gave up' } }],
    })
    expect([messages[1].subagentRunId, ...messageInfo.values()]).toEqual([
      's',
      { runId: 'r' },
      { runId: 'r', ending: 'length' },
    ])
  })

  it('leaves a step incomplete when the run breaks off', async () => {
    const { run: last } = await afterRun([started(), { type: 'STEP_STARTED', stepName: 'plan' }])
    expect(last.steps[0].status).toBe('incomplete')
  })

  it('checks state and result against their schemas when the run ends', async () => {
    const options = {
      stateSchema: z.object({ n: z.number() }),
      resultSchema: z.string().trim(),
      initialState: { n: 1 },
    }
    expect((await afterRun([started(), finished({ result: ' ok ' })], options)).run.result).toBe('ok')
    const badResult = await afterRun([started(), finished({ result: 5 })], options)
    expect([badResult.error.message, badResult.run.result]).toEqual([
      expect.stringContaining('resultSchema'),
      undefined,
    ])
    const badState = await afterRun(run({ type: 'STATE_SNAPSHOT', snapshot: { n: 'x' } }), options)
    expect(badState.error.message).toMatch(/stateSchema.*\/n/)
  })

  it('survives callbacks that throw', async () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {})
    const boom = () => {
      throw new Error('boom')
    }
    const { thread, now } = setUp([], { onEvent: boom, onFinish: boom })
    thread.subscribe(boom)
    await thread.sendMessage('Hi')
    expect([now().status, contents(now())]).toEqual(['ready', ['Hi', 'Reply 1']])
    expect(logged).toHaveBeenCalled()
  })

  it('lets a callback stop the run or start the next', async () => {
    const stopping = setUp([run(text('m', 'a', 'b'))], {
      onEvent: ({ delta }) => delta && stopping.thread.stop(),
    })
    expect((await stopping.thread.run()).outcome.type).toBe('cancelled')
    expect(contents(stopping.now())).toEqual(['a'])

    const chained = setUp([], {
      onFinish: () => chained.requests.length < 2 && chained.thread.sendMessage('Again'),
    })
    await chained.thread.sendMessage('Hi')
    await expect.poll(() => contents(chained.now())).toEqual(['Hi', 'Reply 1', 'Again', 'Reply 2'])
  })

  it('keeps the latest diagnostics only', async () => {
    const { diagnostics } = await afterRun(run(Array.from({ length: 1000 }, () => ({ type: 'FUTURE' }))))
    expect([diagnostics.length, diagnostics.at(-1).eventNumber]).toEqual([200, 1001])
  })

  it('refuses misuse by name, and stays usable', async () => {
    const { thread, now } = setUp([])
    await expect(thread.sendMessage('  ')).rejects.toThrow('empty')
    await expect(thread.sendMessage([{ type: 'image' }])).rejects.toThrow('/source is missing')
    expect(() => createThread({ transport() {}, initialMessages: [{ role: 'user', content: 'x' }] })).toThrow(
      '/0/id',
    )
    await thread.sendMessage('Hi')
    expect(contents(now())).toEqual(['Hi', 'Reply 1'])
  })
})
