export { ThreadProvider, useThreadInstance, type ThreadProviderProps } from './context.js'
export {
  useAgentContext,
  useAgentRun,
  useAgentState,
  useMessage,
  useRun,
  useThread,
  useTool,
  useToolCall,
} from './hooks.js'
export type { AgentRunOptions } from './use-own-thread.js'
export type { AgentRun } from './use-snapshot.js'
export { groupTurns, turnText, type Turn, type TurnPart } from './turns.js'
export {
  useComposer,
  type ComposerAttachments,
  type ComposerOptions,
  type ComposerState,
} from './use-composer.js'
export type { DraftAttachment } from './use-draft.js'
export { useTurnInfo, useTurns, type TurnInfo } from './use-turns.js'
export { ThreadCacheProvider, useThreadStatus, type ThreadCacheProviderProps } from './thread-cache.js'
