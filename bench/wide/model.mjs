import { createThread } from 'runwire'
import { createModel, modelAgent, query } from 'runwire/model'
import { localTransport } from 'runwire/server'
import { createRandom, times } from '../generate.mjs'
import { replay } from '../replay.mjs'
import { URL } from './support.mjs'

const encoder = new TextEncoder()
const frame = (data) =>
  encoder.encode(`${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`)
const chunk = (delta, reason = null) => ({
  id: 'reply',
  choices: [{ index: 0, delta, finish_reason: reason }],
})

/** Each protocol's frames for a reply of `pieces`, which are text or a call's arguments. */
const STREAMS = {
  openai: (pieces, isCall) => [
    chunk({
      role: 'assistant',
      tool_calls: isCall
        ? [{ index: 0, id: 'call', type: 'function', function: { name: 'write' } }]
        : undefined,
    }),
    ...pieces.map((text) =>
      chunk(isCall ? { tool_calls: [{ index: 0, function: { arguments: text } }] } : { content: text }),
    ),
    chunk({}, isCall ? 'tool_calls' : 'stop'),
  ],
  anthropic: (pieces, isCall) => [
    { type: 'message_start', message: { content: [], usage: {} } },
    {
      type: 'content_block_start',
      index: 0,
      content_block: isCall
        ? { type: 'tool_use', id: 'call', name: 'write', input: {} }
        : { type: 'text', text: '' },
    },
    ...pieces.map((text) => ({
      type: 'content_block_delta',
      index: 0,
      delta: isCall ? { type: 'input_json_delta', partial_json: text } : { type: 'text_delta', text },
    })),
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: isCall ? 'tool_use' : 'end_turn' }, usage: {} },
    { type: 'message_stop' },
  ],
}

async function byQuery(model) {
  let text = ''
  for await (const event of query(model, 'Hi')) {
    if (event.type === 'text') text += event.delta
    if (event.type === 'tool_call') text += event.args.text
  }
  return text
}

async function byThread(model) {
  const thread = createThread({ transport: localTransport(modelAgent({ model })) })
  await thread.sendMessage('Hi')
  return thread.getSnapshot().messages.at(-1).content
}

const decoding = (protocol, { isCall = false, read = byQuery } = {}) => ({
  size: 2000,
  // A decoder publishes nothing, so only the thread has a pace.
  paces: read === byThread,
  prepare(size, seed, { paced }) {
    const random = createRandom(seed)
    const words = times(size, () => `${random.word()} `)
    const chunks = STREAMS[protocol](isCall ? ['{"text":"', ...words, '"}'] : words, isCall).map(frame)
    return {
      setUp() {
        const model = createModel({
          protocol,
          baseUrl: URL,
          model: 'bench',
          maxTokens: 9,
          fetch: replay(chunks, { paced }),
        })
        let text
        return { run: async () => (text = await read(model)), check: () => text === words.join('') }
      },
    }
  },
})

export const modelCases = {
  'Model: N OpenAI text deltas': decoding('openai'),
  'Model: N OpenAI argument deltas': decoding('openai', { isCall: true }),
  'Model: N Anthropic text deltas': decoding('anthropic'),
  'Model: N Anthropic argument deltas': decoding('anthropic', { isCall: true }),
  'Model: N deltas through `modelAgent` to a thread': decoding('openai', { read: byThread }),
}
