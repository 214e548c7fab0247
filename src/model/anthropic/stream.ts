import { isObject, type JsonObject } from '../../json/value.js'
import { asCount, asObject, asText, type StreamReader } from '../dialect.js'
import type { OpenCall, Reply } from '../reply.js'

interface Block {
  start: JsonObject
  signature: string
  call?: OpenCall
}

export function createAnthropicReader(reply: Reply): StreamReader {
  const blocks = new Map<unknown, Block>()
  const counts: JsonObject = {}

  function readUsage(usage: unknown) {
    if (!isObject(usage)) return
    // Counts are running totals, and a later event leaves out or nulls those that did not change.
    for (const [key, value] of Object.entries(usage))
      if (value !== null && key !== '__proto__') counts[key] = value
    const fresh = asCount(counts.input_tokens)
    const cachedInputTokens = asCount(counts.cache_read_input_tokens)
    const cacheWriteInputTokens = asCount(counts.cache_creation_input_tokens)
    reply.usage = {
      inputTokens:
        fresh === undefined ? undefined : fresh + (cachedInputTokens ?? 0) + (cacheWriteInputTokens ?? 0),
      outputTokens: asCount(counts.output_tokens),
      cachedInputTokens,
      cacheWriteInputTokens,
      reasoningTokens: asCount(asObject(counts.output_tokens_details).thinking_tokens),
    }
  }

  function startBlock(index: unknown, start: JsonObject) {
    stopBlock(index)
    const block: Block = { start, signature: '' }
    blocks.set(index, block)
    if (start.type === 'tool_use')
      block.call = reply.startCall(asText(start.id), asText(start.name) || 'unnamed')
    else readDelta(block, start)
  }

  function readDelta(block: Block | undefined, delta: JsonObject) {
    reply.text(asText(delta.text))
    reply.reasoning(asText(delta.thinking))
    // Unlike the other deltas, a signature comes whole.
    if (block) block.signature = asText(delta.signature) || block.signature
    if (block?.call) reply.addArguments(block.call, asText(delta.partial_json))
  }

  function stopBlock(index: unknown) {
    const block = blocks.get(index)
    if (!block) return
    blocks.delete(index)
    const { start, signature, call } = block
    if (start.type === 'thinking') reply.endReasoning(signature ? { signature } : undefined)
    if (start.type === 'redacted_thinking') reply.endReasoning({ redacted: asText(start.data) })
    if (call) call.closed = true
    addWholeInput(block)
  }

  /** Some compatible servers put a call's whole input in its first event. */
  function addWholeInput({ start, call }: Block) {
    if (call && !call.call.function.arguments && Object.keys(asObject(start.input)).length > 0)
      reply.addArguments(call, JSON.stringify(start.input))
  }

  return {
    read(event, frame) {
      switch (event.type ?? frame.event) {
        case 'content_block_delta':
          return readDelta(blocks.get(event.index), asObject(event.delta))
        case 'content_block_start':
          return startBlock(event.index, asObject(event.content_block))
        case 'content_block_stop':
          return stopBlock(event.index)
        case 'message_start':
          return readUsage(asObject(event.message).usage)
        case 'message_delta':
          reply.rawReason = asText(asObject(event.delta).stop_reason) || reply.rawReason
          return readUsage(event.usage)
        case 'message_stop':
          reply.done = true
      }
    },
    flush: () => blocks.forEach(addWholeInput),
  }
}
