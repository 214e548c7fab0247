import { createThread, httpTransport } from 'runwire'
import { expect } from 'vitest'

export const started = (runId = 'r') => ({ type: 'RUN_STARTED', threadId: 't', runId })
export const finished = (fields = {}) => ({ type: 'RUN_FINISHED', threadId: 't', runId: 'r', ...fields })
export const run = (...events) => [started(), ...events.flat(), finished()]
export const interrupted = (interrupts, ...events) => [
  started(),
  ...events.flat(),
  finished({ outcome: { type: 'interrupt', interrupts } }),
]

export const text = (messageId, ...deltas) => [
  { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
  ...deltas.map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })),
  { type: 'TEXT_MESSAGE_END', messageId },
]
export const reasoning = (messageId, delta) => [
  { type: 'REASONING_MESSAGE_START', messageId, role: 'reasoning' },
  { type: 'REASONING_MESSAGE_CONTENT', messageId, delta },
  { type: 'REASONING_MESSAGE_END', messageId },
]
export const call = (toolCallId, toolCallName, args = '{}', parentMessageId) => [
  { type: 'TOOL_CALL_START', toolCallId, toolCallName, ...(parentMessageId && { parentMessageId }) },
  ...[args].flat().map((delta) => ({ type: 'TOOL_CALL_ARGS', toolCallId, delta })),
  { type: 'TOOL_CALL_END', toolCallId },
]
export const result = (toolCallId, content, messageId = `${toolCallId}-result`) => ({
  type: 'TOOL_CALL_RESULT',
  messageId,
  toolCallId,
  content,
})

export const tick = () => new Promise((resolve) => setTimeout(resolve))

/** A response that the test writes to, event by event. */
export function channel() {
  let controller
  const stream = new ReadableStream({ start: (given) => void (controller = given) })
  return Object.assign(() => stream.values({ preventCancel: true }), {
    async send(...events) {
      controller.enqueue(events.flat())
      await tick()
    },
    async close(...events) {
      controller.enqueue(events.flat())
      controller.close()
      await tick()
    },
  })
}

/** A transport that gives each request the next response: events, an error to throw, or a function for either. */
export function replies(...responses) {
  const requests = []
  const links = []
  async function* transport(input, link) {
    links.push(link)
    const count = requests.push(JSON.parse(JSON.stringify(input)))
    const next = responses[count - 1] ?? run(text(`reply-${count}`, `Reply ${count}`))
    const response = typeof next === 'function' ? next(input, link) : next
    if (response instanceof Error) throw response
    yield* response
  }
  return Object.assign(transport, { requests, links })
}

export function setUp(responses, options = {}) {
  const transport = replies(...responses)
  const thread = createThread({ transport, ...options })
  return { thread, requests: transport.requests, links: transport.links, now: thread.getSnapshot }
}

/** The snapshot after one message is answered with `events`. */
export async function afterRun(events, options) {
  const { thread } = setUp([events], options)
  await thread.sendMessage('Hi')
  return thread.getSnapshot()
}

export const toSse = (events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')

export const sseResponse = (chunks, headers = { 'content-type': 'text/event-stream' }) =>
  new Response(
    ReadableStream.from(
      [chunks].flat().map((chunk) => (typeof chunk === 'string' ? Buffer.from(chunk) : chunk)),
    ),
    { headers },
  )

/** The snapshot after a run whose response has these chunks as its body. */
export async function afterBytes(chunks, options = {}, http = {}) {
  const transport = httpTransport({ url: '/agent', fetch: async () => sseResponse(chunks), ...http })
  const thread = createThread({ transport, ...options })
  await thread.run()
  return thread.getSnapshot()
}

export const contents = ({ messages }) => messages.map(({ content }) => content)
export const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code)

/** Holds a request to what providers demand of a history. `exempt` calls may go without a result. */
export function expectSendable({ messages }, exempt = []) {
  expect(new Set(messages.map(({ id }) => id)).size).toBe(messages.length)
  let due = []
  for (const message of messages) {
    expect(message.role).not.toBe('activity')
    if (message.role === 'tool') {
      expect(due).toContain(message.toolCallId)
      due = due.filter((id) => id !== message.toolCallId)
      continue
    }
    expect(due.filter((id) => !exempt.includes(id))).toEqual([])
    due = (message.toolCalls ?? []).map(({ id }) => id)
    if (message.role === 'assistant') expect(message.content?.trim() || due.length).toBeTruthy()
    for (const { function: called } of message.toolCalls ?? [])
      expect(JSON.parse(called.arguments).constructor).toBe(Object)
  }
  expect(due.filter((id) => !exempt.includes(id))).toEqual([])
}
