import type { JsonObject } from '../json/value.js'
import type { Protocol } from './types.js'

const PRESET_PORTS = { lmstudio: 1234, ollama: 11434, llamacpp: 8080, vllm: 8000 }

export interface RetryOptions {
  /** How many requests may be made, the first included. The default is 3. */
  attempts?: number
  /** The first wait, which then doubles. The default is 1 s. */
  delayMs?: number
  /** The longest wait. A server that asks for a longer one is not tried again. The default is 60 s. */
  maxDelayMs?: number
}

export interface ModelOptions {
  /** The model's name at the endpoint. */
  model: string
  /** The default is `openai`. */
  protocol?: Protocol
  /** What comes before `/chat/completions` or `/messages`, usually ending in `/v1`. Its query is kept. */
  baseUrl?: string
  /** A local server on its usual port, in place of `baseUrl`. */
  preset?: keyof typeof PRESET_PORTS
  apiKey?: string | null
  /** Each replaces the default of its name, in any case. `null` removes one. */
  headers?: Headers | Record<string, string | number | null | undefined>
  /** Required for `anthropic`. */
  maxTokens?: number
  /** For `openai`: the name that `maxTokens` is sent under. The default is `max_tokens`. */
  maxTokensField?: 'max_tokens' | 'max_completion_tokens'
  temperature?: number
  /** For `anthropic`: `adaptive`, or a budget in tokens. */
  thinking?: 'adaptive' | number
  /** For `openai`: the field that returns unsigned reasoning to a host that requires it. By default it stays out. */
  reasoningField?: 'reasoning_content' | 'reasoning'
  /** Laid over each request's body. `undefined` removes a field. */
  body?: JsonObject
  retry?: RetryOptions | false
  /** How long the server may be silent. The default is 60 s. */
  idleTimeoutMs?: number
  /** The default is 32 MiB. */
  maxFrameBytes?: number
  fetch?: (url: string, init: RequestInit) => Promise<Response>
}

export function expect(condition: unknown, message: string): asserts condition {
  if (!condition) throw new TypeError(message)
}

export const isCount = (value: unknown, least: number): boolean =>
  Number.isInteger(value) && (value as number) >= least

/** Refuses settings that no request could succeed with. Messages never quote a value, which may be a key. */
export function checkSettings(options: ModelOptions): void {
  const { model, protocol, maxTokens, temperature, thinking, idleTimeoutMs = 1, retry } = options
  expect(typeof model === 'string' && model.trim(), 'model must be the name of a model.')
  expect(typeof (options.apiKey ?? '') === 'string', 'apiKey must be a string.')
  expect(maxTokens === undefined || isCount(maxTokens, 1), 'maxTokens must be a whole number above 0.')
  expect(
    temperature === undefined || (typeof temperature === 'number' && temperature >= 0 && temperature <= 2),
    'temperature must be from 0 to 2.',
  )
  expect(idleTimeoutMs > 0, 'idleTimeoutMs must be above 0.')
  const { attempts = 1, delayMs = 0, maxDelayMs = 0 } = retry || {}
  expect(isCount(attempts, 1), 'retry.attempts must be a whole number above 0.')
  expect(delayMs >= 0 && maxDelayMs >= 0, 'retry.delayMs and retry.maxDelayMs must be 0 or more.')
  if (protocol !== 'anthropic') {
    expect(
      thinking === undefined,
      'thinking is for the anthropic protocol. Set the field of your host in body.',
    )
    return
  }
  expect(maxTokens, 'The anthropic protocol requires maxTokens.')
  expect(
    thinking === undefined || thinking === 'adaptive' || (isCount(thinking, 1024) && thinking < maxTokens),
    'thinking must be "adaptive", or a budget of at least 1024 tokens and below maxTokens.',
  )
}

export function endpointUrl({ baseUrl, preset }: ModelOptions, path: string): URL {
  const presets = Object.keys(PRESET_PORTS).join(', ')
  expect(!preset || Object.hasOwn(PRESET_PORTS, preset), `preset must be one of ${presets}.`)
  const base = baseUrl || (preset && `http://localhost:${PRESET_PORTS[preset]}/v1`)
  expect(base, `Give a baseUrl, or a preset (${presets}).`)
  expect(/^\s*https?:\/\//i.test(base) && URL.canParse(base), 'baseUrl must be an http:// or https:// URL.')
  const url = new URL(base)
  expect(!url.username && !url.password, 'baseUrl cannot hold credentials. Use apiKey or headers.')
  const folder = url.pathname.replace(/\/+$/, '')
  // People paste the whole endpoint as often as its base.
  url.pathname = folder.endsWith(path) ? folder : folder + path
  return url
}
