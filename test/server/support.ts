import { EventSchema } from '@ag-ui/core/schemas'
import { onTestFinished } from 'vitest'
import { createHandler } from 'runwire/server'
import { serve } from '../support/serve.ts'

export const input = (fields = {}) => ({
  threadId: 't',
  runId: 'r',
  messages: [{ id: 'u', role: 'user', content: 'Hi' }],
  ...fields,
})

export const post = (body = input(), headers = {}) => ({
  method: 'POST',
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(body),
})

/** A request to hand straight to a handler. */
export const request = (init = post()) => new Request('http://127.0.0.1/', init)

/** The events of an SSE body, each checked against the official schema. */
export const eventsOf = (text) =>
  [...text.matchAll(/^data: (.*)$/gm)].map(([, json]) => {
    const event = JSON.parse(json)
    EventSchema.parse(event)
    return event
  })

/** Runs an agent through a handler, and gives its events and the errors that the server heard of. */
export async function runAgent(agent, options = {}, body = input()) {
  const errors = []
  const handler = createHandler(agent, { onError: (error) => errors.push(error), ...options })
  const events = eventsOf(await (await handler(request(post(body)))).text())
  return { events, errors, types: events.map(({ type }) => type), last: events.at(-1) }
}

/** Serves a handler until the test ends, and gives its URL. */
export async function host(handler) {
  const { url, close } = await serve(handler)
  onTestFinished(close)
  return url
}

export function gate() {
  let open
  const opened = new Promise((resolve) => (open = resolve))
  return { open, opened }
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
export const aborted = (signal) => new Promise((resolve) => signal.addEventListener('abort', resolve))

/** Reads a body on demand: `until` reads on until the text so far matches. */
export function reading(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
  let text = ''
  return {
    async until(pattern) {
      while (!pattern.test(text)) {
        const { value, done } = await reader.read()
        if (done) throw new Error(`The body ended without ${pattern}: ${text}`)
        text += value
      }
      return text
    },
    leave: () => reader.cancel(),
  }
}

/** Every event that a transport yields. */
export async function collect(transport, link = {}, body = input()) {
  const events = []
  for await (const batch of transport(body, { signal: new AbortController().signal, report() {}, ...link })) {
    events.push(...batch)
  }
  return events
}

/** An agent that uses every feature, with ids of its own so that two runs can be compared. */
export async function showcase(run) {
  await run.setState({
    title: 'A title that is long enough for a patch to be the smaller. '.repeat(3),
    rows: [],
  })
  await run.step('plan', () =>
    run.think(['Let me ', 'think.'], { messageId: 'thought', encryptedValue: 'sealed' }),
  )
  await run.say(['Héllo \ud83d', '\ude00, ', '世界\n'], { messageId: 'intro', metadata: { tone: 'warm' } })
  await Promise.all(
    ['Oslo', 'Lima'].map((city) => run.callTool('weather', ['{"city":', `"${city}"}`], { toolCallId: city })),
  )
  await run.setEncryptedValue('tool-call', 'Oslo', 'signed')
  await run.sendResult('Oslo', { degrees: 3 }, { messageId: 'cold' })
  await run.sendResult('Lima', [{ type: 'image', source: { type: 'url', value: '/sun.png' } }], {
    messageId: 'sunny',
  })
  await run.setState((state) => void state.rows.push({ city: 'Oslo', note: null }))
  const progress = run.activity('progress', { label: 'x'.repeat(80), done: 0 }, { messageId: 'bar' })
  await progress.update((content) => void (content.done = 1))
  await run.subagent(
    'researcher',
    async (sub) => {
      await sub.step('plan', () => sub.say('Found it.', { messageId: 'finding' }))
      sub.setResult({ hits: 1 })
    },
    { subagentRunId: 'sub', parentToolCallId: 'Oslo' },
  )
  await run.custom('acme.note', { n: 1 })
  await run.emit({ type: 'RAW', event: { vendor: true } })
  await run.emit({ type: 'TEXT_MESSAGE_CHUNK', messageId: 'chunked', delta: 'In ' })
  await run.emit({ type: 'TEXT_MESSAGE_CHUNK', delta: 'chunks.' })
  await run.callTool('confetti', {}, { toolCallId: 'front', parentMessageId: 'chunked' })
  run.addUsage({ provider: 'p', model: 'm', inputTokens: 1, outputTokens: 2 })
  run.addUsage({ provider: 'p', model: 'm', inputTokens: 10 })
  run.setResult({ ok: true })
}
