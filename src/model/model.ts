import { AgentError } from '../protocol/error.js'
import { declareTool, type AnyTool } from '../protocol/tool.js'
import type { ToolDeclaration } from '../protocol/types.js'
import { Exchange } from '../sse/exchange.js'
import { anthropic } from './anthropic/dialect.js'
import { asObject } from './dialect.js'
import { redact, statusError } from './errors.js'
import { mergeHeaders, readHeaders, secretsOf } from './headers.js'
import { openai } from './openai/dialect.js'
import { readReply, type ReadOptions } from './read-reply.js'
import { retryDelay, sleep } from './retry.js'
import { checkSettings, endpointUrl, expect, type ModelOptions } from './settings.js'
import { callIdsOf, toConversation } from './turns.js'
import type { Model, TurnRequest } from './types.js'

/** A tool as both protocols take it: with a plain name, and an object for its arguments. */
export function declareToModel(tool: AnyTool): ToolDeclaration {
  const { name, description, parameters } = declareTool(tool)
  if (!/^[\w-]{1,64}$/.test(name)) {
    const message = `The tool name "${name.slice(0, 80)}" must be 1 to 64 letters, digits, "_" or "-".`
    throw new AgentError('protocol', message)
  }
  return { name, description, parameters: { type: 'object', properties: {}, ...asObject(parameters) } }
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
    const readOptions: ReadOptions = {
      dialect,
      source: { provider: protocol, model: name },
      maxFrameBytes: options.maxFrameBytes,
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
        for await (const events of readReply(exchange, response, readOptions)) {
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
