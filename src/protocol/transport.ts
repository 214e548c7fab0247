import type { Diagnostic } from './diagnostics.js'
import type { RunAgentInput } from './types.js'

export type ConnectionState = 'idle' | 'connecting' | 'open' | 'reconnecting'

export type Notice =
  | { type: 'diagnostic'; diagnostic: Diagnostic }
  | { type: 'connection'; state: 'open' | 'reconnecting' }
  /** Rejoining with this cursor gives every event after the ones yielded so far. */
  | { type: 'cursor'; cursor: string }

export interface Link {
  /** Aborted when the client is done with the run. `isStop(signal)` tells Stop from letting go. */
  signal: AbortSignal
  /** Given to rejoin a run instead of starting one. */
  cursor?: string
  report: (notice: Notice) => void
}

/**
 * Turns a run input into events. It yields one event or an array of them per read, and the text of any frame that
 * it could not decode. It fails by throwing, best an `AgentError`.
 */
export type Transport = (input: RunAgentInput, link: Link) => AsyncIterable<unknown>

const STOPPED = 'The run was stopped.'

/** The reason to abort a link with: `stop` ends the agent's work, and `release` only stops listening. */
export const abortReason = (kind: 'stop' | 'release'): DOMException =>
  new DOMException(kind === 'stop' ? STOPPED : 'The run was let go.', 'AbortError')

/** Whether `signal` was aborted by Stop. If not, a run that can be rejoined should go on. */
export const isStop = (signal: AbortSignal): boolean =>
  (signal.reason as Error | undefined)?.message === STOPPED
