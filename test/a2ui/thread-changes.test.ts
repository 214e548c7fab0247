import fc from 'fast-check'
import { surfaceStoreOf, withSurfaces } from 'runwire/a2ui/thread'
import { expect, it } from 'vitest'
import { surface, text, write } from './helpers.ts'

const on = (surfaceId, messages) =>
  messages.map(({ version, ...body }) => {
    const [[kind, fields]] = Object.entries(body)
    return { version, [kind]: { ...fields, surfaceId } }
  })
const drawn = (surfaceId, data) => on(surfaceId, surface([text('root', { path: '/n' })], data))
const activity = (id, messages) => ({
  id,
  role: 'activity',
  activityType: 'a2ui-surface',
  content: { a2ui_operations: messages },
})

/** The part of a thread that surfaces use, with a way to publish any snapshot. */
function follow(messages, status = 'ready') {
  let snapshot = { messages, status }
  let listener
  const thread = {
    getSnapshot: () => snapshot,
    subscribe: (given) => ((listener = given), () => {}),
    addContext: () => () => {},
  }
  withSurfaces({ onError() {} })(thread)
  const publish = (next, now = 'streaming') => {
    snapshot = { messages: next, status: now }
    listener()
  }
  return { store: surfaceStoreOf(thread), publish }
}

it('ends with the same surfaces from any series of snapshots as from the last one', () => {
  const id = fc.constantFrom('a', 'b')
  const part = fc.oneof(
    fc.tuple(id, fc.nat(3)).map(([surfaceId, n]) => drawn(surfaceId, { n })),
    fc.tuple(id, fc.nat(3)).map(([surfaceId, n]) => on(surfaceId, [write('/', { n })])),
    fc.constant([{ version: 'v0.9', deleteSurface: { surfaceId: 'b' } }]),
  )
  const change = fc.tuple(fc.nat(2), fc.array(part, { maxLength: 2 }), fc.boolean())
  const state = (store) => ['a', 'b'].map((each) => store.getData(each))
  fc.assert(
    fc.property(fc.array(change, { maxLength: 12 }), (changes) => {
      let messages = [activity('first', [...drawn('a', { n: 9 }), ...drawn('b', { n: 9 })])]
      const { store, publish } = follow(messages)
      for (const [place, parts, rests] of changes) {
        const at = Math.min(place + 1, messages.length)
        messages = messages.toSpliced(at, 1, activity(`m${at}`, parts.flat()))
        publish(messages, rests ? 'ready' : 'streaming')
        expect(state(store)).toEqual(state(follow(messages).store))
      }
    }),
    { seed: 5, numRuns: 300 },
  )
})

it('does not read the other surfaces for a snapshot', () => {
  let reads = 0
  const watched = drawn('old', { n: 0 }).map(
    (message) => new Proxy(message, { get: (target, key) => (reads++, target[key]) }),
  )
  const history = [activity('old', watched)]
  const { store, publish } = follow(history)
  expect(reads).toBeGreaterThan(0)
  reads = 0
  for (const n of [1, 2, 3]) publish([...history, activity('new', drawn('new', { n }))])
  expect([reads, store.getData('old'), store.getData('new')]).toEqual([0, { n: 0 }, { n: 3 }])
})
