import type * as Core from '@ag-ui/core'

export type {
  ActivityMessage,
  AgentCapabilities,
  AssistantMessage,
  ContentPart,
  Context,
  Interrupt,
  JsonPatchOperation,
  Message,
  Metadata,
  ReasoningMessage,
  ResumeEntry,
  RunAgentInput,
  TokenUsage,
  Tool as ToolDeclaration,
  ToolCall as MessageToolCall,
  ToolMessage,
  UserMessage,
} from '@ag-ui/core'

type WithLiteralType<Event> = Event extends { type: infer Type extends string }
  ? { type: `${Type}` } & Omit<Event, 'type'>
  : never

/** An AG-UI event, with a plain string for `type`. */
export type AgentEvent = WithLiteralType<Core.Event>
export type EventType = AgentEvent['type']
export type EventOf<Type extends EventType> = Extract<AgentEvent, { type: Type }>

/** Takes the events that a stage lets through. */
export type Sink = (event: AgentEvent) => void

export const PROTOCOL_VERSION = '1.0'

/** Whether an event of this type ends a run. */
export const isTerminal = (type: unknown): boolean => type === 'RUN_FINISHED' || type === 'RUN_ERROR'

/** The subagent that an event is attributed to. */
export const ownerOf = (event: AgentEvent): string | undefined =>
  (event as { subagentRunId?: string }).subagentRunId

/** The attribution to spread into an event or a message: nothing for the parent agent. */
export const ownedBy = (subagentRunId: string | undefined): { subagentRunId?: string } =>
  subagentRunId === undefined ? {} : { subagentRunId }

/** Whether the person wrote a message. A subagent's task may have the same role. */
export const isPrompt = (message: { role: string; subagentRunId?: string }): boolean =>
  message.role === 'user' && message.subagentRunId === undefined

/** The calls that a message makes. Only an assistant's has any. */
export const callsOf = (message: { role: string; toolCalls?: Core.ToolCall[] }): readonly Core.ToolCall[] =>
  (message.role === 'assistant' && message.toolCalls) || []
