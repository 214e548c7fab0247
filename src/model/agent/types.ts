import type { JsonObject } from '../../json/value.js'
import type { Tool, ToolContext } from '../../protocol/tool.js'
import type { Context, Message, ToolDeclaration, UserMessage } from '../../protocol/types.js'
import type { RunContext } from '../../server/types.js'
import type { Model } from '../types.js'

type MaybePromise<Value> = Value | Promise<Value>

/** What every hook and server tool can reach. */
export interface AgentContext<State = JsonObject, User = unknown> {
  run: RunContext<State, User>
  model: Model
  /** The history so far. Only what this run added to it is known to be genuine. */
  messages: readonly Message[]
}

export interface ServerToolContext<State = JsonObject, User = unknown>
  extends ToolContext, AgentContext<State, User> {}

/** What a run will show the model. `context` and `state` are added to the system prompt, as data. */
export interface PromptParts {
  system: string
  messages: readonly Message[]
  context: readonly Context[]
  state: unknown
  /** The client's own tools. */
  frontendTools: readonly ToolDeclaration[]
}

/** A call's arguments so far. They are not validated or approved, and the call may never run. */
export interface PartialArguments {
  delta: string
  text: string
  /** Parsed when it is read. Any part may be missing or cut short. */
  readonly args: JsonObject
}

/** A tool beside a model. Every `defineTool` value is one; the rest is optional. */
export interface ServerTool<
  Args = JsonObject,
  Result = unknown,
  State = JsonObject,
  User = unknown,
> extends Omit<Tool<Args, Result>, 'execute'> {
  /** Without it, the call is left for the client to answer. */
  execute?(args: Args, context: ServerToolContext<State, User>): MaybePromise<Result>
  /** Called with each piece of a call's arguments, as the model writes it. */
  onArguments?(partial: PartialArguments, context: ServerToolContext<State, User>): unknown
  /** Called once per run, before `onPrompt` and the model are. Returns the parts that it changes. */
  prepare?(parts: PromptParts, context: AgentContext<State, User>): MaybePromise<Partial<PromptParts> | void>
}

export interface PromptEvent {
  text: string
  message: UserMessage
  /** Whether this is the last user message. */
  latest: boolean
}

export interface ToolEvent {
  toolCallId: string
  name: string
  /** Validated. */
  args: unknown
}

type Hook<Event, Decision> = (event: Event) => MaybePromise<Decision | { block: string } | void>

/** Hooks run in order, and the first that returns a decision wins. One that throws fails the run. */
export type HookList<Event, Decision> = Hook<Event, Decision> | readonly Hook<Event, Decision>[]

export interface Hooks<State = JsonObject, User = unknown> {
  /** Sees every user message on every run, since the client sends each again as it was typed. */
  onPrompt?: HookList<PromptEvent & AgentContext<State, User>, { text: string }>
  /** Runs before a person is asked to approve a call, and again once they have. New `args` are not validated. */
  beforeTool?: HookList<ToolEvent & AgentContext<State, User>, { args: unknown }>
  /** `error` is what the tool threw, if it did. */
  afterTool?: HookList<
    ToolEvent & { result: unknown; error: unknown } & AgentContext<State, User>,
    { result: unknown }
  >
}

/** Gives `true` to the first caller with an id, and `false` to all others for at least `ttlMs`. */
export type Claim = (id: string, ttlMs: number) => boolean | Promise<boolean>

export interface ApprovalOptions {
  /** Signs approvals. With `claim`, it lets another process honour them. The default is random. */
  secret?: string
  /** Makes an approval good for one use. The default is memory. */
  claim?: Claim
  /** How long a person has to answer. The default is an hour. */
  ttlMs?: number
}

type PerRun<Value, State, User> = Value | ((run: RunContext<State, User>) => MaybePromise<Value>)

export interface ModelAgentOptions<State = JsonObject, User = unknown> {
  model: PerRun<Model, State, User>
  system?: PerRun<string, State, User>
  tools?: PerRun<readonly (ServerTool<unknown, unknown, State, User> | ServerTool<unknown>)[], State, User>
  hooks?: Hooks<State, User>
  /** Has the last word on what the model is shown, after the tools' own `prepare` and `onPrompt`. */
  prepare?: ServerTool<unknown, unknown, State, User>['prepare']
  /** How many times in one run server tools may be run and the model asked again. The default is 5. */
  maxToolRounds?: number
  /** `false` keeps reasoning from being shown. What the endpoint needs back still goes to the client. */
  reasoning?: boolean
  /** Adds the client's system and developer messages to the system prompt. By default they are dropped. */
  trustClientInstructions?: boolean
  approvals?: ApprovalOptions
  /** Gets what a tool threw, whole. The default is `console.error`, unless the client is shown its message. */
  onToolError?: (error: unknown, call: ToolEvent) => void
}
