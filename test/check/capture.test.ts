import { readFileSync, readdirSync } from 'node:fs'
import { createThread, httpTransport } from 'runwire'
import { activity, checkCapture, createRecorder, patchState, scriptedTransport } from 'runwire/testing'
import { describe, expect, it } from 'vitest'
import { conformancePath, describeConformance } from '../support/conformance.ts'
import { afterRun, finished, run, sseResponse, started, text, toSse } from '../thread/support.ts'

const brief = (findings) => findings.map(({ eventNumber, code }) => [eventNumber, code])

describe('checkCapture', () => {
  it('lists every slip, past those that would fail a run', () => {
    const { ok, slips } = checkCapture(
      toSse([
        started(),
        { type: 'TEXT_MESSAGE_CONTENT', messageId: 'a', delta: 'Hi' },
        { type: 'TEXT_MESSAGE_CONTENT', messageId: 'a', delta: {} },
        { type: 'TOOL_CALL_START', toolCallId: 'c' },
        { type: 'CUSTOM', name: 'deep', value: JSON.parse('['.repeat(300) + ']'.repeat(300)) },
        { type: 'STEP_STARTED', stepName: 's', extra: 1 },
        finished(),
        finished(),
      ]),
    )
    expect(ok).toBe(false)
    expect(brief(slips)).toEqual([
      [2, 'not-open'],
      [3, 'invalid-field'],
      [4, 'missing-field'],
      [5, 'limit'],
      [6, 'unknown-field'],
      [7, 'open-at-finish'],
      [7, 'open-at-finish'],
      [8, 'run-ended'],
    ])
    expect(slips[4].message).toContain(': /extra ')
    for (const { fix, message } of slips) expect(message).toContain(fix)
  })

  it("takes an agent's error for no slip", () => {
    const report = checkCapture(toSse([started(), { type: 'RUN_ERROR', message: 'No key' }]))
    expect(report).toEqual({
      ok: true,
      slips: [],
      notes: [],
      runs: [{ events: 2, outcome: 'error', error: 'No key' }],
    })
  })

  it('reports a cut last line, and the run that it leaves unfinished', () => {
    const { slips, notes } = checkCapture(toSse(run(text('a', 'Hi'))).slice(0, -20))
    expect(brief(slips)).toEqual([[4, 'truncated']])
    expect(notes).toMatchObject([{ code: 'cut-capture', message: expect.stringContaining('Line 9') }])
  })

  it('reports events that lack blank lines between them, and a cut among those', () => {
    const capture = toSse(run()).replaceAll('\n\n', '\n')
    expect(checkCapture(capture)).toMatchObject({ slips: [{ code: 'bad-frame' }], notes: [] })
    expect(checkCapture(capture.slice(0, -9)).notes).toMatchObject([{ code: 'cut-capture' }])
  })

  it('reports the content type in the output of curl -i', () => {
    const capture = `HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nSet-Cookie: hunter2\r\n\r\n${toSse(run())}`
    const report = checkCapture(capture)
    expect(brief(report.slips)).toEqual([[undefined, 'content-type']])
    expect(JSON.stringify(report)).not.toContain('hunter2')
  })

  it('blames a failed patch on the backend only if it knows the state', () => {
    const delta = { type: 'STATE_DELTA', delta: [{ op: 'replace', path: '/a', value: 1 }] }
    const { slips, notes } = checkCapture(toSse(run(delta, { type: 'STATE_SNAPSHOT', snapshot: {} }, delta)))
    expect([brief(notes), brief(slips)]).toEqual([[[2, 'patch-failed']], [[4, 'patch-failed']]])
  })

  it('reads each run of a recording against its request, and the activities before it', async () => {
    const recorder = createRecorder()
    const patch = [{ op: 'replace', path: '/n', value: 2 }]
    const transport = scriptedTransport([
      [patchState(...patch), activity('plan', { n: 1 }, { id: 'p' })],
      [{ type: 'ACTIVITY_DELTA', messageId: 'p', activityType: 'plan', patch }],
      [patchState({ op: 'remove', path: '/missing' })],
    ])
    const thread = createThread({ transport: recorder(transport), initialState: { n: 1 } })
    for (const message of ['A', 'B', 'C']) await thread.sendMessage(message)
    expect(checkCapture(recorder.text()).slips).toMatchObject([
      { run: 3, eventNumber: 2, code: 'patch-failed' },
    ])
  })
})

describeConformance('check on the AG-UI stream fixtures', () => {
  const fixtures = readdirSync(conformancePath('ag-ui/streams')).map((file) =>
    JSON.parse(readFileSync(conformancePath('ag-ui/streams', file), 'utf8')),
  )
  const expected = (fixture) => ({ ...fixture.expect, ...fixture.expectOverrides?.typescript })
  // The data's README inverts the truncated one: it has to be rejected.
  const isRejected = (fixture) =>
    expected(fixture).outcome === 'failed' || fixture.name.startsWith('truncated')
  const rejected = fixtures.filter(isRejected)

  it('has the rejected ones', () => expect(rejected).toHaveLength(21))

  it.each(rejected)('finds what a strict thread does in $name', async ({ stream }) => {
    const { error, diagnostics } = await afterRun(stream, { strict: true })
    const fault = error?.code === 'truncated' ? { code: 'truncated' } : diagnostics.at(-1)
    const { ok, slips } = checkCapture(toSse(stream))
    expect(ok).toBe(false)
    expect(brief(slips)).toContainEqual([fault.eventNumber ?? stream.length, fault.code])
  })

  const quiet = fixtures.filter((fixture) => !isRejected(fixture) && expected(fixture).noWarnings)
  it.each(quiet)('finds nothing in $name', async ({ input = {}, stream }) => {
    const recorder = createRecorder()
    const transport = recorder(httpTransport({ url: '/', fetch: async () => sseResponse(toSse(stream)) }))
    await createThread({ transport, initialMessages: input.messages, initialState: input.state }).run()
    expect(checkCapture(recorder.text()).slips).toEqual([])
  })
})
