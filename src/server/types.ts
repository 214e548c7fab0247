import type { Draft } from '../json/draft.js'
import type { Schema } from '../json/schema.js'
import type { JsonObject } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import type {
  AgentEvent,
  EventOf,
  Interrupt,
  Metadata,
  ResumeEntry,
  RunAgentInput,
  TokenUsage,
} from '../protocol/types.js'

/** A function that writes one run. The run ends when it returns or throws; what it returns is not sent. */
export type Agent<State = JsonObject, User = unknown> = (run: RunContext<State, User>) => unknown

/** Text, whole or in pieces. */
export type TextSource = string | Iterable<string> | AsyncIterable<string>

/** A new value, or a recipe that edits a draft of the present one. */
export type Update<Value> = Value | ((draft: Draft<Value>) => Value | void)

/** A request's input, with the lists that it left out made empty. */
export type RunInput = RunAgentInput & {
  [List in 'tools' | 'context' | 'resume']-?: NonNullable<RunAgentInput[List]>
}

/** An open message. One that is still open when the agent ends is closed then. */
export interface Writer {
  readonly id: string
  /** What has been written so far. */
  readonly text: string
  write(delta: string): Promise<void>
  /** Closes it, once. `metadata` is merged into the item's. */
  end(metadata?: Metadata): void
}

/** An open tool call. One that is still open when the agent ends is abandoned then. */
export interface CallWriter extends Writer {
  /** Closes a call whose arguments are not whole, and gives it `reason` as its result so that no client runs it. */
  abandon(reason?: string): void
}

export interface MessageOptions {
  messageId?: string
  metadata?: Metadata
}

export interface TextOptions extends MessageOptions {
  role?: EventOf<'TEXT_MESSAGE_START'>['role']
  name?: string
}

export interface CallOptions {
  toolCallId?: string
  /** By default, the calls made since the last result share the assistant message before them, or a new one. */
  parentMessageId?: string
  metadata?: Metadata
}

export interface SubagentOptions {
  subagentRunId?: string
  description?: string
  parentToolCallId?: string
  parentMessageId?: string
}

export interface Activity<Content> {
  readonly id: string
  /** Sends whichever of a patch and a snapshot is smaller. */
  update(content: Update<Content>): Promise<void>
}

/**
 * What an agent reads and writes. A call that breaks the protocol throws at once. The promises resolve when the
 * reader has room for more, and reject once the run is over, so await them.
 */
export interface RunContext<State = JsonObject, User = unknown> {
  readonly input: RunInput
  /** Aborted when the run is cancelled or fails. */
  readonly signal: AbortSignal
  /** What `authorize` returned. */
  readonly user: User
  /** The text of the last user message. */
  readonly userText: string
  /** The state as it now is, frozen. */
  readonly state: State

  /** Writes one assistant message. A stream that gives no text makes none. */
  say(text: TextSource, options?: TextOptions): Promise<{ id: string; text: string }>
  /** Writes one reasoning message, in a span of its own. */
  think(
    text: TextSource,
    options?: MessageOptions & { encryptedValue?: string },
  ): Promise<{ id: string; text: string }>
  /**
   * Writes one tool call. With `execute` the server answers it; without, it is left for the client.
   * `args` is an object, or JSON text, whole or in pieces.
   */
  callTool<Args extends object = JsonObject, Result = undefined>(
    name: string,
    args: TextSource | Args,
    options?: CallOptions & { execute?: (args: Args, toolCallId: string) => Result | Promise<Result> },
  ): Promise<{ id: string; result: Result }>
  /** Answers a call of this run or of an earlier one. A string or media parts go as they are, the rest as JSON. */
  sendResult(toolCallId: string, result: unknown, options?: MessageOptions): Promise<void>
  /** Attaches a value that the client stores and returns unread, such as signed reasoning. */
  setEncryptedValue(subtype: 'message' | 'tool-call', entityId: string, value: string): Promise<void>

  /** `say`, `think` and `callTool` for pieces that are pushed, or that interleave. */
  openText(options?: TextOptions): Writer
  openReasoning(options?: MessageOptions): Writer
  openToolCall(name: string, options?: CallOptions): CallWriter

  step<Value>(name: string, body: () => Value | Promise<Value>): Promise<Value>
  /** Runs `body` with a context whose events are attributed to a subagent. */
  subagent<Value>(
    name: string,
    body: (run: RunContext<State, User>) => Value | Promise<Value>,
    options?: SubagentOptions,
  ): Promise<Value>
  activity<Content extends object>(
    type: string,
    content: Content,
    options?: MessageOptions,
  ): Activity<Content>
  /** Sends a snapshot the first time, then whichever of a patch and a snapshot is smaller, or nothing if unchanged. */
  setState(state: Update<State>): Promise<void>
  custom(name: string, value?: unknown): Promise<void>
  /** Sends any event but `RUN_*`. What it opens, the agent closes. */
  emit(event: AgentEvent): Promise<void>

  /** Asks a person, and gives the interrupt's id. It does not wait: return, and read the answer in the next run. */
  interrupt(interrupt: Omit<Interrupt, 'id'> & { id?: string }): string
  /** The client's answer to an interrupt of the run before. */
  answerTo(interruptId: string): ResumeEntry | undefined
  /** Adds to the run's token counts, which are summed per provider and model. */
  addUsage(usage: TokenUsage): void
  /** Sets the `result` of `RUN_FINISHED`, or in a subagent of `SUBAGENT_FINISHED`. */
  setResult(result: unknown): void
  /** Merges into the `metadata` of that same event. */
  setMetadata(metadata: Metadata): void
}

/** Called once per run. The function that it gives turns each event into any number of them. It sees no chunks. */
export type Transformer = (input: RunInput) => (event: AgentEvent) => AgentEvent | readonly AgentEvent[]

/** How a run is driven, over HTTP or in process. */
export interface RunOptions<State = JsonObject> {
  /** The state of a run whose input has none, or an empty one. */
  initialState?: State
  /** Checks the state that the client sent. */
  stateSchema?: Schema<State>
  /** Applied in order, before the verifier. */
  transformers?: readonly Transformer[]
  /** Whether to hold each event to the schema and the ordering rules. The default is `true`. */
  verify?: boolean
  /** Whether `RUN_STARTED` repeats the input. The default is `false`. */
  echoInput?: boolean
  /** How much may wait for a slow reader, from an agent that does not await its writes. The default is 64 MiB. */
  maxBufferBytes?: number
  /** Gets each error whole. The default is `console.error`. */
  onError?: (error: unknown, input?: RunAgentInput) => unknown
  /** Told of the first few unknown fields that are removed from a request or a run. The default is `console.warn`. */
  onWarning?: (diagnostic: Diagnostic) => void
}
