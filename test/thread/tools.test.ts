import { toStandardJsonSchema } from '@valibot/to-json-schema'
import { type } from 'arktype'
import { defineTool } from 'runwire'
import * as v from 'valibot'
import { describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import {
  call,
  channel,
  expectSendable,
  finished,
  result,
  run,
  setUp,
  started,
  text,
  tick,
} from './support.ts'

const tool = (name, fields = {}) =>
  defineTool({ name, description: name, execute: vi.fn(() => `${name} done`), ...fields })
const results = ({ messages }) => messages.filter(({ role }) => role === 'tool')

describe('a frontend tool', () => {
  const schemas = {
    zod: z.object({ n: z.number() }),
    valibot: toStandardJsonSchema(v.object({ n: v.number() })),
    arktype: type({ n: 'number' }),
    'a type per name': { n: 'number' },
    'JSON Schema': Object.freeze({ type: 'object', properties: { n: { type: 'number' } }, required: ['n'] }),
  }

  it.each(Object.entries(schemas))('is declared and validated by %s', async (_, parameters) => {
    const double = tool('double', { parameters, execute: vi.fn(({ n }) => ({ twice: n * 2 })) })
    const { thread, requests } = setUp(
      [run(call('a', 'double', '{"n":2}'), call('b', 'double', '{"n":"x"}'))],
      { tools: [double] },
    )
    await thread.sendMessage('Hi')
    expect(requests[0].tools).toMatchObject([
      { name: 'double', parameters: { properties: { n: { type: 'number' } } } },
    ])
    expect(double.execute.mock.calls).toEqual([
      [{ n: 2 }, { signal: expect.any(AbortSignal), toolCallId: 'a' }],
    ])
    expect(results(requests[1])).toMatchObject([
      { content: '{"twice":4}' },
      { error: expect.stringContaining('/n') },
    ])
  })

  it('says so when its schema cannot be declared', async () => {
    const { thread } = setUp([], { tools: [tool('bare', { parameters: v.object({}) })] })
    expect((await thread.run()).outcome.error.message).toMatch(/"bare".*toStandardJsonSchema/)
  })

  it('L8 runs only after the response ends, in parallel, with one follow-up', async () => {
    const release = []
    const slow = tool('slow', {
      execute: vi.fn((_, { toolCallId }) => new Promise((done) => release.push(() => done(toolCallId)))),
    })
    const response = channel()
    const { thread, requests, now } = setUp([response], { tools: [slow] })
    const done = thread.sendMessage('Hi', {
      context: [{ description: 'page', value: 'home' }],
      forwardedProps: { once: true },
    })
    await response.send(run(['a', 'b', 'c'].flatMap((id) => call(id, 'slow', '{}', 'm'))))
    expect(slow.execute).not.toHaveBeenCalled()
    await response.close()
    expect([release.length, now().status, now().toolCalls.get('a').status]).toEqual([
      3,
      'streaming',
      'running',
    ])
    for (const finish of release.reverse()) finish()
    await done
    expect([requests.length, now().messages.at(-1).content]).toEqual([2, 'Reply 2'])
    expect(results(requests[1]).map(({ toolCallId, content }) => toolCallId + content)).toEqual([
      'aa',
      'bb',
      'cc',
    ])
    expect([requests[1].context.length, requests[1].forwardedProps]).toEqual([1, {}])
  })

  it('runs only the calls that are pending', async () => {
    const f = tool('f')
    const outcome = { type: 'success', pendingToolCallIds: ['b'] }
    const first = [started(), ...call('a', 'f'), ...call('b', 'f'), finished({ outcome })]
    const { thread } = setUp([first, run(call('c', 'f'), result('c', 'by the server'))], { tools: [f] })
    await thread.run()
    expect(f.execute.mock.calls.map(([, { toolCallId }]) => toolCallId)).toEqual(['b'])
  })

  it('L9 reads no arguments as {}, and answers bad calls with errors', async () => {
    const f = tool('f')
    const broken = tool('broken', { execute: () => Promise.reject(new Error('No disk')) })
    const calls = [
      call('a', 'f', ''),
      call('b', 'f', '[1]'),
      call('c', 'f', '{}{}'),
      call('d', 'ghost'),
      call('e', 'broken'),
    ]
    const { thread, requests, now } = setUp([run(...calls)], { tools: [f, broken] })
    await thread.run()
    expect(f.execute.mock.calls.map(([args]) => args)).toEqual([{}])
    expect(results(requests[1]).map(({ error }) => error)).toEqual([
      undefined,
      expect.stringContaining('not one JSON object'),
      expect.stringContaining('not one JSON object'),
      expect.stringContaining('no such tool'),
      'No disk',
    ])
    expectSendable(requests[1])
    expect(now().toolCalls.get('e')).toMatchObject({ status: 'error', error: 'No disk' })
  })

  it('adds no message and no follow-up for a tool that is not registered', async () => {
    const { thread, requests, now } = setUp([run(call('c', 'ghost'))])
    await thread.run()
    expect([requests.length, results(now()), now().status, now().toolCalls.get('c').status]).toEqual([
      1,
      [],
      'ready',
      'unhandled',
    ])
  })

  it('L7 runs once when the follow-up fails or the call is repeated', async () => {
    const f = tool('f')
    const { thread, requests, now } = setUp(
      [run(call('c', 'f')), new Error('offline'), run(call('c', 'f'))],
      { tools: [f] },
    )
    await thread.sendMessage('Hi')
    expect([now().error.code, requests.length]).toEqual(['network', 2])
    await thread.retry()
    expect([now().status, requests.length, f.execute.mock.calls.length]).toEqual(['ready', 3, 1])
    expect(requests[2].messages).toEqual(requests[1].messages)
  })

  it('L7 stops at the cap on rounds, and says so', async () => {
    const f = tool('f')
    const onError = vi.fn()
    const responses = Array.from({ length: 9 }, (_, round) => run(call(`c${round}`, 'f')))
    const { thread, requests, now } = setUp(responses, { tools: [f], maxToolRounds: 3, onError })
    const { outcome } = await thread.sendMessage('Hi')
    expect([outcome.error.code, now().status, requests.length, f.execute.mock.calls.length]).toEqual([
      'limit',
      'error',
      4,
      3,
    ])
    expect(onError).toHaveBeenCalledOnce()
    await thread.sendMessage('Go on')
    expectSendable(requests[4])
  })

  it('is aborted by Stop, with an outcome that is unknown until it returns', async () => {
    let finish
    const slow = tool('slow', { execute: vi.fn(() => new Promise((resolve) => (finish = resolve))) })
    const { thread, requests, now } = setUp([run(call('c', 'slow'))], { tools: [slow] })
    const done = thread.run()
    await expect.poll(() => finish).toBeDefined()
    thread.stop()
    expect([(await done).outcome.type, slow.execute.mock.calls[0][1].signal.aborted]).toEqual([
      'cancelled',
      true,
    ])
    expect([now().status, now().toolCalls.get('c').status]).toEqual(['ready', 'unknown'])
    finish('It happened')
    await tick()
    expect([now().toolCalls.get('c').result, requests.length]).toEqual(['It happened', 1])
  })

  it('L6 puts a late result only in the thread and branch that made the call', async () => {
    let finish
    const slow = tool('slow', { execute: () => new Promise((resolve) => (finish = resolve)) })
    const { thread, now } = setUp([run(call('c', 'slow'))], { tools: [slow] })
    void thread.sendMessage('Hi')
    await expect.poll(() => finish).toBeDefined()
    thread.reset()
    finish('late')
    await tick()
    expect(now().messages).toEqual([])
  })
})

describe('a tool with no execute', () => {
  const ask = defineTool({ name: 'ask', description: '' })

  it('L8, L10 waits for the person, and follows up after the last result', async () => {
    const { thread, requests, now } = setUp([run(call('a', 'ask'), call('b', 'ask'), call('c', 'ask'))], {
      tools: [ask],
    })
    await thread.run()
    await thread.addToolResult('a', 'yes')
    expect([now().status, requests.length]).toEqual(['waiting', 1])
    await expect(thread.addToolResult('a', 'again')).rejects.toThrow('already has a result')
    await expect(thread.addToolResult('nope', 1)).rejects.toThrow('no tool call')
    await Promise.all([
      thread.addToolResult('b', { n: 1 }),
      thread.addToolResult('c', undefined, { error: 'Skipped' }),
    ])
    expect([now().status, requests.length]).toEqual(['ready', 2])
    expect(results(requests[1])).toMatchObject([
      { content: 'yes' },
      { content: '{"n":1}' },
      { error: 'Skipped' },
    ])
  })

  it('L8 keeps a result that comes before the stream ends', async () => {
    const response = channel()
    const { thread, requests } = setUp([response], { tools: [ask] })
    const done = thread.run()
    await response.send(started(), call('a', 'ask'))
    await thread.addToolResult('a', 'early')
    await response.close(text('m', 'Asked'), finished())
    await done
    expect(results(requests[1])).toMatchObject([{ content: 'early' }])
  })

  it('L10 is answerable in a history that ends with its call', async () => {
    const toolCalls = [{ id: 'a', type: 'function', function: { name: 'ask', arguments: '{}' } }]
    const { thread, requests, now } = setUp([], {
      initialMessages: [{ id: 'm', role: 'assistant', toolCalls }],
    })
    thread.addTool(ask)
    await tick()
    expect(now().status).toBe('waiting')
    await thread.addToolResult('a', 'yes')
    expect(results(requests[0])).toMatchObject([{ content: 'yes' }])
  })

  it('is cancelled by a new message', async () => {
    const { thread, requests, now } = setUp([run(call('a', 'ask'))], { tools: [ask] })
    await thread.run()
    await thread.sendMessage('Never mind')
    expect([now().status, results(now()), results(requests[1])[0].error]).toEqual([
      'ready',
      [],
      expect.stringContaining('cancelled'),
    ])
  })
})

describe('needsApproval', () => {
  async function waiting(needsApproval = true) {
    const pay = tool('pay', { needsApproval })
    const rig = setUp([run(call('c', 'pay', '{"sum":500}'))], { tools: [pay] })
    await rig.thread.sendMessage('Pay')
    return { ...rig, pay, id: rig.now().interrupts[0]?.id }
  }

  it.each([undefined, true, { approved: true }])('runs the tool once on the payload %j', async (payload) => {
    const { thread, now, pay, id, requests } = await waiting()
    expect([now().status, now().interrupts]).toEqual([
      'waiting',
      [{ id, reason: 'tool_approval', toolCallId: 'c' }],
    ])
    const answers = await Promise.allSettled(
      [1, 2].map(() => thread.answer(id, { status: 'resolved', payload })),
    )
    expect([answers.map(({ status }) => status), pay.execute.mock.calls.length]).toEqual([
      ['fulfilled', 'rejected'],
      1,
    ])
    expect([requests[1].resume, results(requests[1])[0].content]).toEqual([undefined, 'pay done'])
  })

  it.each([
    { status: 'cancelled', payload: true },
    { status: 'resolved', payload: false },
    { status: 'resolved', payload: { approved: false } },
  ])('declines on %j', async (answer) => {
    const { thread, pay, id, requests } = await waiting()
    await thread.answer(id, answer)
    expect([pay.execute.mock.calls, results(requests[1])[0].error]).toEqual([
      [],
      expect.stringContaining('declined'),
    ])
  })

  it('takes no other payload for a yes', async () => {
    const { thread, now, pay, id } = await waiting()
    await expect(thread.answer(id, { status: 'resolved', payload: 'no' })).rejects.toThrow('approval')
    expect([now().status, pay.execute.mock.calls]).toEqual(['waiting', []])
  })

  it('asks only when its function says so, and never runs when that throws', async () => {
    expect((await waiting(async ({ sum }) => sum > 100)).now().status).toBe('waiting')
    expect((await waiting(({ sum }) => sum > 1000)).pay.execute).toHaveBeenCalledOnce()
    expect((await waiting(() => Promise.reject(new Error('No policy')))).pay.execute).not.toHaveBeenCalled()
  })
})
