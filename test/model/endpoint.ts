import { text } from 'node:stream/consumers'
import { collect, createModel, query } from 'runwire/model'
import { onTestFinished } from 'vitest'
import { serveNode } from '../support/serve.ts'

export const sse = (...frames) =>
  frames
    .flat()
    .map((frame) => {
      if (typeof frame === 'string') return `data: ${frame}\n\n`
      return `${frame.type ? `event: ${frame.type}\n` : ''}data: ${JSON.stringify(frame)}\n\n`
    })
    .join('')

// OpenAI chunks.
export const delta = (fields, finish_reason = null) => ({
  choices: [{ index: 0, delta: fields, finish_reason }],
})
export const finish = (reason) => delta({}, reason)
export const fragment = ({ name, args, ...rest }) =>
  delta({ tool_calls: [{ ...rest, function: { name, arguments: args } }] })
export const says = (content) => sse(delta({ content }), finish('stop'), '[DONE]')
/** Each call is `[id, name, args]`. */
export const calls = (...list) =>
  sse(
    list.map(([id, name, args = {}], index) => fragment({ index, id, name, args: JSON.stringify(args) })),
    finish('tool_calls'),
    '[DONE]',
  )

// Anthropic events. A block is its start, then its deltas.
export const textBlock = (...pieces) => [
  { type: 'text', text: '' },
  ...pieces.map((piece) => ({ type: 'text_delta', text: piece })),
]
export const thinkingBlock = (thinking, signature) => [
  { type: 'thinking', thinking: '', signature: '' },
  { type: 'thinking_delta', thinking },
  { type: 'signature_delta', signature },
]
export const toolBlock = (id, name, ...pieces) => [
  { type: 'tool_use', id, name, input: {} },
  ...pieces.map((partial_json) => ({ type: 'input_json_delta', partial_json })),
]
export const messageEvents = (blocks, stop_reason = 'end_turn', usage = {}, lastUsage = {}) => [
  {
    type: 'message_start',
    message: {
      id: 'msg',
      role: 'assistant',
      content: [],
      usage: { input_tokens: 10, output_tokens: 1, ...usage },
    },
  },
  ...blocks.flatMap(([content_block, ...deltas], index) => [
    { type: 'content_block_start', index, content_block },
    ...deltas.map((piece) => ({ type: 'content_block_delta', index, delta: piece })),
    { type: 'content_block_stop', index },
  ]),
  { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 5, ...lastUsage } },
  { type: 'message_stop' },
]
export const message = (blocks, stopReason) => sse(messageEvents(blocks, stopReason))

export const ANTHROPIC = { protocol: 'anthropic', maxTokens: 2000 }

export const status =
  (code, body = '', headers = {}) =>
  (response) =>
    response.writeHead(code, headers).end(typeof body === 'string' ? body : JSON.stringify(body))
const open = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' })
export const hangsAfter = (body) => (response) => open(response).write(body || ':\n\n')
export const dropsAfter = (body) => (response) => open(response).write(body, () => response.socket.end())

/**
 * A model endpoint on loopback that gives `replies` in turn, and then the last one again. A reply is an SSE body, or a
 * function of Node's response. `requests` has what it was sent.
 */
export async function endpoint(replies, options = {}) {
  const list = [replies].flat()
  const requests = []
  const server = await serveNode(async (request, response) => {
    const raw = await text(request)
    const seen = { url: request.url, headers: request.headers, raw, body: JSON.parse(raw), closed: false }
    const reply = list[Math.min(requests.push(seen), list.length) - 1]
    response.on('close', () => (seen.closed = true))
    if (typeof reply === 'string') open(response).end(reply)
    else reply(response, seen)
  })
  onTestFinished(server.close)
  const settings = { baseUrl: `${server.url}/v1`, model: 'm', retry: { delayMs: 1 }, ...options }
  return { url: server.url, requests, settings, model: createModel(settings) }
}

/** The result of one turn that gets `reply`. */
export const turnOf = async (reply, options = {}) =>
  collect(query((await endpoint(reply, options)).model, 'Hi'))

/** The body that `prompt` is sent as. */
export async function bodyOf(prompt, modelOptions = {}, queryOptions = {}) {
  const reply = modelOptions.protocol === 'anthropic' ? message([textBlock('Ok')]) : says('Ok')
  const { model, requests } = await endpoint(reply, modelOptions)
  await collect(query(model, prompt, queryOptions))
  return requests[0].body
}

/** Every event of a stream, and the error that ended it. */
export async function drain(stream) {
  const events = []
  try {
    for await (const event of stream) events.push(event)
    return { events, error: undefined }
  } catch (error) {
    return { events, error }
  }
}

export const user = (content, id) => ({
  id: id ?? `user ${JSON.stringify(content)}`,
  role: 'user',
  content,
})
export const called = (id, name, args = '{}') => ({
  id: `message ${id}`,
  role: 'assistant',
  toolCalls: [{ id, type: 'function', function: { name, arguments: args } }],
})
export const result = (toolCallId, content) => ({
  id: `result ${toolCallId}`,
  role: 'tool',
  toolCallId,
  content,
})

/** The name and arguments of each call of a turn. */
export const brief = ({ toolCalls }) => toolCalls.map(({ name, args }) => [name, args])
