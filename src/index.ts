export type { Diagnostic } from './protocol/diagnostics.js'
export { AgentError, type AgentErrorCode } from './protocol/error.js'
export { createId } from './protocol/id.js'
export { defineTool, type AnyTool, type Tool, type ToolContext } from './protocol/tool.js'
export { isStop, type ConnectionState, type Link, type Notice, type Transport } from './protocol/transport.js'
export type {
  ActivityMessage,
  AgentCapabilities,
  AgentEvent,
  AssistantMessage,
  ContentPart,
  Context,
  EventOf,
  Message,
  ReasoningMessage,
  ResumeEntry,
  RunAgentInput,
  TokenUsage,
  ToolMessage,
  UserMessage,
} from './protocol/types.js'
export type { SavedThread, StorageContext, ThreadStorage } from './thread/saved.js'
export type * from './thread/types.js'
export { httpTransport, type HttpOptions } from './transport/http.js'
export type { Codec } from './transport/response.js'
export { toContentPart, type AttachmentOptions } from './thread/attachments.js'
export { createThread } from './thread/create-thread.js'
export { agentTransport } from './transport/agent.js'
export { mapEvents, type Middleware } from './transport/middleware.js'
export { clearThreads, removeThread } from './thread/removal.js'
export {
  ThreadConflictError,
  type ListContext,
  type LockContext,
  type QueueChange,
  type SaveContext,
  type ThreadPage,
  type ThreadSummary,
} from './thread/saved.js'
