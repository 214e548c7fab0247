import { EventSchema } from '@ag-ui/core/schemas'
import fc from 'fast-check'
import { defineTool } from 'runwire'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { following, misfield, validRun } from './generators.ts'
import { afterBytes, afterRun, expectSendable, setUp, toSse } from './support.ts'

const seed = Number(process.env.SEED ?? 20270104)
const scale = Number(process.env.SCALE ?? 1)
const holds = (numRuns, ...parts) => fc.assert(fc.asyncProperty(...parts), { seed, numRuns: numRuns * scale })
const essence = ({ status, messages, state, toolCalls, diagnostics }) => ({
  status,
  messages,
  state,
  toolCalls,
  diagnostics,
})

it('any split of the bytes, and either mode, gives the same snapshot', () =>
  holds(
    150,
    validRun,
    fc.array(fc.nat(4000)),
    fc.constantFrom('\n', '\r\n', '\r'),
    async (events, offsets, newline) => {
      const bytes = Buffer.from(toSse(events).replaceAll('\n', newline))
      const cuts = [0, ...offsets.map((offset) => offset % bytes.length).sort((a, b) => a - b)]
      const split = await afterBytes(cuts.map((from, index) => bytes.subarray(from, cuts[index + 1])))
      expect([split.status, split.diagnostics]).toEqual(['ready', []])
      expect(essence(split)).toEqual(essence(await afterBytes(toSse(events), { strict: true })))
    },
  ))

const official = z.toJSONSchema(EventSchema, { unrepresentable: 'any', io: 'input' })

/** What strict mode says of an event's shape, leaving its place in the stream aside. */
async function judge(event) {
  const { diagnostics } = await afterRun([event], { strict: true })
  const has = (...codes) => diagnostics.some(({ code }) => codes.includes(code))
  if (has('invalid-field', 'missing-field', 'bad-frame')) return 'malformed'
  if (has('unknown-value', 'unknown-event', 'retired-shape')) return 'tolerated'
  return has('unknown-field') ? 'stripped' : 'clean'
}

it('knows all 31 events', () => expect(official.oneOf).toHaveLength(31))

it.each(official.oneOf.map((schema) => [schema.properties.type.const, schema]))(
  'enforcement of %s agrees with @ag-ui/core/schemas',
  (_, schema) =>
    holds(60, following(schema), misfield, async (valid, spoil) => {
      expect([EventSchema.safeParse(valid).success, await judge(valid)]).toEqual([true, 'clean'])
      const { event, path, value } = spoil(valid)
      // The spec has a client strip an unknown union member and read some nulls as absent, where zod refuses both.
      const mayBeTolerated =
        value === null || (typeof value === 'string' && /^(type|role|subtype|op|status)$/.test(path.at(-1)))
      const accepted = EventSchema.safeParse(event).success
      const allowed = [
        ...(accepted ? ['clean', 'stripped'] : ['malformed']),
        ...(mayBeTolerated ? ['tolerated'] : []),
      ]
      expect(allowed).toContain(await judge(event))
    }),
)

const slips = fc.oneof(
  fc.constant((events, at) => events.toSpliced(at, 1)),
  fc.constant((events, at) => events.toSpliced(at, 0, events[at])),
  fc.nat().map((to) => (events, at) => events.toSpliced(at, 1).toSpliced(to % events.length, 0, events[at])),
  misfield.map((spoil) => (events, at) => events.with(at, spoil(events[at]).event)),
)

it('a run with one slip never throws, hangs, doubles an id or loses text, and is reported if it breaks a rule', () =>
  holds(1500, validRun, slips, fc.nat(), async (valid, slip, pick) => {
    const events = slip(valid, pick % valid.length)
    const ran = []
    const tools = [
      defineTool({ name: 'frontend', description: '', execute: (_, { toolCallId }) => ran.push(toolCallId) }),
    ]
    const { thread, now, requests } = setUp([events], { tools })
    let delivered = 0
    thread.inspect(({ type }) => type === 'frame' && requests.length === 1 && delivered++)
    await thread.sendMessage('Hi')
    const { messages, diagnostics, error } = now()

    expect(error?.cause).toBeUndefined()
    expect(new Set(messages.map(({ id }) => id)).size).toBe(messages.length)
    expect(new Set(ran).size).toBe(ran.length)
    const shown = messages
      .map(({ content }) => content)
      .filter((content) => typeof content === 'string')
      .join('')
    const words = events
      .slice(0, error?.code === 'protocol' ? delivered - 1 : undefined)
      .filter(({ type, delta }) => /MESSAGE_(CONTENT|CHUNK)$/.test(type) && /^<.*>$/.test(delta))
      .map(({ delta }) => delta)
    for (const word of words)
      expect(shown.split(word).length - 1).toBe(words.filter((other) => other === word).length)

    const strict = await afterRun(events, { strict: true })
    expect(strict.error?.cause).toBeUndefined()
    if (strict.error) expect(diagnostics.length > 0 || error !== undefined).toBe(true)
    await thread.sendMessage('Go on')
    expectSendable(requests.at(-1))
  }))
