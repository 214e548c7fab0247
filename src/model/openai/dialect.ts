import type { JsonObject } from '../../json/value.js'
import type { MessageToolCall } from '../../protocol/types.js'
import { asObjects, asText, type Dialect } from '../dialect.js'
import { toBlocks, type Media, type TextBlock } from '../media.js'
import { unpackReplay } from '../replay.js'
import type { ModelOptions } from '../settings.js'
import type { AssistantTurn, Turn } from '../turns.js'
import { createOpenAiReader } from './stream.js'

function writeMedia({ type, mimeType, url, base64, detail, filename }: Media): JsonObject | undefined {
  if (type === 'image') return { type: 'image_url', image_url: { url, detail } }
  if (!base64) return undefined
  if (mimeType === 'application/pdf')
    return { type: 'file', file: { filename: filename ?? 'document.pdf', file_data: url } }
  const audio = /^audio\/(?:x-)?(wav|mpeg|mp3)$/.exec(mimeType)?.[1]
  if (!audio) return undefined
  return { type: 'input_audio', input_audio: { data: base64, format: audio === 'wav' ? 'wav' : 'mp3' } }
}

const isText = (block: JsonObject | TextBlock): block is TextBlock => block.type === 'text'
const joinBlocks = (blocks: TextBlock[]) => blocks.map((block) => block.text).join('\n\n')

function writeCall(
  { id, function: { name, arguments: text }, encryptedValue }: MessageToolCall,
  origin: string,
) {
  const { extra } = unpackReplay(origin, encryptedValue)
  return { id, type: 'function', function: { name, arguments: text }, extra_content: extra }
}

function writeAssistant(
  { pieces }: AssistantTurn,
  origin: string,
  { reasoningField }: ModelOptions,
): JsonObject {
  const said = pieces.filter((piece) => piece.role === 'assistant')
  const calls = said.flatMap((piece) => piece.toolCalls ?? [])
  const replays = pieces.map((piece) => unpackReplay(origin, piece.encryptedValue))
  const details = replays.flatMap((replay) => asObjects(replay.details))
  const message: JsonObject = {
    role: 'assistant',
    content: said.flatMap((piece) => piece.content || []).join('\n\n'),
    tool_calls: calls.length > 0 ? calls.map((call) => writeCall(call, origin)) : undefined,
    reasoning_details: details.length > 0 ? details : undefined,
  }
  if (reasoningField) {
    const thoughts = pieces.map(
      (piece, at) => (piece.role === 'reasoning' && piece.content) || replays[at]!.text,
    )
    message[reasoningField] = thoughts.map(asText).join('')
  }
  return message
}

function writeTurn(turn: Turn, origin: string, options: ModelOptions): JsonObject[] {
  if (turn.role === 'user') {
    const blocks = toBlocks(turn.content, writeMedia, true)
    // Some local servers take only a string.
    return [{ role: 'user', content: blocks.every(isText) ? joinBlocks(blocks) : blocks }]
  }
  const results = turn.results.map(({ toolCallId, content }) => ({
    role: 'tool',
    tool_call_id: toolCallId,
    content:
      typeof content === 'string' ? content : joinBlocks(toBlocks<never>(content, () => undefined, false)),
  }))
  return [writeAssistant(turn, origin, options), ...results]
}

/** OpenAI's chat completions, and the many servers that follow it. */
export const openai: Dialect = {
  path: '/chat/completions',
  headers: (apiKey) => ({ authorization: apiKey && `Bearer ${apiKey}` }),
  body({ system, turns, origin, tools, toolChoice }, options) {
    const messages = turns.flatMap((turn) => writeTurn(turn, origin, options))
    return {
      model: options.model,
      messages: system ? [{ role: 'system', content: system }, ...messages] : messages,
      stream: true,
      stream_options: { include_usage: true },
      [options.maxTokensField ?? 'max_tokens']: options.maxTokens,
      temperature: options.temperature,
      ...(tools.length > 0 && {
        tools: tools.map((tool) => ({ type: 'function', function: tool })),
        tool_choice: typeof toolChoice === 'object' ? { type: 'function', function: toolChoice } : toolChoice,
      }),
    }
  },
  createReader: createOpenAiReader,
  finishReasons: {
    stop: 'stop',
    // Together's and Text Generation Inference's words for it.
    eos: 'stop',
    eos_token: 'stop',
    stop_sequence: 'stop',
    length: 'length',
    // Mistral's, for a full context window.
    model_length: 'length',
    tool_calls: 'tool_calls',
    content_filter: 'content_filter',
  },
}
