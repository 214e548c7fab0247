import { modelAgent, modelFromEnv, type ModelAgentOptions } from 'runwire/model'

/** An agent on the model that `RUNWIRE_BASE_URL` and `RUNWIRE_MODEL` name, or `undefined` if they are not set. */
export function agentFromEnv(options: Omit<ModelAgentOptions, 'model'> = {}, env = process.env) {
  // Only the Anthropic protocol requires a token limit.
  const model = modelFromEnv(env, env.RUNWIRE_PROTOCOL === 'anthropic' ? { maxTokens: 4096 } : {})
  const system = 'You are the assistant in a demo of Runwire. Be brief, and use your tools where they help.'
  return model && modelAgent({ model, system, ...options })
}
