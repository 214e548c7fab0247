import { isObject, parseJson } from '../json/value.js'
import { AgentError } from '../protocol/error.js'
import type { AgentEvent, TokenUsage } from '../protocol/types.js'
import { createSseDecoder, type Decoder } from '../sse/decoder.js'
import { createExcerpt, type Exchange } from '../sse/exchange.js'
import type { Dialect, StreamReader } from './dialect.js'
import { emptyError, streamError } from './errors.js'
import { Reply, type ReplyOptions } from './reply.js'
import type { TurnEnd } from './types.js'

export interface ReadOptions extends ReplyOptions {
  dialect: Dialect
  /** Whose usage it is. */
  source: Pick<TokenUsage, 'provider' | 'model'>
  maxFrameBytes: number | undefined
}

function createChunkDecoder(reply: Reply, reader: StreamReader, maxFrameBytes: number | undefined): Decoder {
  return createSseDecoder((frame, unterminated) => {
    if (reply.done) return
    const chunk = parseJson(frame.data)
    if (isObject(chunk)) reader.read(chunk, frame)
    if (frame.event === 'error' || (isObject(chunk) && (chunk.error || chunk.object === 'error')))
      throw streamError(chunk ?? frame.data)
    if (chunk !== undefined) return
    const text = frame.data.trim()
    if (text === '[DONE]') reply.done = true
    else if (unterminated) throw new AgentError('truncated', "The model's stream ended inside a chunk.")
    // Passing over it would leave a hole in the text or in a call's arguments.
    else if (text && frame.event !== 'ping')
      throw new AgentError('protocol', `The model sent a chunk that is not JSON: ${text}`)
  }, maxFrameBytes)
}

/** Gives the events of each read of a response, and then the reply's end. */
export async function* readReply(exchange: Exchange, response: Response, options: ReadOptions) {
  const { dialect, source, maxFrameBytes } = options
  const events: (AgentEvent | TurnEnd)[] = []
  const reply = new Reply((event) => events.push(event), options)
  const reader = dialect.createReader(reply)
  const decoder = createChunkDecoder(reply, reader, maxFrameBytes)
  const head = createExcerpt()
  const reads = exchange.read<true>(response, (onRead) => ({
    push(bytes) {
      onRead(true)
      head.add(bytes)
      decoder.push(bytes)
    },
    end: () => decoder.end(),
  }))
  try {
    for await (const _ of reads) {
      if (events.length > 0) yield events.splice(0)
      // A server may keep the connection open after its last chunk.
      if (reply.done) break
    }
  } catch (error) {
    if (events.length > 0) yield events.splice(0)
    // After the finish reason the reply is whole, and only its usage is lost.
    const dropped = error instanceof AgentError && (error.code === 'truncated' || error.code === 'timeout')
    if (!dropped || !reply.rawReason) throw error
  }
  reader.flush?.()
  const end = reply.end(dialect.finishReasons, source)
  if (reply.messages.length === 0 && !reply.rawReason) throw emptyError(response.status, head.text())
  yield [...events, end]
}
