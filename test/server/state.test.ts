import fc from 'fast-check'
import jsonPatch from 'fast-json-patch'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { createThread } from 'runwire'
import { filterTools, localTransport, resultToState } from 'runwire/server'
import { input, runAgent } from './support.ts'

const long = 'x'.repeat(200)
const inner = ({ events }) => events.slice(1, -1)
const clientState = (events) =>
  events.reduce((state, { type, snapshot, delta }) => {
    if (type === 'STATE_SNAPSHOT') return structuredClone(snapshot)
    return type === 'STATE_DELTA' ? jsonPatch.applyPatch(state, delta, true).newDocument : state
  }, {})

describe('state', () => {
  it('goes as a snapshot first, then in the smaller form, and not at all if unchanged', async () => {
    const result = await runAgent(async (run) => {
      await run.setState({ long, 'a/b': 0 })
      await run.setState((state) => void (state['a/b'] += 1))
      await run.setState({ long, 'a/b': 1 })
      await run.setState({ n: 1 })
    })
    expect(inner(result)).toEqual([
      { type: 'STATE_SNAPSHOT', snapshot: { long, 'a/b': 0 } },
      { type: 'STATE_DELTA', delta: [{ op: 'replace', path: '/a~1b', value: 1 }] },
      { type: 'STATE_SNAPSHOT', snapshot: { n: 1 } },
    ])
  })

  it('sees changes to an object that the agent reuses, and leaves that object alone', async () => {
    const mine = { long, rows: [], at: new Date(0) }
    const result = await runAgent(async (run) => {
      await run.setState(mine)
      mine.rows.push(undefined)
      mine.at = new Date(1000)
      await run.setState(mine)
    })
    expect(clientState(result.events)).toEqual({ long, rows: [null], at: '1970-01-01T00:00:01.000Z' })
    expect(Object.isFrozen(mine.rows)).toBe(false)
  })

  it('leaves the client with the last value, for any series of values', async () => {
    const key = fc.constantFrom(
      'a',
      'b',
      '',
      '~/',
      '__proto__',
      'constructor',
      'prototype',
      'toJSON',
      'length',
    )
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(0, null, '', long),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(key, tie('value'), { maxKeys: 3 }),
      ),
    }))
    const states = fc.array(fc.oneof(value, fc.record({ pad: fc.constant(long.repeat(20)), value })), {
      minLength: 1,
    })
    await fc.assert(
      fc.asyncProperty(states, async (values) => {
        const { events } = await runAgent((run) => Promise.all(values.map(run.setState)))
        expect(jsonPatch.compare([clientState(events)], JSON.parse(JSON.stringify([values.at(-1)])))).toEqual(
          [],
        )
      }),
      { seed: 1, numRuns: 400 },
    )
  })

  it('starts from the input, or from initialState where that is empty', async () => {
    const options = { initialState: { n: 5 }, stateSchema: z.object({ n: z.number() }), onWarning() {} }
    const read = async (state) =>
      (await runAgent((run) => run.setResult(run.state), options, input({ state }))).last
    for (const empty of [undefined, null, {}]) expect((await read(empty)).result).toEqual({ n: 5 })
    expect((await read({ n: 1 })).result).toEqual({ n: 1 })
    expect(await read({ n: 'one' })).toMatchObject({
      code: 'INVALID_STATE',
      message: expect.stringContaining('/n'),
    })
  })

  it('follows raw state events', async () => {
    const { events } = await runAgent(async (run) => {
      await run.setState({ old: long })
      await run.emit({ type: 'STATE_SNAPSHOT', snapshot: { a: long } })
      await run.emit({ type: 'STATE_DELTA', delta: [{ op: 'add', path: '/b', value: 2 }] })
      await run.setState((state) => void (state.c = 3))
    })
    expect(clientState(events)).toEqual({ a: long, b: 2, c: 3 })
  })

  const before = { status: 'a', list: [{ n: 1 }], user: {} }
  it.each([
    [(draft) => (draft.status = 'a'), {}],
    [(draft) => (draft.status = 'b'), { status: 'b' }],
    [(draft) => draft.list.push(2), { list: [{ n: 1 }, 2] }],
    [(draft) => draft.list.pop(), { list: [] }],
    [(draft) => draft.list.sort(), {}],
    [(draft) => draft.list.splice(5, 1), {}],
    [(draft) => (draft.list = []), { list: [] }],
    [(draft) => (draft.user = { name: 'Ada' }), { user: { name: 'Ada' } }],
    [(draft) => ({ ...draft, more: 1 }), { more: 1 }],
  ])('takes the recipe %s as it is meant, as a thread does', async (recipe, change) => {
    const { events, errors } = await runAgent((run) => run.setState(recipe), { initialState: before })
    const thread = createThread({ transport: localTransport(() => {}), initialState: before })
    thread.setState(recipe)
    const after = { ...before, ...change }
    expect([errors, clientState(events), thread.getSnapshot().state]).toEqual([[], after, after])
  })

  it.each([
    [async (draft) => void (draft.status = 'b'), /cannot be async/],
    [(draft) => ((draft.status = 'b'), { more: 1 }), /not both/],
  ])('refuses the recipe %s', async (recipe, message) => {
    const { errors } = await runAgent((run) => run.setState(recipe), { initialState: before })
    expect(errors[0].message).toMatch(message)
  })

  it('copies only what a raw patch or a plain value changes', async () => {
    const states = []
    await runAgent(
      async (run) => {
        states.push(run.state)
        await run.emit({ type: 'STATE_DELTA', delta: [{ op: 'add', path: '/user/name', value: 'Ada' }] })
        await run.emit({ type: 'STATE_DELTA', delta: [{ op: 'remove', path: '/absent' }] })
        states.push(run.state)
        await run.setState({ ...before, status: 'b' })
        states.push(run.state)
      },
      { initialState: before },
    )
    expect(states).toEqual([before, { ...before, user: { name: 'Ada' } }, { ...before, status: 'b' }])
    expect(new Set(states.map(({ list }) => list)).size).toBe(1)
    expect(states.every(({ user }) => Object.isFrozen(user))).toBe(true)
  })

  it('refuses a value that holds itself', async () => {
    const loop = {}
    loop.loop = loop
    expect((await runAgent((run) => run.setState(loop))).last.message).toContain('holds itself')
  })
})

describe('transformers', () => {
  const call = (id, name) => ({ id, type: 'function', function: { name, arguments: '{}' } })

  it.each([{ deny: ['secret'] }, { allow: ['open'] }])(
    'filterTools(%j) hides a tool in every form',
    async (filter) => {
      const earlier = { id: 'a', role: 'assistant', toolCalls: [call('old', 'secret')] }
      const { events, last } = await runAgent(
        async (run) => {
          await run.callTool('secret', { hidden: 1 }, { toolCallId: 'c1', execute: () => 'hidden' })
          await run.setEncryptedValue('tool-call', 'c1', 'hidden')
          await run.emit({ type: 'TOOL_CALL_CHUNK', toolCallId: 'c2', toolCallName: 'secret' })
          await run.emit({ type: 'TOOL_CALL_CHUNK', delta: '{"hidden":1}' })
          await run.sendResult('old', 'hidden')
          const result = { id: 'b', role: 'tool', toolCallId: 'old', content: 'hidden' }
          await run.emit({ type: 'MESSAGES_SNAPSHOT', messages: [earlier, result] })
          await run.callTool('open', {}, { toolCallId: 'c3' })
        },
        { transformers: [filterTools(filter)] },
        input({ messages: [earlier] }),
      )
      expect(JSON.stringify(events)).not.toMatch(/secret|hidden/)
      expect(last.outcome.pendingToolCallIds).toEqual(['c3'])
    },
  )

  it("resultToState puts a hidden tool's result in the state, where later updates keep it", async () => {
    const { events, types } = await runAgent(
      async (run) => {
        await run.callTool('search', {}, { execute: () => ['hit'] })
        await run.setState((state) => void (state.done = true))
      },
      { transformers: [resultToState({ tool: 'search', key: 'a/b' }), filterTools({ deny: ['search'] })] },
    )
    expect(types.join()).not.toContain('TOOL')
    expect(clientState(events)).toEqual({ 'a/b': ['hit'], done: true })
  })

  it.each(['TEXT_MESSAGE_START', 'RUN_STARTED', 'RUN_FINISHED'])(
    'cannot break a stream by dropping %s',
    async (type) => {
      const drop = () => (event) => (event.type === type ? [] : event)
      const { last, errors } = await runAgent((run) => run.say('a'), { transformers: [drop] })
      expect(last.type).toBe('RUN_ERROR')
      expect(errors).toHaveLength(1)
    },
  )
})
