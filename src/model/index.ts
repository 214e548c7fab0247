export { defineServerTool, modelAgent } from './agent/agent.js'
export type {
  AgentContext,
  ApprovalOptions,
  Claim,
  Hooks,
  ModelAgentOptions,
  PartialArguments,
  PromptParts,
  ServerTool,
  ServerToolContext,
} from './agent/types.js'
export { modelFromEnv } from './env.js'
export { createModel } from './model.js'
export { collect, query, type Prompt, type QueryOptions, type QueryResult } from './query.js'
export type { ModelOptions, RetryOptions } from './settings.js'
export { estimateTokens, isNearLimit, trimHistory } from './trim.js'
export type { Finish, FinishReason, Model, ModelToolCall, PromptMessage, QueryEvent } from './types.js'
