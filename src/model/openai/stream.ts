import { isObject, type JsonObject } from '../../json/value.js'
import type { TokenUsage } from '../../protocol/types.js'
import { asCount, asObject, asObjects, asText, type StreamReader } from '../dialect.js'
import { streamError } from '../errors.js'
import type { Reply } from '../reply.js'
import { createCallJoiner } from './calls.js'
import { createThinkSplitter } from './think-tags.js'

function readUsage(usage: JsonObject): TokenUsage {
  const input = asObject(usage.prompt_tokens_details)
  const total = asCount(usage.total_tokens) ?? NaN
  const prompted = asCount(usage.prompt_tokens)
  const completed = asCount(usage.completion_tokens)
  const read = asCount(usage.cache_read_input_tokens)
  const written = asCount(usage.cache_creation_input_tokens)
  // A gateway to Claude may leave the cache out of `prompt_tokens`, as Anthropic's own count does.
  const withCache = (prompted ?? NaN) + (read ?? 0) + (written ?? 0)
  const inputTokens = withCache + (completed ?? NaN) === total ? withCache : prompted
  // Gemini leaves reasoning out of `completion_tokens`, but bills it as output and counts it in the total.
  const rest = asCount(total - (inputTokens ?? NaN))
  return {
    inputTokens,
    outputTokens: rest === undefined ? completed : Math.max(rest, completed ?? 0),
    cachedInputTokens: asCount(input.cached_tokens) ?? read,
    cacheWriteInputTokens: asCount(input.cache_write_tokens) ?? written,
    reasoningTokens: asCount(asObject(usage.completion_tokens_details).reasoning_tokens),
  }
}

/** OpenRouter streams a block of reasoning in pieces, and its signature covers the whole. */
function addDetail(details: JsonObject[], piece: JsonObject) {
  const last = details.at(-1)
  const field = piece.type === 'reasoning.summary' ? 'summary' : piece.type === 'reasoning.text' && 'text'
  if (!field || !last || last.type !== piece.type || last.index !== piece.index || last.signature) {
    details.push(piece)
    return
  }
  const text = asText(last[field]) + asText(piece[field])
  const given = Object.entries(piece).filter(([, value]) => value !== null && value !== '')
  details[details.length - 1] = { ...last, ...Object.fromEntries(given), [field]: text }
}

const joinText = (parts: unknown) =>
  asText(parts) ||
  asObjects(parts)
    .map((part) => asText(part.text) || asText(part.summary))
    .join('')

export function createOpenAiReader(reply: Reply): StreamReader {
  const content = createThinkSplitter(reply)
  const calls = createCallJoiner(reply)
  const details: JsonObject[] = []

  function readDelta(delta: JsonObject) {
    const { reasoning_details: pieces, tool_calls: fragments } = delta
    reply.reasoning(
      asText(delta.reasoning_content) || asText(delta.reasoning) || (pieces ? joinText(pieces) : ''),
    )
    if (pieces) for (const piece of asObjects(pieces)) addDetail(details, piece)
    if (Array.isArray(delta.content))
      for (const part of asObjects(delta.content)) reply.reasoning(joinText(part.thinking))
    if (delta.content) content.push(joinText(delta.content))
    reply.text(asText(delta.refusal))
    if (fragments) for (const fragment of asObjects(fragments)) calls.push(fragment)
  }

  return {
    read(chunk) {
      if (isObject(chunk.usage)) reply.usage = readUsage(chunk.usage)
      const choice = asObject(Array.isArray(chunk.choices) ? chunk.choices[0] : undefined)
      readDelta(asObject(choice.delta))
      if (choice.error) throw streamError(choice)
      reply.rawReason = asText(choice.finish_reason) || reply.rawReason
      if (reply.rawReason === 'error' && !chunk.error) throw streamError('its finish reason is "error".')
    },
    flush() {
      content.flush()
      calls.flush()
      // A message added for these now would end up after the calls' results, as part of the next reply.
      const [first] = reply.messages
      if (first && details.length > 0) reply.attach(first, { details })
    },
  }
}
