import fc from 'fast-check'
import { afterEach, expect, it, vi } from 'vitest'
import { column, recordingStore, surface, text, write } from './helpers.ts'

const list = (id, componentId, path) => ({ id, component: 'List', children: { componentId, path } })
const nested = [
  list('root', 'row', '/rows'),
  column('row', ['name', 'tags']),
  text('name', { path: 'name' }),
  list('tags', 'tag', 'tags'),
  text('tag', { path: 'name' }),
]

const outline = (node) => ({
  id: node.id,
  scope: node.scope,
  failure: node.failure,
  children: (node.slots ?? []).flat().map(outline),
})
const treeOf = (store) => outline(store.getSurface('s').tree.root)

afterEach(() => vi.useRealTimers())

it('builds the same tree from single items, however they come and go, as from the whole data', () => {
  const index = fc.nat(3)
  const change = fc.oneof(
    fc.tuple(
      index.map((row) => `/rows/${row}`),
      fc.constantFrom({ name: 'a' }, { tags: [{}, {}] }, undefined),
    ),
    fc.tuple(
      fc.tuple(index, index).map(([row, tag]) => `/rows/${row}/tags/${tag}`),
      fc.constantFrom({}, undefined),
    ),
    fc.tuple(
      index.map((row) => `/rows/${row}/name`),
      fc.constantFrom('b', undefined),
    ),
    fc.tuple(fc.constant('/rows'), fc.constantFrom([], [{}], {}, undefined)),
  )
  fc.assert(
    fc.property(fc.array(fc.array(change, { maxLength: 4 }), { maxLength: 10 }), (batches) => {
      const { store } = recordingStore()
      store.apply(surface(nested, { rows: [] }))
      for (const batch of batches) {
        store.apply(batch.map(([path, value]) => write(path, value)))
        const fresh = recordingStore().store
        fresh.apply(surface(nested, store.getData('s')))
        expect(treeOf(store)).toEqual(treeOf(fresh))
      }
    }),
    { seed: 11, numRuns: 500 },
  )
})

it('holds a list that grows item by item to maxNodes, and draws it again once it fits', () => {
  const { store, errors } = recordingStore({ maxNodes: 10 })
  store.apply(surface(nested, { rows: [] }))
  for (const row of [0, 1, 2]) store.apply(write(`/rows/${row}`, {}))
  expect([treeOf(store).children.length, errors]).toEqual([3, []])
  store.apply([write('/rows/3', {}), write('/rows/0', undefined)])
  expect([treeOf(store).children.length, errors]).toEqual([3, []])
  store.apply(write('/rows/0', {}))
  expect([treeOf(store).children, errors.map(({ code }) => code)]).toEqual([[], ['LIMIT_EXCEEDED']])

  store.apply(write('/rows', [{}, {}, {}]))
  expect(treeOf(store).children).toHaveLength(3)
  store.apply(write('/rows/3', {}))
  expect(treeOf(store)).toMatchObject({ children: [], failure: expect.stringContaining('over 10 nodes') })
})

it('draws a burst of messages together, and an entry at once', () => {
  vi.useFakeTimers()
  const { store } = recordingStore()
  store.apply(surface([text('root', { path: '/n' })], { n: '0' }))
  const { root } = store.getSurface('s')
  const drawn = []
  const draw = () => drawn.push(root.read(() => null).values.props.text)
  root.subscribe(draw)
  draw()

  for (const n of '123') store.apply(write('/n', n))
  expect([drawn, store.getData('s', '/n')]).toEqual([['0', '1'], '3'])
  vi.advanceTimersToNextTimer()
  store.apply(write('/n', '4'))
  expect(drawn).toEqual(['0', '1', '3'])
  store.setData('s', '/n', 'typed')
  expect(drawn).toEqual(['0', '1', '3', 'typed'])
  vi.runAllTimers()
  store.apply(write('/n', '5'))
  expect(drawn).toEqual(['0', '1', '3', 'typed', '5'])
})
