import type { StandardSchemaV1 } from '@standard-schema/spec'
import type { Draft } from '../json/draft.js'
import type { JsonSchema } from '../json/schema.js'
import type { JsonObject } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import type { AgentError } from '../protocol/error.js'
import type { AnyTool } from '../protocol/tool.js'
import type { ConnectionState, Transport } from '../protocol/transport.js'
import type {
  AgentEvent,
  ContentPart,
  Context,
  Interrupt as ProtocolInterrupt,
  Message,
  Metadata,
  RunAgentInput,
  TokenUsage,
  UserMessage,
} from '../protocol/types.js'
import type { ThreadStorage } from './saved.js'

export type ThreadStatus = 'loading' | 'ready' | 'submitted' | 'streaming' | 'waiting' | 'error'

export type ToolCallStatus =
  /** Its arguments are arriving. */
  | 'streaming'
  /** Its arguments are whole, and the response that holds it has not ended. */
  | 'pending'
  /** A frontend tool is at work on it. */
  | 'running'
  /** It needs a person: an approval, an interrupt's answer or `addToolResult`. */
  | 'waiting'
  | 'complete'
  | 'error'
  /** Its arguments were cut off, so it did not run. */
  | 'incomplete'
  /** It is known not to have run. */
  | 'cancelled'
  /** The person refused the interrupt that was about it. It may have a result that says so. */
  | 'declined'
  /** The run succeeded without answering it, and the app has no such tool. */
  | 'unhandled'
  /** It has no result, and may or may not have run. */
  | 'unknown'

export interface ToolCall<Args = JsonObject> {
  id: string
  name: string
  /** The assistant message that holds the call. */
  messageId: string
  /** Parsed, but not validated. While they stream, any part may be missing or cut short. */
  args: Args
  status: ToolCallStatus
  /** The content of its tool message. */
  result?: string | ContentPart[]
  error?: string
}

export interface Answer {
  status: 'resolved' | 'cancelled'
  payload?: unknown
  metadata?: Metadata
}

/** A question that waits for the person. A frontend tool's approval has the reason `tool_approval`. */
export interface Interrupt extends ProtocolInterrupt {
  /** Past `expiresAt`: it can only be cancelled. */
  expired?: boolean
}

export type Outcome =
  | { type: 'success'; pendingToolCallIds?: string[] }
  | { type: 'cancelled' }
  | { type: 'interrupt'; interrupts: Interrupt[] }
  | { type: 'error'; error: AgentError }

interface Timed {
  /** By this device's clock, in ms since 1970. */
  startedAt: number
  endedAt?: number
}

export interface Step extends Timed {
  name: string
  subagentRunId?: string
  /** `incomplete` if the run ended first. */
  status: 'running' | 'complete' | 'incomplete'
}

export interface Subagent extends Timed {
  id: string
  name: string
  description?: string
  parentSubagentRunId?: string
  parentToolCallId?: string
  parentMessageId?: string
  status: 'running' | 'complete' | 'suspended' | 'error' | 'incomplete'
  result?: unknown
  error?: { message: string; code?: string }
}

export interface Run<Result = unknown> extends Timed {
  id: string
  /** `undefined` until the response has ended. */
  outcome: Outcome | undefined
  result: Result | undefined
  steps: readonly Step[]
  subagents: readonly Subagent[]
  usage: readonly TokenUsage[]
  /** From `RUN_FINISHED` or `RUN_ERROR`. Model agents put `finishReason` here. */
  metadata?: Metadata
}

export interface MessageInfo {
  /** The run that wrote the message, or that it started. */
  runId?: string
  /** Its content is arriving. */
  streaming?: boolean
  /** Why a reply ended early: Stop, a failed run, or the model's token limit. */
  ending?: 'stopped' | 'cut' | 'length'
  /** Set on the first message of each version where the conversation forks. `index` counts from 0. */
  branch?: { index: number; count: number }
}

export interface RunOptions<State = unknown> {
  /** Merged over the thread's, for this run only and not for its follow-ups. */
  forwardedProps?: JsonObject
  /** Added to the thread's, for this run and its automatic follow-ups. */
  context?: readonly Context[]
  /** Replaces the state as the run starts. */
  state?: State
}

export interface QueuedRun {
  id: string
  /** Absent for a `run()`. */
  message?: UserMessage
}

export interface ThreadSnapshot<State = JsonObject, Result = unknown> {
  threadId: string
  status: ThreadStatus
  messages: readonly Message[]
  /** What is known about a message besides its content, by id. Plain history has no entry. */
  messageInfo: ReadonlyMap<string, MessageInfo>
  state: State
  /** A delta did not apply, so `state` may differ from the agent's until its next snapshot. */
  stateStale: boolean
  toolCalls: ReadonlyMap<string, ToolCall>
  /** The ones not yet answered. */
  interrupts: readonly Interrupt[]
  queue: readonly QueuedRun[]
  connection: ConnectionState
  /** Storage refused the last save, so a reload would lose what came since. */
  saveFailed: boolean
  error: AgentError | undefined
  /** The latest 200. */
  diagnostics: readonly Diagnostic[]
  /** The current or last run. */
  run: Run<Result> | undefined
  /** Every run that has ended, by id. */
  runs: ReadonlyMap<string, Run>
}

export interface ThreadOptions<State = JsonObject, Result = unknown> {
  transport: Transport
  threadId?: string
  initialMessages?: readonly Message[]
  initialState?: State
  tools?: readonly AnyTool[]
  context?: readonly Context[]
  forwardedProps?: JsonObject
  /** Fails a run on any protocol slip, where the default repairs and reports it. */
  strict?: boolean
  /** Checked when a run ends. A mismatch fails the run. */
  stateSchema?: StandardSchemaV1<unknown, State> | JsonSchema
  /** Checked when a run succeeds with no tool call left to answer. A mismatch fails the run. */
  resultSchema?: StandardSchemaV1<unknown, Result> | JsonSchema
  /** `false` keeps reasoning messages out of requests, for a backend that refuses that role. */
  sendReasoning?: boolean
  /** How many follow-up runs may carry tool results in a row without a person. The default is 20. */
  maxToolRounds?: number
  /** How deep an event's JSON may nest. The default is 256. */
  maxDepth?: number
  storage?: ThreadStorage
  /** The user's id, which keys what is stored. */
  scope?: string
  /** Sees each event after intake: translated, stripped, chunks expanded. */
  onEvent?: (event: AgentEvent) => void
  /** Called as each run ends, whatever its outcome. */
  onFinish?: (run: Run<Result>) => void
  onError?: (error: AgentError) => void
}

/** A new state, or a recipe that edits a draft of the present one. */
export type StateUpdate<State> = State | ((draft: Draft<State>) => State | void | number | string | boolean)

/** What crosses the transport, as it was sent or received, for tools that inspect a thread. */
export type Traffic =
  | { type: 'request'; input: RunAgentInput }
  | { type: 'frame'; frame: unknown }
  | { type: 'diagnostic'; diagnostic: Diagnostic }
  | { type: 'end'; run: Run }

/**
 * One conversation. Its methods are bound, so they can be passed around. Those that start a run resolve when it and
 * its automatic follow-ups have ended or wait on a person. They reject for misuse only, never for a failed run.
 */
export interface Thread<State = JsonObject, Result = unknown> {
  getSnapshot: () => ThreadSnapshot<State, Result>
  /** Returns the function that unsubscribes. The first subscriber or command starts loading from storage. */
  subscribe: (listener: () => void) => () => void
  /** During a run the message is queued. While interrupts are open, it cancels those not yet answered. */
  sendMessage: (content: string | ContentPart[], options?: RunOptions<State>) => Promise<Run<Result>>
  /** Starts a run with no new message. */
  run: (options?: RunOptions<State>) => Promise<Run<Result>>
  /** Cancels the run and its tools, and keeps what has arrived. The queue then waits for the person. */
  stop: () => void
  /** Tries a failed or stopped run, or a failed load, again. A reply that was cut stays as a branch. */
  retry: () => Promise<Run<Result> | undefined>
  /** Answers the turn that holds `messageId` (by default the last) again, on a new branch. */
  regenerate: (messageId?: string) => Promise<Run<Result>>
  /** Sends a user message again with new content, on a new branch. */
  editMessage: (messageId: string, content: string | ContentPart[]) => Promise<Run<Result>>
  /** Shows version `index` of the fork that `messageId` starts, with its state. See `MessageInfo.branch`. */
  switchBranch: (messageId: string, index: number) => void
  /** Answers one interrupt. The run resumes when none is left. */
  answer: (interruptId: string, answer: Answer) => Promise<Run<Result> | undefined>
  /** Gives a call its result, or with `{ error }` its failure. A follow-up starts when no call is left. */
  addToolResult: (
    toolCallId: string,
    result: unknown,
    options?: { error?: string },
  ) => Promise<Run<Result> | undefined>
  setState: (update: StateUpdate<State>) => void
  /** Stops any run and replaces the active branch. */
  setMessages: (messages: readonly Message[]) => void
  /** Stops any run, and goes back to the initial messages and state, with no branches and no queue. */
  reset: () => void
  removeQueued: (id: string) => void
  /** Lets a queue that waits for the person go on. Sending a message or retrying does the same. */
  sendQueued: () => void
  /** Merges in new options, which count from their next use. The id, scope, storage and initial values stay. */
  setOptions: (options: Partial<ThreadOptions<State, Result>>) => void
  /** Lays options over the thread's own until the returned function is called. The latest wins. */
  addOptions: (options: Partial<ThreadOptions<State, Result>>) => () => void
  /** Registers a tool until the returned function is called. The latest of a name wins. */
  addTool: (tool: AnyTool) => () => void
  /** Adds an entry, or a function that gives one, to each request's `context` until the returned function is called. */
  addContext: (entry: Context | (() => Context | undefined)) => () => void
  /** Shows `listener` the thread's raw traffic until the returned function is called. */
  inspect: (listener: (traffic: Traffic) => void) => () => void
}
