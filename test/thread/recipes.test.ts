import fc from 'fast-check'
import { Immer, freeze } from 'immer'
import { createThread } from 'runwire'
import { describe, expect, it } from 'vitest'
import { replies } from './support.ts'

const seed = Number(process.env.SEED ?? 20270104)
const immer = new Immer({ autoFreeze: false })

function edited(initialState, recipe) {
  const thread = createThread({ transport: replies(), initialState })
  thread.setState(recipe)
  return thread.getSnapshot().state
}

const isContainer = (value) => typeof value === 'object' && value !== null
const key = fc.constantFrom('a', 'b', 'c', 'constructor')
const { container, value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, fc.nat(3), fc.constant(null), tie('container'), tie('container')),
  container: fc.oneof(
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(key, tie('value'), { noNullPrototype: true }),
  ),
}))

/** The container that `turns` lead to, as far as they lead to one. */
function follow(root, turns) {
  return turns.reduce((at, turn) => {
    const children = Object.values(at).filter(isContainer)
    return children[turn % children.length] ?? at
  }, root)
}

const LIST_EDITS = [
  (list, item) => list.push(item),
  (list, item) => list.unshift(item),
  (list, item) => list.splice(1, 1, item),
  (list) => list.pop(),
  (list) => list.shift(),
  (list) => list.reverse(),
  (list) => list.sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b))),
  (list) => (list.length = Math.min(list.length, 1)),
  (list) => list.push({ wrapped: list.shift() ?? 0 }),
]
const OBJECT_EDITS = [
  (object, item, name) => (object[name] = item),
  (object, _item, name) => delete object[name],
  (object, item) => Object.assign(object, { b: item }),
  (object) => ([object.a, object.b] = [object.b ?? 0, object.a ?? 0]),
  (object) => (object.a = Array.isArray(object.a) ? object.a.filter(Boolean) : { ...object.a }),
  (object) => JSON.stringify(object),
]
const edit = fc.record({
  turns: fc.array(fc.nat(3), { maxLength: 3 }),
  kind: fc.nat(),
  item: value,
  name: key,
})

describe('a state recipe', () => {
  it('gives what immer gives, and leaves the old state as it was', () => {
    fc.assert(
      fc.property(container, fc.array(edit, { maxLength: 6 }), (state, edits) => {
        const recipe = (draft) => {
          for (const { turns, kind, item, name } of edits) {
            const at = follow(draft, turns)
            const kinds = Array.isArray(at) ? LIST_EDITS : OBJECT_EDITS
            kinds[kind % kinds.length](at, structuredClone(item), name)
          }
        }
        const expected = immer.produce(structuredClone(state), recipe)
        // A draft that was left in the result could not be cloned.
        expect(structuredClone(edited(freeze(state, true), recipe))).toEqual(expected)
      }),
      { seed, numRuns: 1500 * Number(process.env.SCALE ?? 1) },
    )
  })

  it('keeps the identity of items that it only read or moved', () => {
    const state = { rows: [{ n: 3 }, { n: 1 }, { n: 2 }], other: {} }
    const next = edited(state, (draft) => void draft.rows.sort((a, b) => a.n - b.n))
    expect(next.rows.map((row) => state.rows.indexOf(row))).toEqual([1, 2, 0])
    expect(next.other).toBe(state.other)
    expect(edited(state, (draft) => void JSON.stringify(draft))).toBe(state)
  })

  it('finds an item that it added, and one that it read', () => {
    const item = { n: 2 }
    const next = edited({ rows: [{ n: 1 }] }, (draft) => {
      draft.rows.push(item)
      draft.found = [draft.rows.indexOf(draft.rows[0]), draft.rows.indexOf(item)]
    })
    expect(next.found).toEqual([0, 1])
  })

  it('may return a new value that holds parts of the draft', () => {
    const state = { rows: [{ n: 1 }] }
    expect(edited(state, (draft) => ({ ...draft, title: 'New' })).rows).toBe(state.rows)
  })

  it('cannot change the state through a draft that it kept', () => {
    let kept
    const next = edited({ row: { n: 1 } }, (draft) => void ((kept = draft.row).n = 2))
    expect(() => (kept.n = 3)).toThrow(TypeError)
    expect(next).toEqual({ row: { n: 2 } })
  })

  it('does not take an assignment that changes nothing for a new state', () => {
    const selected = { id: 1 }
    const state = { selected, title: 'Kept' }
    expect(edited(state, (draft) => (draft.selected = selected))).toBe(state)
  })

  it.each([
    [
      [2, 1],
      [1, 2],
    ],
    [
      [0, 0, 5],
      [5, 1, 2],
    ],
    [
      [0, 1, 5],
      [5, 2],
    ],
  ])('does not take what splice(%j) returns for a new list', (args, expected) => {
    expect(edited([1, 2], (draft) => draft.splice(...args))).toEqual(expected)
  })

  it.each([
    ['makes a Set', { rows: [{}] }, (draft) => void (draft.seen = new Set(draft.rows))],
    ['changes a Map', { byId: new Map() }, (draft) => void draft.byId.set('a', 1)],
  ])('is refused if it %s', (_, state, recipe) => {
    expect(() => edited(state, recipe)).toThrow('State is JSON')
    expect(state.byId?.size ?? 0).toBe(0)
  })

  it('edits a member named __proto__ as data', () => {
    const next = edited(JSON.parse('{"__proto__":{"n":1}}'), (draft) => draft.__proto__.n++)
    expect(JSON.stringify(next)).toBe('{"__proto__":{"n":2}}')
    expect({}.n).toBeUndefined()
  })
})
