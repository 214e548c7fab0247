import fc from 'fast-check'
import { call, finished, reasoning, result, started, text } from './support.ts'

/** Words that are unique in a run, so that a test can tell which of them survived and how often. */
const word = (item, index) => `<${item}.${index}東>`

const tagged = (events, subagentRunId) => events.map((event) => ({ ...event, subagentRunId }))

const ITEMS = [
  (id) => text(id, word(id, 0), word(id, 1)),
  (id) => reasoning(id, word(id, 0)),
  (id) => [...call(id, 'search', ['{"q":', `"${id}"}`]), result(id, 'found')],
  (id) => call(id, 'frontend', ['{"whole":', 'true}'], `parent-${id}`),
  (id) => ['STEP_STARTED', 'STEP_FINISHED'].map((type) => ({ type, stepName: id })),
  (id) => ['REASONING_START', 'REASONING_END'].map((type) => ({ type, messageId: id })),
  (id) => [{ type: 'STATE_DELTA', delta: [{ op: 'add', path: `/${id}`, value: [1] }] }],
  (id) => [
    { type: 'ACTIVITY_SNAPSHOT', messageId: id, activityType: 'plan', content: { n: 0 } },
    {
      type: 'ACTIVITY_DELTA',
      messageId: id,
      activityType: 'plan',
      patch: [{ op: 'replace', path: '/n', value: 1 }],
    },
  ],
  (id) =>
    tagged(
      [{ type: 'SUBAGENT_STARTED', name: id }, ...text(id, word(id, 0)), { type: 'SUBAGENT_FINISHED' }],
      id,
    ),
  (id) =>
    tagged(
      [0, 1].map((at) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId: id, delta: word(id, at) })),
      `lane-${id}`,
    ),
  (id) => [{ type: 'CUSTOM', name: 'acme.note', value: id }],
]

/** A valid run whose items interleave at random. */
export const validRun = fc
  .tuple(
    fc.array(fc.nat(ITEMS.length - 1), { minLength: 1, maxLength: 6 }),
    fc.array(fc.nat(), { minLength: 30, maxLength: 30 }),
  )
  .map(([kinds, picks]) => {
    let queues = kinds.map((kind, index) => ITEMS[kind](`i${index}`))
    const events = []
    while (queues.length > 0) {
      events.push(queues[picks[events.length % picks.length] % queues.length].shift())
      queues = queues.filter((queue) => queue.length > 0)
    }
    return [started(), ...events, finished()]
  })

const LEAVES = ['', 'text', '/a/b', 'assistant', 'success', 0, 7, -1, 1.5, true, null, {}, [], { a: [1] }]

/** Values that follow a JSON Schema, for the subset that zod gives for AG-UI's events. */
export function following(schema) {
  if ('const' in schema) return fc.constant(schema.const)
  if (schema.enum) return fc.constantFrom(...schema.enum)
  if (schema.oneOf ?? schema.anyOf) return fc.oneof(...(schema.oneOf ?? schema.anyOf).map(following))
  if (schema.properties) {
    const fields = Object.entries(schema.properties).map(([key, field]) => [key, following(field)])
    return fc.record(Object.fromEntries(fields), {
      requiredKeys: schema.required ?? [],
      noNullPrototype: true,
    })
  }
  if (schema.type === 'array')
    return fc.array(following(schema.items), { minLength: schema.minItems ?? 0, maxLength: 2 })
  if (schema.type === 'string') return fc.constantFrom(...(schema.pattern ? ['', '/a~0'] : ['', 'a']))
  if (schema.type === 'integer') return fc.nat(9)
  if (schema.type === 'boolean') return fc.boolean()
  return fc.constant({ open: [null] })
}

const pathsIn = (value) =>
  typeof value === 'object' && value
    ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((rest) => [key, ...rest])])
    : []

/** Removes one field of an event, at any depth, or gives it another value. */
export const misfield = fc
  .tuple(fc.nat(), fc.constantFrom(undefined, ...LEAVES))
  .map(([pick, value]) => (event) => {
    const copy = structuredClone(event)
    const paths = pathsIn(copy)
    const path = paths[pick % paths.length]
    const parent = path.slice(0, -1).reduce((inner, key) => inner[key], copy)
    parent[path.at(-1)] = value
    return { event: JSON.parse(JSON.stringify(copy)), path, value }
  })
