import type { AgentEvent, Interrupt, Metadata, RunAgentInput } from '../protocol/types.js'

/** What an action can do within the run that plays it. */
export interface Stage {
  input: RunAgentInput
  /** The run ends with these, if there are any. */
  interrupts: Interrupt[]
  result?: unknown
  metadata?: Metadata
  /** An id that no other message or call of the thread has. */
  nextId(kind: string): string
  wait(ms: number): Promise<void>
  /** Resolves on the transport's next `release`. */
  hold: () => Promise<void>
  /** Plays a script as part of this action. */
  play: (script: Script) => AsyncIterable<Beat>
}

/** An event, or `null` to end the stream there. */
export type Beat = AgentEvent | null

export type Action = (stage: Stage) => AsyncIterable<Beat> | Iterable<Beat> | Promise<void> | void

/** What an agent does in one run: text to say, a raw event, an action such as `callTool(…)`, or a list of them. */
export type Script = string | AgentEvent | Action | readonly Script[]
