import { createModel } from './model.js'
import { expect, type ModelOptions } from './settings.js'
import type { Model, Protocol } from './types.js'

/**
 * The model that `env` names in `RUNWIRE_BASE_URL` and `RUNWIRE_MODEL`, or `undefined` if it sets neither. It also
 * reads `RUNWIRE_API_KEY`, `RUNWIRE_PROTOCOL` and `RUNWIRE_MAX_TOKENS`. `defaults` fill what `env` leaves out.
 *
 * @example
 * const model = modelFromEnv(process.env) ?? createModel({ preset: 'ollama', model: 'qwen3' })
 */
export function modelFromEnv(
  env: Readonly<Record<string, string | undefined>>,
  defaults: Partial<ModelOptions> = {},
): Model | undefined {
  const read = (name: string) => env[`RUNWIRE_${name}`]?.trim() || undefined
  if (!read('BASE_URL') && !read('MODEL')) return undefined
  const model = read('MODEL') ?? defaults.model
  const baseUrl = read('BASE_URL') ?? defaults.baseUrl
  expect(model && (baseUrl || defaults.preset), 'Set both RUNWIRE_BASE_URL and RUNWIRE_MODEL, or neither.')
  const maxTokens = read('MAX_TOKENS')
  return createModel({
    ...defaults,
    model,
    baseUrl,
    apiKey: read('API_KEY') ?? defaults.apiKey,
    protocol: (read('PROTOCOL') as Protocol | undefined) ?? defaults.protocol,
    maxTokens: maxTokens ? Number(maxTokens) : defaults.maxTokens,
  })
}
