import type { AgentError } from '../protocol/error.js'
import type { Sink } from '../protocol/types.js'

/** What `room` gives when there is room now. A loop that writes tokens need not wait for it. */
export const ROOM = /* @__PURE__ */ Promise.resolve()

/** Where a run's events go. */
export interface Wire {
  write: Sink
  /** Whether the reader is in the agent's own process. */
  readonly inProcess?: boolean
  /** The error, if the wire will take no more from the agent. The events that end a run always pass. */
  overLimit(): AgentError | undefined
  /** Resolves when there is room for more. */
  room(): Promise<void>
  close(): void
}
