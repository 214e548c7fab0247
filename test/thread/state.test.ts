import { describe, expect, it } from 'vitest'
import { call, channel, codes, finished, run, setUp, started } from './support.ts'

const snapshot = (value) => ({ type: 'STATE_SNAPSHOT', snapshot: value })
const delta = (op, path, value) => ({ type: 'STATE_DELTA', delta: [{ op, path, value }] })

/** The thread after the person and then the agent change `initialState` during one run. */
async function bothEdit(initialState, recipe, ...events) {
  const response = channel()
  const rig = setUp([response], { initialState })
  void rig.thread.run()
  await response.send(started())
  rig.thread.setState(recipe)
  await response.close(events, finished())
  return rig
}

describe('shared state', () => {
  it('takes a recipe or a value, and goes out with the next run', async () => {
    const initialState = { items: [], other: {} }
    const { thread, now, requests } = setUp([], { initialState })
    thread.setState((draft) => draft.items.push('a'))
    thread.setState((state) => ({ ...state, n: 1 }))
    expect([now().state, initialState.items, Object.isFrozen(initialState.other)]).toEqual([
      { items: ['a'], other: {}, n: 1 },
      [],
      false,
    ])
    expect(now().state.other).toBe(initialState.other)
    await thread.run()
    thread.setState({ fresh: true })
    await thread.run()
    await thread.run({ state: { given: true } })
    expect(requests.map(({ state }) => state)).toEqual([
      { items: ['a'], other: {}, n: 1 },
      { fresh: true },
      { given: true },
    ])
  })

  it("fails no run for the person's edit that breaks stateSchema, but fails the agent's own", async () => {
    const stateSchema = { type: 'object', properties: { n: { type: 'number' } } }
    const { thread, now } = setUp([run(), run(), run(snapshot({ n: 'many' }))], {
      stateSchema,
      initialState: { n: 1 },
    })
    thread.setState({ n: '' })
    for (const _ of [1, 2]) expect((await thread.run()).outcome.type).toBe('success')
    expect(codes(now())).toEqual(['state-mismatch', 'state-mismatch'])
    thread.setState({ n: 2 })
    expect((await thread.run()).outcome.error.message).toMatch(/stateSchema/)
  })

  it.each([
    ['an error', [{ type: 'RUN_ERROR', message: 'Failed' }], { n: 1 }],
    ['a snapshot', [snapshot({ n: 2 }), finished()], { n: 2 }],
    ['a delta', [delta('add', '/m', 2), finished()], { m: 2 }],
    ['the end', [finished()], {}],
  ])('is not blanked by an empty opening snapshot before %s', async (_, rest, state) => {
    const response = channel()
    const { thread, now } = setUp([response], { initialState: { n: 1 } })
    void thread.run()
    await response.send(started(), snapshot({}))
    expect([now().status, now().state]).toEqual(['streaming', { n: 1 }])
    await response.close(rest)
    expect(now().state).toEqual(state)
  })

  it('sees a change in a value that has no keys', () => {
    const { thread, now } = setUp([], { initialState: { due: new Date(0) } })
    thread.setState({ due: new Date(1) })
    expect(now().state.due).toEqual(new Date(1))
  })

  it('keeps an edit through later snapshots and deltas', async () => {
    const edit = (draft) => void (draft.title = 'Mine')
    const { thread, now, requests } = await bothEdit(
      { title: 'Old', n: 0 },
      edit,
      snapshot({ title: 'Old', n: 1 }),
      delta('replace', '/n', 2),
    )
    await thread.run()
    expect([requests[1].state, codes(now())]).toEqual([{ title: 'Mine', n: 2 }, []])
  })

  it('merges lists by id, so that a delta by index hits the item that the agent meant', async () => {
    const todos = ['a', 'b', 'c'].map((id) => ({ id, done: false }))
    const edit = (draft) => {
      draft.todos.shift()
      draft.todos.push({ id: 'mine' })
      draft.todos[1].note = 'soon'
    }
    const { now } = await bothEdit(
      { todos },
      edit,
      delta('replace', '/todos/2/done', true),
      delta('add', '/todos/-', { id: 'theirs' }),
    )
    expect([now().state.todos, codes(now())]).toEqual([
      [{ id: 'b', done: false }, { id: 'c', done: true, note: 'soon' }, { id: 'theirs' }, { id: 'mine' }],
      [],
    ])
  })

  it("keeps the person's order, and the agent's removal", async () => {
    const list = ['a', 'b', 'c'].map((id) => ({ id }))
    const { now } = await bothEdit({ list }, (draft) => void draft.list.reverse(), delta('remove', '/list/1'))
    expect(now().state.list).toEqual([{ id: 'c' }, { id: 'a' }])
  })

  it.each([
    ['a value', { x: 1 }, (draft) => void (draft.x = 2), delta('replace', '/x', 3), { x: 2 }],
    [
      'a list without ids',
      { x: [1] },
      (draft) => void draft.x.push(2),
      delta('add', '/x/-', 3),
      { x: [1, 2] },
    ],
    ['what the person deleted', { x: { n: 1 } }, (draft) => delete draft.x, delta('replace', '/x/n', 2), {}],
    [
      'what the agent deleted',
      { x: { n: 1 } },
      (draft) => void (draft.x.n = 2),
      delta('remove', '/x'),
      { x: { n: 2 } },
    ],
  ])("lets the person's change stand when both change %s", async (_, initial, edit, event, expected) => {
    const { now } = await bothEdit(initial, edit, event)
    expect([now().state, now().stateStale, codes(now())]).toEqual([expected, false, ['state-conflict']])
  })

  it("keeps an edit through the agent's change and a second edit", async () => {
    const response = channel()
    const { thread, now } = setUp([response], { initialState: { a: 0, b: 0 } })
    void thread.run()
    await response.send(started())
    thread.setState((draft) => void (draft.a = 1))
    await response.send(delta('replace', '/a', 1))
    thread.setState((draft) => void (draft.b = 1))
    await response.close(snapshot({ a: 1, b: 0, c: 1 }), finished())
    expect(now().state).toEqual({ a: 1, b: 1, c: 1 })
  })

  it('previews a streaming argument until the real value comes, and never sends the preview', async () => {
    const predict = {
      type: 'CUSTOM',
      name: 'PredictState',
      value: [{ state_key: 'doc', tool: 'write', tool_argument: 'text' }],
    }
    const [open, first, second, close] = call('c', 'write', ['{"text":"Dear', ' all"}'])
    const response = channel()
    const { thread, now, requests } = setUp(
      [response, run(predict, call('d', 'write', '{"text":"Guess"}'))],
      { initialState: { doc: '' } },
    )
    void thread.run()
    await response.send(started(), predict, open, first)
    await expect.poll(() => now().state.doc).toBe('Dear')
    await response.send(second, close, snapshot({ doc: '' }))
    await expect.poll(() => now().state.doc).toBe('Dear all')
    await response.close(snapshot({ doc: 'Dear all,' }), finished())
    await thread.run()
    await thread.run()
    expect([now().state, requests[2].state]).toEqual([{ doc: 'Dear all,' }, { doc: 'Dear all,' }])
  })
})
