import { defineTool } from 'runwire'
import { describe, expect, it, vi } from 'vitest'
import {
  afterRun,
  call,
  codes,
  contents,
  expectSendable,
  finished,
  reasoning,
  result,
  run,
  setUp,
  started,
  text,
} from './support.ts'

const [start, content, end] = text('m', 'Hello')
const snapshotOf = (...messages) => ({ type: 'MESSAGES_SNAPSHOT', messages })
const user = (id, said = id) => ({ id, role: 'user', content: said })
const assistant = (id, said = id) => ({ id, role: 'assistant', content: said })
const ids = ({ messages }) => messages.map(({ id }) => id)

describe('a slip with one reading', () => {
  const slips = {
    'E1 null optionals': run({ ...start, name: null, metadata: null }, content, end),
    'E1 a null delta': run(start, { ...content, delta: null }, content, end),
    'a fractional timestamp': run(start, { ...content, timestamp: 1.5 }, end),
    'an ISO timestamp': run(start, { ...content, timestamp: '2027-01-01T00:00:00Z' }, end),
    'snake_case fields': run(start, { type: content.type, message_id: 'm', delta: 'Hello' }, end),
    'a misnamed delta': run(start, { type: content.type, messageId: 'm', content: 'Hello' }, end),
    'text blocks for a delta': run(start, { ...content, delta: [{ type: 'text', text: 'Hello' }] }, end),
    'no message id': run(start, { type: content.type, delta: 'Hello' }, { type: end.type }),
    'no run ids': [{ type: 'RUN_STARTED' }, start, content, end, { type: 'RUN_FINISHED' }],
    'an outcome as text': [started(), start, content, end, finished({ outcome: 'success' })],
    'E4 no RUN_STARTED': [start, content, end, finished()],
    'E4 no start': run(content, end),
    'E4 no end': run(start, content),
    'E4 an open step': run({ type: 'STEP_STARTED', stepName: 's' }, start, content, end),
    'E4 the end of a call that never began': run(start, content, end, {
      type: 'TOOL_CALL_END',
      toolCallId: 'c',
    }),
    'a doubled start': run(started(), start, start, content, end, end),
    'content after the end of the run': [...run(start), content, end],
    'a doubled RUN_FINISHED': [...run(start, content, end), finished()],
    'chunks with no id': run(...['He', 'llo'].map((delta) => ({ type: 'TEXT_MESSAGE_CHUNK', delta }))),
    'a chunk inside an explicit message': run(
      start,
      { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: 'Hello' },
      end,
    ),
    'E9 a snapshot that is no list': run(start, content, end, { type: 'MESSAGES_SNAPSHOT', messages: {} }),
  }

  it.each(Object.entries(slips))(
    '%s is repaired and reported, and fails in strict mode',
    async (_, events) => {
      const snapshot = await afterRun(events)
      expect([snapshot.status, contents(snapshot)]).toEqual(['ready', ['Hi', 'Hello']])
      expect(snapshot.diagnostics[0]).toMatchObject({
        level: 'repaired',
        eventNumber: expect.any(Number),
        fix: expect.any(String),
      })
      expect((await afterRun(events, { strict: true })).error.code).toBe('protocol')
    },
  )

  it('joins the chunks of calls that interleave', async () => {
    const chunk = (toolCallId, delta, toolCallName) => ({
      type: 'TOOL_CALL_CHUNK',
      toolCallId,
      toolCallName,
      delta,
    })
    const { toolCalls } = await afterRun(
      run(chunk('a', '{"a":', 'f'), chunk('b', '{"b":', 'g'), chunk('a', '1}'), chunk('b', '2}')),
    )
    expect([...toolCalls.values()].map(({ args }) => args)).toEqual([{ a: 1 }, { b: 2 }])
  })

  it('serialises arguments and results that came as objects', async () => {
    const { toolCalls } = await afterRun(run(call('c', 'f', { q: 1 }), result('c', [{ id: 1 }])))
    expect(toolCalls.get('c')).toMatchObject({ args: { q: 1 }, result: '[{"id":1}]' })
  })

  it('reads a role, an operation or an outcome in another case', async () => {
    const interrupts = [{ id: 'i', reason: 'approval' }]
    const snapshot = await afterRun([
      started(),
      snapshotOf({ ...user('u'), role: 'User ' }),
      { type: 'STATE_DELTA', delta: [{ op: 'ADD', path: '/n', value: 1 }] },
      finished({ outcome: { type: 'INTERRUPT', interrupts } }),
    ])
    expect(snapshot).toMatchObject({ messages: [user('u')], state: { n: 1 }, interrupts })
  })

  it('keeps reasoning and text that share an id apart', async () => {
    const sealed = {
      type: 'REASONING_ENCRYPTED_VALUE',
      subtype: 'message',
      entityId: 'm',
      encryptedValue: 'x',
    }
    const { messages } = await afterRun(
      run(reasoning('m', 'Hm'), sealed, text('m', 'Hello'), call('c', 'f', '{}', 'm')),
    )
    expect(messages.slice(1)).toMatchObject([
      { role: 'reasoning', content: 'Hm', encryptedValue: 'x' },
      { role: 'assistant', content: 'Hello', toolCalls: [{ id: 'c' }] },
    ])
  })
})

describe('what is never repaired into existence', () => {
  it.each([[[]], ['interrupt'], [{ type: 'interrupt', interrupts: [] }], [{}]])(
    'success, from the outcome %j',
    async (outcome) => {
      expect((await afterRun([started(), finished({ outcome })])).error.code).toBe('protocol')
    },
  )

  const [open, args, close] = call('c', 'pay', '{"to":"a"}')
  it.each([
    ['were not closed', run(open, args)],
    ['went on after their end', run(open, close, args)],
    ['lost a frame', run(open, 'not json', close)],
    [
      'came in a run with an unknown outcome',
      [started(), open, args, close, finished({ outcome: { type: 'later' } })],
    ],
    ['came in a run that then failed', [...run(open, args, close), { type: 'RUN_ERROR', message: 'late' }]],
    ['came in a cut run', [started(), open, args, close]],
  ])('a call whose arguments %s', async (_, events) => {
    const execute = vi.fn()
    const { thread, requests } = setUp([events], {
      tools: [defineTool({ name: 'pay', description: '', execute })],
    })
    await thread.sendMessage('Hi')
    await thread.sendMessage('And?')
    expect(execute).not.toHaveBeenCalled()
    expectSendable(requests[1])
  })

  it('the owner of a delta that several messages could have', async () => {
    const { error } = await afterRun(
      run(start, { ...start, messageId: 'n' }, { type: content.type, delta: '?' }),
    )
    expect(error.message).toContain('could belong to 2 items')
  })
})

describe('E2, E3', () => {
  it('translates THINKING events and passes over unknown ones', async () => {
    const types = [
      'THINKING_START',
      'THINKING_TEXT_MESSAGE_START',
      'THINKING_TEXT_MESSAGE_CONTENT',
      'THINKING_TEXT_MESSAGE_END',
      'THINKING_END',
      'FUTURE',
    ]
    const old = types.map((type) => ({ type, ...(type.endsWith('CONTENT') && { delta: 'Hm' }) }))
    const snapshot = await afterRun(run(old, text('m', 'Hello')), { strict: true })
    expect([contents(snapshot), new Set(codes(snapshot))]).toEqual([
      ['Hi', 'Hm', 'Hello'],
      new Set(['retired-shape', 'unknown-event']),
    ])
  })

  it('sends each delta to the item that its id names', async () => {
    const items = [
      text('m', 'a', 'b'),
      call('c', 'f', ['{"x"', ':1}'], 'm'),
      call('d', 'f', ['{"y"', ':2}'], 'm'),
    ]
    const snapshot = await afterRun(run([0, 1, 2, 3].flatMap((at) => items.map((events) => events[at]))), {
      strict: true,
    })
    expect([contents(snapshot), [...snapshot.toolCalls.values()].map(({ args }) => args)]).toEqual([
      ['Hi', 'ab'],
      [{ x: 1 }, { y: 2 }],
    ])
  })
})

describe('E5, E6, E7 calls and results', () => {
  it('reads a restated call as a replay', async () => {
    const first = [...call('c', 'f', '{"a":1}'), result('c', 'ok')]
    const statuses = new Set()
    const { thread, now } = setUp([
      run(first),
      run(call('c', 'f', '{ "a": 1 }'), result('c', 'ok', 'another-id')),
    ])
    await thread.sendMessage('Hi')
    thread.subscribe(() => statuses.add(now().toolCalls.get('c').status))
    await thread.run()
    expect(now().messages).toMatchObject([
      {},
      { toolCalls: [{ function: { arguments: '{"a":1}' } }] },
      { content: 'ok' },
    ])
    expect([[...statuses], codes(now())]).toEqual([['complete'], ['replayed-call']])
  })

  it('keeps another call that reuses an id in a later turn', async () => {
    const turn = (city) => run(call('call_0', 'weather', `{"city":"${city}"}`), result('call_0', city))
    const { thread, now, requests } = setUp([turn('Oslo'), turn('Lima')])
    for (const said of ['One', 'Two', 'Three']) await thread.sendMessage(said)
    expect([...now().toolCalls.values()].map(({ args, result }) => [args.city, result])).toEqual([
      ['Oslo', 'Oslo'],
      ['Lima', 'Lima'],
    ])
    expectSendable(requests[2])
  })

  it('puts a call in its parent and a result beside its call', async () => {
    const events = run(
      text('a', 'A'),
      text('b', 'B'),
      call('c', 'f', '{}', 'a'),
      call('d', 'f'),
      call('e', 'f'),
      result('c', '1'),
      result('d', '2'),
    )
    expect(ids(await afterRun(events)).slice(1)).toEqual(['a', 'c-result', 'b', 'd', 'd-result', 'e'])
  })

  it("joins a result to an earlier run's call, and never sends one that has no call", async () => {
    const { thread, now, requests } = setUp([
      run(call('c', 'f')),
      run(result('c', 'late'), result('ghost', 'boo')),
    ])
    for (const said of ['One', 'Two', 'Three']) await thread.sendMessage(said)
    expect([now().toolCalls.get('c').result, codes(now())]).toEqual(['late', ['unknown-target']])
    expect(contents(now())).toContain('boo')
    expectSendable(requests[2])
  })
})

describe('E8, E9 message snapshots', () => {
  const after = async (events, options) => {
    const { thread, now } = setUp([run(...events)], { initialMessages: [user('u')], ...options })
    await thread.run()
    return now()
  }
  const activity = { type: 'ACTIVITY_SNAPSHOT', messageId: 'act', activityType: 'x', content: {} }

  it('keeps reasoning, activity and the result of a kept call', async () => {
    const withCall = {
      id: 'c',
      role: 'assistant',
      toolCalls: [{ id: 'c', type: 'function', function: { name: 'f', arguments: '{}' } }],
    }
    const events = [
      reasoning('r', 'Hm'),
      activity,
      call('c', 'f'),
      result('c', 'ok'),
      snapshotOf(user('u'), withCall),
    ]
    expect(ids(await after(events))).toEqual(['u', 'r', 'act', 'c', 'c-result'])
    expect(ids(await after(events, { strict: true }))).toEqual(['u', 'r', 'act', 'c'])
  })

  it('lets text and arguments stream on through one', async () => {
    const [open, first, second, close] = call('c', 'f', ['{"a"', ':1}'], 'm')
    for (const middle of [snapshotOf(user('u')), snapshotOf(user('u'), assistant('m', 'Hello'))]) {
      const snapshot = await after([start, content, open, first, middle, content, second, close, end])
      expect([contents(snapshot), snapshot.toolCalls.get('c').args]).toEqual([['u', 'HelloHello'], { a: 1 }])
    }
  })

  it('puts no answer above its question when ids change', async () => {
    const streamed = [reasoning('r', 'Hm'), text('m', 'Hello')]
    expect(ids(await after([...streamed, snapshotOf(user('U', 'u'), assistant('m', 'Hello'))]))).toEqual([
      'U',
      'r',
      'm',
    ])
    expect(ids(await after([...streamed, snapshotOf(user('U', 'u'), assistant('M', 'Hello'))]))).toEqual([
      'U',
      'r',
      'M',
    ])
    expect(ids(await after([...streamed, snapshotOf(user('old'), user('u'), assistant('m'))]))).toEqual([
      'old',
      'u',
      'r',
      'm',
    ])
    const midReply = await after([
      start,
      content,
      snapshotOf(user('U', 'u'), assistant('M', 'Hello')),
      content,
      end,
    ])
    expect(midReply.messages).toEqual([user('U', 'u'), assistant('M', 'HelloHello')])
  })

  it('wipes nothing when its roles are unknown', async () => {
    const snapshot = await after([
      text('m', 'Hello'),
      snapshotOf({ ...user('1'), role: 'human' }, { ...assistant('2'), role: 'ai' }),
    ])
    expect([contents(snapshot), codes(snapshot)]).toEqual([
      ['u', 'Hello'],
      ['unknown-value', 'unknown-value'],
    ])
  })

  it('does not cut an open message by being behind', async () => {
    const snapshot = await after([start, content, snapshotOf(user('u'), assistant('m', 'He')), content, end])
    expect([contents(snapshot), codes(snapshot)]).toEqual([['u', 'HelloHello'], ['snapshot-conflict']])
  })

  it('shows a repeated id once, and keeps the identity of what is restated', async () => {
    const initialMessages = [user('u')]
    const snapshot = await after([snapshotOf(user('u'), assistant('a'), assistant('a'))], { initialMessages })
    expect([ids(snapshot), codes(snapshot)]).toEqual([['u', 'a'], ['reused-id']])
    expect(snapshot.messages[0]).toBe(initialMessages[0])
  })
})

describe('E10 a patch that fails', () => {
  const delta = (...operations) => ({ type: 'STATE_DELTA', delta: operations })
  const initialState = { list: [1, 2], 'a/b': 1 }

  it.each([
    { op: 'replace', path: '/missing', value: 1 },
    { op: 'replace', path: '/a/b', value: 1 },
    { op: 'add', path: '/list/9', value: 1 },
    { op: 'add', path: '/__proto__/polluted', value: 1 },
    { op: 'add', path: '/constructor/prototype/polluted', value: 1 },
    { op: 'move', from: '/list', path: '/list/0' },
    { op: 'replace', path: 'list.0', value: 1 },
  ])('is undone whole and marks the state stale: %j', async (bad) => {
    const good = [
      { op: 'remove', path: '/list/0' },
      { op: 'add', path: '/new', value: 1 },
    ]
    const snapshot = await afterRun(
      run(delta({ op: 'add', path: '/list/-', value: 3 }), delta(...good, bad)),
      { initialState },
    )
    expect(snapshot).toMatchObject({ status: 'ready', stateStale: true })
    expect([snapshot.state, initialState.list, {}.polluted]).toEqual([
      { list: [1, 2, 3], 'a/b': 1 },
      [1, 2],
      undefined,
    ])
  })

  it('is healed by the next snapshot', async () => {
    const snapshot = await afterRun(
      run(delta({ op: 'remove', path: '/x' }), { type: 'STATE_SNAPSHOT', snapshot: { x: 1 } }),
    )
    expect(snapshot).toMatchObject({ state: { x: 1 }, stateStale: false })
  })

  it('does not let a copy share later changes after a snapshot', async () => {
    const set = (path, value) => delta({ op: 'replace', path, value })
    const snapshot = { type: 'STATE_SNAPSHOT', snapshot: { a: { x: { k: 1 }, y: 2 } } }
    const events = run(
      set('/a/x/k', 1),
      snapshot,
      delta({ op: 'copy', from: '/a', path: '/b' }),
      set('/b/x/k', 9),
    )
    const { state } = await afterRun(events, { initialState: { a: { x: { k: 0 } } } })
    expect([state.a.x.k, state.b.x.k]).toEqual([1, 9])
  })

  it('does not let a copy share later changes', async () => {
    const events = [
      { op: 'add', path: '/list/-', value: 3 },
      { op: 'copy', from: '/list', path: '/copy' },
      { op: 'remove', path: '/list/0' },
    ]
    const { state } = await afterRun(run(events.map((operation) => delta(operation))), { initialState })
    expect(state).toMatchObject({ list: [2, 3], copy: [1, 2, 3] })
  })
})

describe('E11 endings', () => {
  const failure = { type: 'RUN_ERROR', message: 'Overloaded', code: 'busy' }

  it('never lets later events overturn an error', async () => {
    const snapshot = await afterRun([
      started(),
      start,
      failure,
      content,
      { type: 'STATE_SNAPSHOT', snapshot: 1 },
      finished(),
    ])
    expect(snapshot.error).toMatchObject({ code: 'agent', agentCode: 'busy', message: 'Overloaded' })
    expect([snapshot.status, contents(snapshot)]).toEqual(['error', ['Hi', 'Hello']])
  })

  it('loads the turns after a failed one in a replay', async () => {
    const snapshot = await afterRun([started('first'), start, content, failure, ...run(text('n', 'Later'))])
    expect([snapshot.status, contents(snapshot)]).toEqual(['ready', ['Hi', 'Hello', 'Later']])
    expect([snapshot.runs.get('first').outcome.type, snapshot.messageInfo.get('m').ending]).toEqual([
      'error',
      'cut',
    ])
  })

  it('ends on a RUN_FINISHED with another id', async () => {
    expect((await afterRun([started(), finished({ runId: 'other' })], { strict: true })).status).toBe('ready')
  })
})
