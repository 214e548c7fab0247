import { createThread, defineTool } from 'runwire'
import {
  activity,
  callTool,
  disconnect,
  fail,
  finishWith,
  hold,
  interrupt,
  patchState,
  requestError,
  say,
  scriptedTransport,
  setState,
  step,
  subagent,
  think,
  tokenLimit,
  toolResult,
  wait,
} from 'runwire/testing'
import { describe, expect, it } from 'vitest'

function start(runs, options, threadOptions) {
  const transport = scriptedTransport(runs, options)
  const events = []
  const thread = createThread({
    transport,
    strict: true,
    onEvent: ({ type }) => events.push(type),
    ...threadOptions,
  })
  return { transport, thread, events, reply: () => thread.getSnapshot().messages.at(-1).content }
}

describe('scriptedTransport', () => {
  it('plays every action as a stream that strict mode accepts', async () => {
    const { thread } = start([
      [
        setState({ list: [] }),
        patchState({ op: 'add', path: '/list/-', value: 1 }),
        step('plan', think('Hmm, 東京 🙂')),
        subagent('outer', [step('look', subagent('inner', 'Deep', { error: 'Lost' }))]),
        callTool('weather', { city: 'São  Paulo' }, { id: 'c', result: { celsius: 4 } }),
        activity('search', { done: 1 }, { id: 'a' }),
        activity('search', { done: 2 }, { id: 'a' }),
        ' Two  spaces\n\n',
        finishWith(42),
      ],
    ])
    const run = await thread.sendMessage('Hi')
    const { messages, state, toolCalls, diagnostics } = thread.getSnapshot()
    expect(run).toMatchObject({ outcome: { type: 'success' }, result: 42 })
    expect(diagnostics).toEqual([])
    expect(state).toEqual({ list: [1] })
    expect(messages.flatMap(({ content }) => content || [])).toEqual([
      'Hi',
      'Hmm, 東京 🙂',
      'Deep',
      '{"celsius":4}',
      { done: 2 },
      ' Two  spaces\n\n',
    ])
    expect(toolCalls.get('c').args).toEqual({ city: 'São  Paulo' })
    expect(run.subagents[1]).toMatchObject({
      name: 'inner',
      status: 'error',
      parentSubagentRunId: run.subagents[0].id,
    })
  })

  it('gives each run its script, and keeps the requests', async () => {
    const tools = [defineTool({ name: 'clock', description: '', execute: () => 'noon' })]
    const runs = [
      callTool('clock'),
      [callTool('pay', {}, { id: 'p' }), interrupt({ id: 'i', toolCallId: 'p' })],
      [toolResult('p', 'ok'), 'Paid'],
    ]
    const { thread, transport, reply } = start(runs, {}, { tools })
    await thread.sendMessage('Hi')
    await thread.answer('i', { status: 'resolved' })
    expect(transport.requests[1].messages.at(-1).content).toBe('noon')
    expect(transport.requests[2].resume).toMatchObject([{ interruptId: 'i', status: 'resolved' }])
    expect(reply()).toBe('Paid')
    await thread.sendMessage('More')
    expect(thread.getSnapshot().error.message).toContain('Run 4 has no script')
  })

  it('can decide from the request', async () => {
    const { thread, reply } = start(({ messages }, index) => `${messages.at(-1).content} ${index}`)
    await thread.sendMessage('Echo')
    expect(reply()).toBe('Echo 0')
  })

  it.each([
    [fail('Broken', 'E1'), { code: 'agent', message: 'Broken', agentCode: 'E1' }],
    [subagent('helper', say(['Hel', fail('Broken')])), { code: 'agent' }],
    [say(['Hel', disconnect(), 'lo']), { code: 'truncated' }],
    [requestError(429), { code: 'http', status: 429, retryable: true }],
    [['Hi', requestError()], { code: 'network' }],
    [{ type: 'TEXT_MESSAGE_END', messageId: 'never-opened' }, { code: 'protocol' }],
  ])('plays fault %#', async (script, error) => {
    const { thread } = start([script])
    await thread.sendMessage('Hi')
    expect(thread.getSnapshot().error).toMatchObject(error)
  })

  it('ends a reply at the token limit', async () => {
    const { thread } = start([[say('Long', { id: 'm' }), tokenLimit()]])
    await thread.sendMessage('Hi')
    expect(thread.getSnapshot().messageInfo.get('m').ending).toBe('length')
  })

  it('holds until released, whichever comes first', async () => {
    const { thread, transport, reply } = start([say(['A', hold(), 'B', hold(), 'C'])])
    transport.release()
    const done = thread.sendMessage('Hi')
    await expect.poll(reply).toBe('AB')
    transport.release()
    await done
    expect(reply()).toBe('ABC')
  })

  it('lets events through one at a time', async () => {
    const { thread, transport, events, reply } = start(['One two'], { stepByStep: true })
    const done = thread.sendMessage('Hi')
    transport.release(3)
    await expect.poll(reply).toBe('One')
    expect(events).toEqual(['RUN_STARTED', 'TEXT_MESSAGE_START', 'TEXT_MESSAGE_CONTENT'])
    transport.release(Infinity)
    expect((await done).outcome.type).toBe('success')
  })

  it.each([hold(), wait(3_600_000)])(
    'ends a pause when the run is stopped, and spends no release on it',
    async (pause) => {
      const { thread, transport, reply } = start([
        ['First', pause],
        [hold(), 'Second'],
      ])
      void thread.sendMessage('Hi')
      await expect.poll(reply).toBe('First')
      thread.stop()
      transport.release()
      await thread.sendMessage('Again')
      expect(reply()).toBe('Second')
    },
  )
})
