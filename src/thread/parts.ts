import type { Diagnostic } from '../protocol/diagnostics.js'
import type { Context } from '../protocol/types.js'
import type { Conversation } from './conversation.js'
import type { Queue } from './queue.js'
import type { RunHistory } from './run-history.js'
import type { ThreadOptions, Traffic } from './types.js'

/** What the parts of one thread share. */
export interface Parts {
  readonly threadId: string
  /** Replaced by `setOptions`, so read it at each use. */
  options: ThreadOptions<unknown>
  readonly conversation: Conversation
  readonly queue: Queue
  readonly runs: RunHistory
  readonly context: Set<() => Context | undefined>
  readonly report: (diagnostic: Diagnostic) => void
  readonly inspect: (traffic: Traffic) => void
  /** Publishes at once if `urgent`, and otherwise with the next frame. */
  readonly publish: (urgent: boolean) => void
}

/** What a thread's driver needs of its storage. */
export interface Keeper {
  /** Something has changed. An urgent change is saved at once, and the promise says when that is done. */
  save(urgent: boolean): Promise<void> | void
  /** Nothing is at work, so others may have the thread once it is saved. */
  rest(): void
}
