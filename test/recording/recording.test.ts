import fc from 'fast-check'
import { createThread, defineTool, httpTransport } from 'runwire'
import { createHandler, memoryRunLog } from 'runwire/server'
import {
  activity,
  callTool,
  createRecorder,
  disconnect,
  fail,
  hold,
  interrupt,
  patchState,
  replayTransport,
  say,
  scriptedTransport,
  setState,
  step,
  subagent,
  think,
} from 'runwire/testing'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { serve } from '../support/serve.ts'
import { codes, contents, finished, replies, run, started, text, toSse } from '../thread/support.ts'

/** A snapshot without its clock readings, and with the ids that the thread made up numbered in order. */
function comparable(snapshot) {
  const ids = new Map()
  const json = JSON.stringify(snapshot, (key, value) => {
    if (key === 'startedAt' || key === 'endedAt') return undefined
    if (value instanceof Error)
      return { ...Object.fromEntries(Object.entries(value)), message: value.message }
    return value instanceof Map ? [...value] : value
  })
  const number = (id) => ids.get(id) ?? ids.set(id, `id-${ids.size}`).get(id)
  return JSON.parse(json.replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, number))
}

async function record(transport, drive = (thread) => thread.sendMessage('Hi'), options = {}) {
  const recorder = createRecorder()
  const thread = createThread({ transport: recorder(transport), ...options })
  await drive(thread)
  await expect.poll(() => recorder.text()).toMatch(/"end":.*\n$/)
  return { recording: recorder.text(), snapshot: thread.getSnapshot() }
}

async function replay(capture, drive = (thread) => thread.sendMessage('Hi'), options = {}) {
  const thread = createThread({ transport: replayTransport(capture), ...options })
  await drive(thread)
  return thread.getSnapshot()
}

const linesOf = (recording) =>
  recording
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

describe('a recorded run replays to an equal snapshot', () => {
  const echo = (input) => [
    { ...started(), input },
    ...text('a', 'Hello'),
    {
      type: 'MESSAGES_SNAPSHOT',
      messages: [...input.messages, { id: 'a', role: 'assistant', content: 'Hello' }],
    },
    finished(),
  ]
  it.each([
    [
      'of every kind of event',
      () =>
        scriptedTransport([
          [
            setState({ items: [] }),
            step('plan', [think('Hmm…'), subagent('scout', 'Found it')]),
            callTool('search', { q: 'tea' }, { result: ['oolong'] }),
            patchState({ op: 'add', path: '/items/-', value: '🍵\u2028\r\n' }),
            activity('progress', { done: 1 }),
            'All done.',
          ],
        ]),
    ],
    ['that the agent failed', () => scriptedTransport([['Half', fail('No credit', 'BILLING')]])],
    ['that was cut', () => scriptedTransport([say(['Hal', disconnect()])])],
    ['with repaired slips', () => replies([...text('a', 'Hi').slice(1), '[DONE]', null, finished()])],
    ['with a fatal slip', () => replies(run({ type: 'TEXT_MESSAGE_CONTENT', messageId: 'a', delta: {} }))],
    ['that restates the message that was sent', () => replies(echo)],
  ])('%s', async (_, transport) => {
    const { recording, snapshot } = await record(transport())
    expect(comparable(await replay(recording))).toEqual(comparable(snapshot))
  })

  it('over a frontend tool, an interrupt and their follow-ups', async () => {
    const options = { tools: [defineTool({ name: 'now', description: 'The time', execute: () => 'noon' })] }
    const drive = async (thread) => {
      await thread.sendMessage('Hi')
      await thread.answer('sure', { status: 'resolved' })
    }
    const transport = scriptedTransport([callTool('now', {}), interrupt({ id: 'sure' }), 'Booked.'])
    const { recording, snapshot } = await record(transport, drive, options)
    expect(contents(snapshot).slice(-2)).toEqual(['noon', 'Booked.'])
    expect(comparable(await replay(recording, drive, options))).toEqual(comparable(snapshot))
    expect(replayTransport(recording).inputs).toEqual(transport.requests)
  })

  it('that a person stopped', async () => {
    const { recording, snapshot } = await record(
      scriptedTransport([say(['Hel', hold()])]),
      async (thread) => {
        void thread.sendMessage('Hi')
        await expect.poll(() => contents(thread.getSnapshot())).toContain('Hel')
        thread.stop()
      },
    )
    const thread = createThread({ transport: replayTransport(recording, { onStop: () => thread.stop() }) })
    await thread.sendMessage('Hi')
    expect(comparable(thread.getSnapshot())).toEqual(comparable(snapshot))
    expect((await replay(recording)).error.message).toBe('The recorded run was stopped here.')
  })
})

describe('a recording', () => {
  it('holds the input, the raw events and their times', async () => {
    const chunk = { type: 'TEXT_MESSAGE_CHUNK', messageId: 'a', delta: 'Hi', extra: 1 }
    const transport = replies(run(chunk))
    const at = expect.any(Number)
    expect(linesOf((await record(transport)).recording)).toEqual([
      { recording: 1, startedAt: expect.any(String), input: transport.requests[0] },
      ...run(chunk).map((event) => ({ at, event })),
      { at, end: 'closed' },
    ])
  })

  it('holds no header, even one that an error quotes, and no run token', async () => {
    const handler = createHandler((run) => run.say('Hello'), { runLog: memoryRunLog() })
    let token
    const server = await serve(async (request) => {
      if (request.url.endsWith('/no')) return new Response(request.headers.get('x-key'), { status: 401 })
      const response = await handler(request)
      token = response.headers.get('runwire-run')
      return response
    })
    onTestFinished(server.close)
    const through = (path, key) =>
      record(httpTransport({ url: server.url + path, headers: { 'x-key': key } }))
    const all = [
      await through('/', 'hunter2'),
      await through('/no', 'hunter2'),
      await through('/', 'hunter2\nx'),
    ]
    for (const { recording } of all) expect(recording).not.toMatch(/hunter2|x-key/)
    expect(all[0].recording).not.toContain(token)
    expect((await replay(all[1].recording)).error).toMatchObject({ code: 'http', status: 401 })
  })

  it('keeps the runs of two threads apart', async () => {
    const recorder = createRecorder()
    const send = (reply) =>
      createThread({ transport: recorder(scriptedTransport([reply], { delayMs: 1 })) }).sendMessage('Hi')
    await Promise.all([send('one by one'), send('two by two')])
    const twice = async (thread) => [await thread.sendMessage('A'), await thread.sendMessage('B')]
    expect(contents(await replay(recorder.text(), twice))).toEqual(['A', 'one by one', 'B', 'two by two'])
    recorder.clear()
    expect(recorder.text()).toBe('')
  })

  it('does not fail a run on a value that is not JSON', async () => {
    const { snapshot, recording } = await record(replies(run({ type: 'CUSTOM', name: 'n', value: 1n })))
    expect(snapshot.status).toBe('ready')
    expect(linesOf(recording)[2].event).toBe('(not JSON)')
  })
})

const EVENTS = run(text('a', 'Grüß ', 'dich 👋'))
const SSE = toSse(EVENTS)
const RECORDING = [{ recording: 1 }, ...EVENTS.map((event, index) => ({ at: index * 1000, event }))]
  .map((line) => `${JSON.stringify(line)}\n`)
  .join('')

describe('replay', () => {
  it('keeps the recorded pace when asked, until it is stopped', async () => {
    vi.useFakeTimers()
    onTestFinished(() => void vi.useRealTimers())
    const thread = createThread({ transport: replayTransport(RECORDING, { paced: true }) })
    const done = thread.run()
    await vi.advanceTimersByTimeAsync(2500)
    expect(contents(thread.getSnapshot())).toEqual(['Grüß '])
    await vi.advanceTimersByTimeAsync(1000)
    expect(contents(thread.getSnapshot())).toEqual(['Grüß dich 👋'])
    thread.stop()
    expect((await done).outcome.type).toBe('cancelled')
    expect(vi.getTimerCount()).toBe(0)
  })

  it('fails a run past the end, and says why', async () => {
    const { error } = await replay(SSE, async (thread) => [await thread.run(), await thread.run()])
    expect(error.message).toContain('Run 2 is not in the recording, which has 1.')
  })

  it('reads the output of curl -i and -v', async () => {
    const head = 'HTTP/1.1 100 Continue\r\n\r\nHTTP/2 200 \r\ncontent-type: text/event-stream\r\n\r\n'
    for (const before of [head, '*   Trying 127.0.0.1:80...\n> POST / HTTP/1.1\n< HTTP/1.1 200 OK\n<\n']) {
      const snapshot = await replay(before + SSE)
      expect([contents(snapshot), codes(snapshot)]).toEqual([['Hi', 'Grüß dich 👋'], []])
    }
  })

  describe.each([
    ['a recording', RECORDING],
    ['an SSE capture', SSE],
  ])('of %s', (_, clean) => {
    it.each([
      ['as it is', clean],
      ['with CRLF', clean.replaceAll('\n', '\r\n')],
      ['with CR', clean.replaceAll('\n', '\r')],
      ['with a byte-order mark', `\uFEFF${clean}`],
      ['with blank lines', `\n \n${clean.replaceAll('\n', '\n\n')}\n\n`],
      ['with spaces at the ends of lines', clean.replaceAll('\n', ' \t\n')],
      ['with no last newline', clean.trimEnd()],
    ])('%s', async (_, capture) => {
      const snapshot = await replay(capture)
      expect([snapshot.status, contents(snapshot), codes(snapshot)]).toEqual([
        'ready',
        ['Hi', 'Grüß dich 👋'],
        [],
      ])
    })

    it('cut anywhere after its text keeps the text, and reports a line that was cut', async () => {
      const from = clean.indexOf('\n', clean.indexOf('👋'))
      const cutAt = fc.integer({ min: from, max: clean.trimEnd().length - 1 })
      const property = fc.asyncProperty(cutAt, async (length) => {
        const snapshot = await replay(clean.slice(0, length))
        const isBetweenLines = clean[length] === '\n' || clean[length - 1] === '\n'
        expect(contents(snapshot)).toEqual(['Hi', 'Grüß dich 👋'])
        expect(snapshot.error.code).toBe('truncated')
        expect(codes(snapshot)).toEqual(isBetweenLines ? [] : ['cut-capture'])
      })
      await fc.assert(property, { seed: 10, numRuns: 200 })
    })
  })

  it.each([
    ['', 'is empty'],
    ['name,age\nAda,36\n', 'neither a recording'],
    [JSON.stringify(EVENTS, null, 2), 'neither a recording'],
    ['kind: ConfigMap\ndata:\n  a: b\n', 'neither a recording'],
    [Buffer.from(`\uFEFF${SSE}`, 'utf16le').toString(), 'in UTF-8'],
    ['HTTP/1.1 401 Unauthorized\r\n\r\n{}', 'HTTP 401'],
    ['{"recording":1,"input":{"thr', 'cut short in its first line'],
    ['{"recording":2}', 'version 2'],
    ['{"recording":"1"}', 'where the number 1 belongs'],
    [`# From the bug report\n${RECORDING}`, 'Line 1 of the recording is not JSON'],
    [`${RECORDING}{"at":1,"end":"closed",}`, 'Line 8 of the recording is not JSON'],
    ['{"recording":1,"input":{}}', 'Line 1 of the recording has an input with no list of messages'],
    [RECORDING.replace('{"at":1000', '<<<'), 'Line 3 of the recording is not JSON'],
    [RECORDING.replace('"at":1000,', ''), 'Line 3 of the recording is not a run'],
  ])('refuses what it cannot read (%#)', (capture, message) => {
    expect(() => replayTransport(capture)).toThrow(message)
  })
})
