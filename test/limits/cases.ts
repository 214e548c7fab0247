// Bundled and run in a process with a small heap. The argument names a case, whose result is printed as JSON.
import { createThread, defineTool, httpTransport } from 'runwire'
import { createSurfaceStore } from 'runwire/a2ui'
import { createHandler } from 'runwire/server'

const times = (length, make) => Array.from({ length }, (_, index) => make(index))
const ids = { threadId: 't', runId: 'r' }
const frame = (event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`
const body = (chunks) => ReadableStream.from(chunks).pipeThrough(new TextEncoderStream())

function* endless(first) {
  yield first
  for (;;) yield 'x'.repeat(2 ** 16)
}

async function after(chunks, options) {
  const fetch = async () => new Response(body(chunks()), { headers: { 'content-type': 'text/event-stream' } })
  const thread = createThread({ transport: httpTransport({ url: '/', fetch }), ...options })
  await thread.sendMessage('Go')
  return thread.getSnapshot()
}

/** A run of `count` events, made one by one, with a pause for a publish after each thousandth of them. */
const runOf = (count, make, before = [], end = []) =>
  async function* () {
    yield* [{ type: 'RUN_STARTED', ...ids }, ...before].map(frame)
    for (let index = 0; index < count; index++) {
      yield frame(make(index))
      if (index % Math.ceil(count / 1000) === 0) await new Promise((resolve) => setTimeout(resolve))
    }
    yield* [...end, { type: 'RUN_FINISHED', ...ids }].map(frame)
  }

const words = (count) => runOf(count, () => ({ type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: 'word ' }))
const post = (init) =>
  createHandler(() => {})(
    new Request('http://127.0.0.1/', {
      method: 'POST',
      duplex: 'half',
      headers: { 'content-type': 'application/json' },
      ...init,
    }),
  )
const deep = '['.repeat(1e6) + ']'.repeat(1e6)

function surfaceErrors(components) {
  const errors = new Set()
  const message = (kind, fields) => ({ version: 'v0.9', [kind]: { surfaceId: 's', ...fields } })
  const store = createSurfaceStore({ onError: ({ code }) => errors.add(code) })
  store.apply([
    message('createSurface', { catalogId: 'https://a2ui.org/specification/v0_9/basic_catalog.json' }),
    message('updateComponents', { components }),
  ])
  return [...errors]
}
const chain = (length, width) =>
  times(length, (at) => ({
    id: at ? `c${at}` : 'root',
    component: 'Column',
    children: times(width, () => `c${at + 1}`),
  }))

const CASES = {
  'an endless frame': async () => (await after(() => endless('data: '))).error.code,
  'a deep event': async () =>
    (await after(runOf(1, () => `{"type":"STATE_SNAPSHOT","snapshot":${deep}}`))).error.code,
  'an endless request': async () => (await post({ body: body(endless('{"threadId":"')) })).status,
  'a deep request': async () =>
    (await post({ body: `{"threadId":"t","runId":"r","messages":[],"state":${deep}}` })).status,
  async 'endless tool rounds'() {
    let ran = 0
    const tools = [defineTool({ name: 'f', description: '', execute: () => ran++ })]
    const { error } = await after(
      runOf(1, () => ({ type: 'TOOL_CALL_CHUNK', toolCallId: `c${ran}`, toolCallName: 'f' })),
      { tools },
    )
    return [error.code, ran]
  },
  'a surface that multiplies': () => surfaceErrors(chain(40, 2)),
  'a deep surface': () => surfaceErrors(chain(10_000, 1)),

  '100,000 deltas': async () => (await after(words(100_000))).messages[1].content.length,
  async 'a 1 MB argument'() {
    const chunk = (delta) => ({ type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'f', delta })
    const events = runOf(80_000, () => chunk('{"n":123456},'), [chunk('{"rows":[')], [chunk('{}]}')])
    return (await after(events)).toolCalls.get('c').args.rows.length
  },
  async 'a 5 MB state'() {
    const initialState = { rows: times(50_000, (id) => ({ id, title: 'x'.repeat(80) })) }
    const patch = (at) => ({
      type: 'STATE_DELTA',
      delta: [{ op: 'replace', path: `/rows/${at * 50}/title`, value: '' }],
    })
    return (await after(runOf(1000, patch), { initialState })).state.rows.filter(({ title }) => !title).length
  },
  async '10,000 messages'() {
    const initialMessages = times(10_000, (at) => ({
      id: `h${at}`,
      role: at % 2 ? 'assistant' : 'user',
      content: 'word '.repeat(100),
    }))
    return (await after(words(10_000), { initialMessages })).messages.length
  },
}

console.log(JSON.stringify(await CASES[process.argv[2]]()))
