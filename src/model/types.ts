import type { JsonObject } from '../json/value.js'
import type { AnyTool } from '../protocol/tool.js'
import type { AgentEvent, Message, TokenUsage } from '../protocol/types.js'

export type Protocol = 'openai' | 'anthropic'

/** Why a reply ended. `unspecified` means that the server did not say, so the reply may be cut short. */
export type FinishReason = 'stop' | 'length' | 'tool_calls' | 'content_filter' | 'other' | 'unspecified'

export interface ModelToolCall {
  /** The server's id, or a new one if that was empty or is already in the history. */
  id: string
  name: string
  /** The text that the model wrote. */
  arguments: string
  /** Parsed, but not validated. `undefined` if the text is cut or is not one JSON object: do not run the call. */
  args: JsonObject | undefined
}

export interface Finish {
  /** Goes by what arrived: `stop` after a call reads as `tool_calls`, and a call cut short as `length`. */
  reason: FinishReason
  /** The server's own word. */
  rawReason?: string
  usage?: TokenUsage
  /** The reply as history, with signed reasoning. Append it to the prompt to go on. */
  messages: Message[]
}

export type QueryEvent =
  | { type: 'text'; delta: string }
  | { type: 'reasoning'; delta: string }
  /** Only with `streamArguments`. A call's first has an empty `delta`. */
  | { type: 'tool_call_delta'; id: string; name: string; delta: string }
  | ({ type: 'tool_call' } & ModelToolCall)
  | ({ type: 'finish' } & Finish)

type WithOptionalId<Item> = Item extends unknown ? Omit<Item, 'id'> & { id?: string } : never

/** An AG-UI message, whose `id` may be left out. */
export type PromptMessage = WithOptionalId<Message>

export interface TurnOptions {
  system?: string
  /** Told to the model. A query runs none of them. */
  tools?: readonly AnyTool[]
  toolChoice?: 'auto' | 'none' | 'required' | { name: string }
  /** `false` keeps reasoning from being shown. What the endpoint needs back is still kept in the history. */
  reasoning?: boolean
  signal?: AbortSignal
}

export interface TurnRequest extends TurnOptions {
  messages: readonly PromptMessage[]
  /** Call ids that are in use, besides those in `messages`. */
  takenCallIds?: Iterable<string>
}

export interface TurnEnd {
  type: 'end'
  calls: ModelToolCall[]
  finish: Finish
}

/** An endpoint and its settings. Make one with `createModel`, and pass it to `query` or `modelAgent`. */
export interface Model {
  readonly name: string
  readonly protocol: Protocol
  /** One reply as the AG-UI events of each read, then its end. `query` is the friendly form. */
  stream(request: TurnRequest): AsyncIterable<(AgentEvent | TurnEnd)[]>
}
