import { readFileSync, readdirSync } from 'node:fs'
import { createThread, httpTransport } from 'runwire'
import { expect, it } from 'vitest'
import { conformancePath, describeConformance } from '../support/conformance.ts'
import { afterRun, codes, run, sseResponse, toSse } from './support.ts'

const read = (...path) => JSON.parse(readFileSync(conformancePath(...path), 'utf8'))

const DOWNGRADES = /^era-(0-0-39|0-0-57|pinned-peer)/

/** The two fixtures that pin behaviour which the spec forbids, as the data's README inverts them. */
const INVERTED = {
  'truncated-run-reported-as-completed': ({ messages }) => ({ outcome: 'failed', messages }),
  'unknown-enum-value-role-fatal': () => ({
    outcome: 'completed',
    messages: [{ role: 'assistant' }],
    warnings: ['/role'],
  }),
}

/** Our rule for each rejected fixture, in place of the official client's wording. */
const RULES = {
  'chunk-conflicting-role-fatal': 'chunk-conflict',
  'chunk-conflicting-tool-name-fatal': 'chunk-conflict',
  'content-without-start-fatal': 'not-open',
  'custom-closes-chunk-stream-fatal': 'chunk-without-id',
  'event-after-run-finished-fatal': 'run-ended',
  'first-chunk-missing-id-fatal': 'chunk-without-id',
  'first-event-not-run-started-fatal': 'run-not-started',
  'first-tool-chunk-missing-name-fatal': 'chunk-without-id',
  'malformed-known-field-fatal': 'invalid-field',
  'nested-run-started-fatal': 'duplicate-run-started',
  'open-message-at-run-finished-fatal': 'open-at-finish',
  'reasoning-discipline-verified': 'not-open',
  'reasoning-message-wrong-role-fatal': 'invalid-field',
  'run-finished-with-active-subagent-fatal': 'open-at-finish',
  'step-finished-without-start-fatal': 'not-open',
  'subagent-attribution-mismatch-fatal': 'wrong-owner',
  'subagent-finished-unstarted-fatal': 'not-open',
  'subagent-started-missing-name-fatal': 'missing-field',
  'truncated-run-reported-as-completed': 'truncated',
  'unknown-outcome-array-fatal': 'invalid-field',
}
const OUR_WORDING = { 'Failed to apply state patch': 'patch-failed', 'cannot interpret': 'unreadable' }

async function play({ input = {}, stream }, strict) {
  const seen = { events: [], errors: [], request: undefined }
  const fetch = async (_, { body }) => {
    seen.request = JSON.parse(body)
    return sseResponse(toSse(stream))
  }
  const thread = createThread({
    transport: httpTransport({ url: '/agent', fetch }),
    strict,
    initialMessages: input.messages,
    initialState: input.state,
    onEvent: (event) => seen.events.push(event),
    onError: (error) => seen.errors.push(error),
  })
  const before = thread.getSnapshot().diagnostics.length
  await thread.run()
  const snapshot = thread.getSnapshot()
  return { ...seen, snapshot, warnings: snapshot.diagnostics.slice(before).map(({ message }) => message) }
}

function verify(name, expected, { events, errors, request, snapshot, warnings }) {
  const rejection = errors.find(({ code }) => code !== 'agent')
  expect(rejection?.diagnostic?.code ?? rejection?.code).toBe(
    expected.outcome === 'failed' ? RULES[name] : undefined,
  )
  expect(rejection ? 'failed' : 'completed').toBe(expected.outcome)
  const runError = errors.find(({ code }) => code === 'agent')
  expect(Boolean(runError)).toBe(Boolean(expected.runError))
  if (typeof expected.runError === 'string') expect(runError.message).toContain(expected.runError)

  const types = events.map(({ type }) => type)
  if (expected.eventTypes) expect(types).toEqual(expected.eventTypes)
  for (const type of expected.eventTypesAbsent ?? []) expect(types).not.toContain(type)
  for (const [path, value] of Object.entries(expected.eventPaths ?? {}))
    expect(events).toHaveProperty(path, value)
  for (const path of expected.eventAbsentPaths ?? []) expect(events).not.toHaveProperty(path)
  for (const path of expected.requestAbsentPaths ?? []) expect(request).not.toHaveProperty(path)
  for (const warning of expected.warnings ?? [])
    expect(warnings.join('\n')).toContain(OUR_WORDING[warning] ?? warning)
  if (expected.noWarnings) expect(warnings).toEqual([])
  if ('messageCount' in expected) expect(snapshot.messages).toHaveLength(expected.messageCount)
  const actual = { messages: snapshot.messages, state: snapshot.state, request }
  for (const key of Object.keys(actual))
    if (key in expected) expect(actual).toMatchObject({ [key]: expected[key] })
}

describeConformance('AG-UI stream fixtures', () => {
  const fixtures = readdirSync(conformancePath('ag-ui/streams'))
    .map((file) => read('ag-ui/streams', file))
    .filter(({ name }) => !DOWNGRADES.test(name))

  it('are all here', () => expect(fixtures).toHaveLength(69))

  for (const fixture of fixtures) {
    const { name } = fixture
    const given = { ...fixture.expect, ...fixture.expectOverrides?.typescript }
    const expected = INVERTED[name]?.(given) ?? given
    it(`${name}, strict`, async () => verify(name, expected, await play(fixture, true)))
    it(`${name}, by default`, async () => {
      const played = await play(fixture, false)
      if (expected.outcome === 'completed' || RULES[name] === 'truncated') verify(name, expected, played)
      else expect(codes(played.snapshot)).toContain(RULES[name])
    })
  }
})

describeConformance('JSON Patch cases as state deltas', () => {
  const cases = ['tests.json', 'spec_tests.json']
    .flatMap((file) => read('json-patch', file))
    .filter((item) => !item.disabled)

  it.each(cases.map((item, index) => [index, item.comment ?? item.error ?? '', item]))(
    '%i %s',
    async (_, __, item) => {
      const before = structuredClone(item.doc)
      const events = run(
        { type: 'STATE_SNAPSHOT', snapshot: item.doc },
        { type: 'STATE_DELTA', delta: item.patch },
      )
      const { state, diagnostics } = await afterRun(events, { strict: true })
      expect(state).toEqual('error' in item ? before : (item.expected ?? before))
      expect(diagnostics.length > 0).toBe('error' in item)
      expect(item.doc).toEqual(before)
    },
  )
})
