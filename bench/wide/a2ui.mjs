import { createSurfaceStore, validate } from 'runwire/a2ui'
import { surfaceStoreOf, withSurfaces } from 'runwire/a2ui/thread'
import { createStreamParser } from 'runwire/a2ui/toolkit'
import { createRandom, times } from '../generate.mjs'
import { surfaceUpdates } from '../workloads.mjs'
import { recorded, same, streamed } from './support.mjs'

const message = (kind, fields, surfaceId = 'list') => ({ version: 'v0.9', [kind]: { surfaceId, ...fields } })
const [creation, template] = surfaceUpdates(1).events
const rowsOf = (size, seed) => surfaceUpdates(size, seed).events[2].updateDataModel.value.rows
const listOf = (rows, surfaceId = 'list') => [
  message('createSurface', { catalogId: creation.createSurface.catalogId }, surfaceId),
  message('updateComponents', { components: template.updateComponents.components }, surfaceId),
  message('updateDataModel', { path: '/', value: { rows } }, surfaceId),
]

/** A column of `size` texts, each a component of its own. */
function columnOf(size, seed) {
  const random = createRandom(seed)
  const texts = times(size, (index) => ({ id: `text-${index}`, component: 'Text', text: random.words(4) }))
  return [{ id: 'root', component: 'Column', children: texts.map(({ id }) => id) }, ...texts]
}

/** How many component instances of the surface have their definition. */
const countBelow = ({ component, slots = [] }) =>
  slots.flat().reduce((sum, child) => sum + countBelow(child), component ? 1 : 0)
const countDrawn = (store) => countBelow(store.getSurface('list').tree.root)

/** Messages applied to a store: one a call if paced, else all in one. */
const applied = (size, make) => ({
  size,
  prepare(size, seed, { paced }) {
    const { messages, holds } = make(size, seed)
    return {
      setUp() {
        const errors = []
        const store = createSurfaceStore({ onError: (error) => errors.push(error) })
        return {
          run: () => (paced ? messages.forEach((each) => store.apply(each)) : store.apply(messages)),
          check: () => errors.length === 0 && holds(store),
        }
      },
    }
  },
})

function cellUpdates(size, seed) {
  const { events, expected } = surfaceUpdates(size, seed)
  return { messages: events, holds: (store) => same(store.getData('list'), expected.state) }
}

function appendedRows(size, seed) {
  const rows = rowsOf(size, seed)
  return {
    messages: [
      ...listOf([]),
      ...rows.map((value, at) => message('updateDataModel', { path: `/rows/${at}`, value })),
    ],
    holds: (store) => same(store.getData('list'), { rows }) && countDrawn(store) === 1 + size * 4,
  }
}

const separateComponents = (size, seed) => ({
  messages: [
    creation,
    ...columnOf(size, seed).map((each) => message('updateComponents', { components: [each] })),
  ],
  holds: (store) => countDrawn(store) === 1 + size,
})

const snapshot = (run, messageId, messages) =>
  run.emit('ACTIVITY_SNAPSHOT', {
    messageId,
    activityType: 'a2ui-surface',
    content: { a2ui_operations: messages },
  })

/** A list that is sent whole again each time it gains five rows. */
const cumulativeSnapshots = recorded((run, random, size) => {
  const rows = rowsOf(size, random.int(1e6))
  for (let count = 5; count <= size; count += 5) snapshot(run, 'surface', listOf(rows.slice(0, count)))
  return { last: { surfaceId: 'list', rows } }
})

/** A reply in a thread whose history holds `size` surfaces, each as a tool's result and again as its activity. */
const manySurfaces = recorded((run, random, size) => {
  const rows = rowsOf(3, random.int(1e6))
  const messages = times(size, (index) => {
    const toolCallId = `call-${index}`
    const content = { a2ui_operations: listOf(rows, `list-${index}`) }
    const call = { id: toolCallId, type: 'function', function: { name: 'render_a2ui', arguments: '{}' } }
    return [
      { id: `history-${index}`, role: 'assistant', toolCalls: [call] },
      { id: `history-result-${index}`, role: 'tool', toolCallId, content: JSON.stringify(content) },
      { id: `history-${toolCallId}`, role: 'activity', activityType: 'a2ui-surface', content },
    ]
  }).flat()
  const growing = rowsOf(20, random.int(1e6))
  for (let count = 1; count <= 20; count++) snapshot(run, 'surface', listOf(growing.slice(0, count)))
  return { messages, last: { surfaceId: 'list', rows: growing } }
})

function watch(thread, { last: { surfaceId, rows } }) {
  withSurfaces({ onError: console.error })(thread)
  return () => same(surfaceStoreOf(thread).getData(surfaceId), { rows })
}

const validating = {
  size: 500,
  paces: false,
  prepare(size, seed) {
    const { messages } = oneColumn(size, seed)
    let errors
    return { setUp: () => ({ run: () => (errors = validate(messages)), check: () => errors.length === 0 }) }
  },
}

/** A model's reply through the stream parser into a store: 12 characters a push if paced, else all in one. */
const parsed = (size, make) => ({
  size,
  prepare(size, seed, { paced }) {
    const { messages, holds } = make(size, seed)
    const text = `Here it is.<a2ui-json>${JSON.stringify(messages)}</a2ui-json>`
    const pieces = paced ? text.match(/.{1,12}/gs) : [text]
    return {
      setUp() {
        const store = createSurfaceStore({ onError: console.error })
        const parser = createStreamParser()
        const draw = (parts) => parts.forEach(({ a2ui }) => a2ui && store.apply(a2ui))
        return {
          run() {
            for (const piece of pieces) draw(parser.push(piece))
            draw(parser.end())
          },
          check: () => holds(store),
        }
      },
    }
  },
})

const oneColumn = (size, seed) => ({
  messages: [creation, message('updateComponents', { components: columnOf(size, seed) })],
  holds: (store) => countDrawn(store) === 1 + size,
})

const oneList = (rows) => ({
  messages: listOf(rows),
  holds: (store) => same(store.getData('list'), { rows }),
})

export const a2uiCases = {
  'A2UI: a list of N rows, and 500 updates': applied(1000, cellUpdates),
  'A2UI: N rows, one a message': applied(1000, appendedRows),
  'A2UI: N components, one a message': applied(1000, separateComponents),
  'A2UI: cumulative snapshots up to N rows': streamed(100, cumulativeSnapshots, {
    perFrame: 1,
    cumulative: true,
    watch,
  }),
  'A2UI: 20 snapshots after N surfaces': streamed(50, manySurfaces, { perFrame: 1, watch }),
  'A2UI stream parser: N components': parsed(1000, oneColumn),
  'A2UI stream parser: N rows of data': parsed(1000, (size, seed) => oneList(rowsOf(size, seed))),
  'A2UI stream parser: one value of N words': parsed(10_000, (size, seed) =>
    oneList([{ title: createRandom(seed).words(size) }]),
  ),
  'A2UI: validating N components': validating,
}
