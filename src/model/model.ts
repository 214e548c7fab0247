import { isObject, parseJson } from '../json/value.js'
import { AgentError } from '../protocol/error.js'
import { declareTool, type AnyTool } from '../protocol/tool.js'
import type { AgentEvent, ToolDeclaration } from '../protocol/types.js'
import { createSseDecoder, type Decoder } from '../sse/decoder.js'
import { Exchange, createExcerpt } from '../sse/exchange.js'
import { anthropic } from './anthropic/dialect.js'
import { asObject, type StreamReader } from './dialect.js'
import { emptyError, redact, statusError, streamError } from './errors.js'
import { openai } from './openai/dialect.js'
import { Reply, type ReplyOptions } from './reply.js'
import { retryDelay, sleep } from './retry.js'
import {
  checkSettings,
  endpointUrl,
  expect,
  mergeHeaders,
  readHeaders,
  type ModelOptions,
} from './settings.js'
import { callIdsOf, toConversation } from './turns.js'
import type { Model, TurnEnd, TurnRequest } from './types.js'

/** A tool as both protocols take it: with a plain name, and an object for its arguments. */
export function declareToModel(tool: AnyTool): ToolDeclaration {
  const { name, description, parameters } = declareTool(tool)
  if (!/^[\w-]{1,64}$/.test(name)) {
    const message = `The tool name "${name.slice(0, 80)}" must be 1 to 64 letters, digits, "_" or "-".`
    throw new AgentError('protocol', message)
  }
  return { name, description, parameters: { type: 'object', properties: {}, ...asObject(parameters) } }
}

/** The key, and whatever in the headers or the query may be one. Longest first, since one may hold another. */
function secretsOf(apiKey: string, headers: ReturnType<typeof readHeaders>, url: URL): string[] {
  const inQuery = [...url.searchParams].flatMap(([name, value]) => (name === 'api-version' ? [] : value))
  const others = [...Object.values(headers), ...inQuery].flatMap((value) => value?.split(' ') ?? [])
  // Hiding a placeholder such as "x" would garble every message.
  const secrets = [...others.filter((value) => value.length >= 8), apiKey]
  return secrets.filter((secret) => secret.length >= 4).sort((a, b) => b.length - a.length)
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

/**
 * Describes an endpoint. Settings are checked at once, and nothing is sent until it is used.
 *
 * @example
 * createModel({ preset: 'ollama', model: 'qwen3' })
 * createModel({ protocol: 'anthropic', baseUrl, model, apiKey, maxTokens: 4096 })
 */
export function createModel(settings: ModelOptions): Model {
  const options = { ...settings }
  const { model: name, protocol = 'openai', idleTimeoutMs = 60_000, fetch: send } = options
  expect(protocol === 'openai' || protocol === 'anthropic', 'protocol must be "openai" or "anthropic".')
  checkSettings(options)
  const dialect = protocol === 'openai' ? openai : anthropic
  const url = endpointUrl(options, dialect.path)
  const apiKey = options.apiKey?.trim() ?? ''
  const ownHeaders = readHeaders(options.headers)
  const headers = mergeHeaders(
    { 'content-type': 'application/json', accept: 'text/event-stream' },
    dialect.headers(apiKey || undefined),
    ownHeaders,
  )
  const secrets = secretsOf(apiKey, ownHeaders, url)
  const origin = `${protocol}:${name}`

  async function* readReply(exchange: Exchange, response: Response, replyOptions: ReplyOptions) {
    const events: (AgentEvent | TurnEnd)[] = []
    const reply = new Reply((event) => events.push(event), replyOptions)
    const reader = dialect.createReader(reply)
    const decoder = createChunkDecoder(reply, reader, options.maxFrameBytes)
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
    const end = reply.end(dialect.finishReasons, { provider: protocol, model: name })
    if (reply.messages.length === 0 && !reply.rawReason) throw emptyError(response.status, head.text())
    yield [...events, end]
  }

  async function* stream(request: TurnRequest) {
    const { signal, toolChoice, messages } = request
    const conversation = toConversation(request.system, messages, origin)
    if (conversation.turns.length === 0)
      throw new AgentError('protocol', 'There is no message for the model.')
    const tools = (request.tools ?? []).map(declareToModel)
    const body = JSON.stringify({
      ...dialect.body({ ...conversation, tools, toolChoice }, options),
      ...options.body,
    })
    const replyOptions: ReplyOptions = {
      origin,
      reasoning: request.reasoning !== false ? 'show' : options.reasoningField ? 'keep' : 'signed',
      takenCallIds: new Set([...callIdsOf(messages), ...(request.takenCallIds ?? [])]),
    }

    for (let attempt = 1; ; attempt++) {
      const exchange = new Exchange(signal, idleTimeoutMs)
      let response: Response | undefined
      let begun = false
      let delayMs: number | undefined
      try {
        // A redirect that is followed would take `x-api-key` to the other host.
        const init: RequestInit = {
          method: 'POST',
          headers,
          body,
          redirect: 'manual',
          signal: exchange.signal,
        }
        response = await exchange.wait('The model could not be reached', () =>
          (send ?? fetch)(url.href, init),
        )
        if (!response.ok) throw statusError(response, await exchange.excerpt(response))
        for await (const events of readReply(exchange, response, replyOptions)) {
          signal?.throwIfAborted()
          begun = true
          yield events
        }
        return
      } catch (error) {
        signal?.throwIfAborted()
        if (!(error instanceof AgentError)) throw error
        if (error.retryable && !begun) delayMs = retryDelay(options.retry, attempt, response?.headers)
        if (delayMs === undefined) throw redact(error, secrets)
      } finally {
        exchange.close()
      }
      await sleep(delayMs, signal)
    }
  }

  return { name, protocol, stream }
}
