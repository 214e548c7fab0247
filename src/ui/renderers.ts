import type { ReactNode } from 'react'
import type { JsonObject } from '../json/value.js'
import type { Tool } from '../protocol/tool.js'
import type { ActivityMessage } from '../protocol/types.js'
import type { AgentError } from '../protocol/error.js'
import type { Turn } from '../react/turns.js'
import type { Answer, Interrupt, Step, Subagent, ToolCall, ToolCallStatus } from '../thread/types.js'
import type { Renderer } from './slot.js'

/** Arguments as they stream: any member may be missing, and any string cut short. */
export type PartialArgs<Args> = Args extends readonly (infer Item)[]
  ? PartialArgs<Item>[]
  : Args extends object
    ? { [Key in keyof Args]?: PartialArgs<Args[Key]> }
    : Args extends string
      ? string
      : Args

type WholeStatus = 'running' | 'waiting' | 'complete'

/** What a tool's renderer gets. Narrow by `status` to get whole arguments. */
export type ToolProps<Args = JsonObject, Result = unknown> = ToolCallProps & {
  /** Parsed, if it is JSON. */
  result: Result | undefined
  /** Answers a call that is `waiting` because its tool has no `execute`. */
  addResult: (result: Result) => Promise<unknown>
} & (
    | { status: WholeStatus; args: Args }
    | { status: Exclude<ToolCallStatus, WholeStatus>; args: PartialArgs<Args> }
  )

export interface ToolRenderer {
  name: string
  render: Renderer<ToolProps>
}

/**
 * Gives a tool its own drawing, with types from its definition or, for the agent's own tools, from you.
 *
 * @example
 * renderTool<{ city: string }, { celsius: number }>('weather', ({ args, result }) => <p>{args.city}: {result?.celsius}</p>)
 */
export function renderTool<Args = JsonObject, Result = unknown>(
  tool: Tool<Args, Result> | string,
  render: Renderer<ToolProps<Args, Result>>,
): ToolRenderer {
  return {
    name: typeof tool === 'string' ? tool : tool.name,
    render: render as unknown as Renderer<ToolProps>,
  }
}

export interface InterruptProps {
  interrupt: Interrupt
  /** Rejects when the payload does not fit the interrupt's `responseSchema`. */
  answer: (answer: Answer) => Promise<unknown>
}

export interface ActivityProps {
  message: ActivityMessage
}

export interface TurnProps {
  turn: Turn
}

export interface TextProps {
  text: string
  streaming?: boolean | undefined
}

export interface ToolCallProps {
  /** The call as the thread holds it. */
  call: ToolCall
  /** The call is still `waiting`, but only for the thread's other questions: the person has answered its own. */
  answered?: boolean | undefined
}

export interface StepsProps {
  steps: readonly Step[]
}

export interface SubagentProps {
  /** Missing in plain history, which keeps a subagent's messages but not its name. */
  subagent?: Subagent | undefined
  children?: ReactNode
}

export interface ErrorProps {
  error: AgentError
  retry: () => void
}

/** Replacements for the built-in parts. Each gets the props of the part that it replaces, so it can wrap that part. */
export interface ChatComponents {
  UserMessage?: Renderer<TurnProps>
  AssistantMessage?: Renderer<TurnProps>
  Markdown?: Renderer<TextProps>
  Reasoning?: Renderer<TextProps>
  ToolCallCard?: Renderer<ToolCallProps>
  Approval?: Renderer<InterruptProps>
  Steps?: Renderer<StepsProps>
  SubagentCard?: Renderer<SubagentProps>
  ErrorNotice?: Renderer<ErrorProps>
  EmptyState?: Renderer<object>
}
