import type { Interrupt, Message, UserMessage } from '../protocol/types.js'
import type { Answer, MessageInfo, Run, RunOptions, ToolCallStatus } from './types.js'

/** What a thread keeps about a message besides the message itself. */
export interface MessageNote extends Pick<MessageInfo, 'runId' | 'ending'> {
  /** On a user message: the state that went out with it. */
  state?: unknown
}

export interface OpenInterrupt extends Interrupt {
  /** Set once it is answered, while others are not. */
  answer?: Answer
  /** The agent refused a request with this answer, so only a retry sends it again. */
  refused?: boolean
  /**
   * How it is answered if not by `resume`: by running a frontend tool, or by `forwardedProps.command`.
   * `result` is no question: the agent asks for a frontend tool's result, and gets it in `resume`.
   */
  via?: 'tool' | 'command' | 'result'
  /** For `command`: the custom event's value. */
  event?: unknown
  /** The run that raised it. */
  runId?: string
}

/** The part of a conversation from some point on. Only `messages` is needed. */
export interface SavedBranch {
  messages: readonly Message[]
  state?: unknown
  interrupts?: readonly OpenInterrupt[]
  notes?: readonly (readonly [messageId: string, note: MessageNote])[]
  /** The calls that have no result, or were declined. */
  calls?: readonly (readonly [toolCallId: string, status: ToolCallStatus])[]
  forks?: readonly Fork[]
}

export interface Fork {
  /** The id of the message that the versions follow, or `null` at the start of the thread. */
  after: string | null
  /** In the order made. The one that is shown is `null` here, since its messages follow in the branch itself. */
  versions: readonly (SavedBranch | null)[]
}

/** The person's unsent edits to the state: `mine` is what they made of `base`. */
export interface StateEdits {
  base: unknown
  mine: unknown
}

export interface SavedQueueItem {
  id: string
  message?: UserMessage
  options?: RunOptions
  /** Starts a branch: in place of this user message if there is a `message`, else after it (`null` is the start). */
  from?: string | null
}

export interface SavedRun {
  /** Absent while only frontend tools are at work. */
  id?: string
  /** Where to rejoin, and the conversation as it stood there. Absent if the run cannot be rejoined. */
  rejoin?: { cursor: string; messages: readonly Message[]; state: unknown }
  edits?: StateEdits
}

/** A thread as plain data. What has not changed since the last save keeps its identity, and nothing is mutated. */
export interface SavedThread extends SavedBranch {
  queue?: readonly SavedQueueItem[]
  /** The run in progress. */
  run?: SavedRun
  /** The runs that have ended, oldest first. An error in an outcome is a plain object here. */
  runs?: readonly Run[]
  /** The last run's error is still shown, and can be retried. */
  failed?: boolean
  /** The person has had a hand in the state. */
  touched?: boolean
}

export interface StorageContext {
  /** The user's id. */
  scope?: string | undefined
}

export interface SaveContext extends StorageContext {
  /** What the caller last loaded or saved, or `null` if it found nothing: the version that this one replaces. */
  previous?: SavedThread | null
}

export interface LockContext extends StorageContext {
  /** To be called on a `requestStop` while the lock is held. */
  onStop?: () => void
}

export interface QueueChange {
  added: readonly SavedQueueItem[]
  removed: readonly string[]
}

export interface ListContext extends StorageContext {
  /** The `nextCursor` of the page before. */
  cursor?: string | undefined
  limit: number
  signal?: AbortSignal
}

/** A thread as a list shows it. */
export interface ThreadSummary {
  id: string
  title?: string | undefined
  /** In ms since 1970. */
  updatedAt?: number | undefined
}

export interface ThreadPage {
  threads: readonly ThreadSummary[]
  /** Absent on the last page. */
  nextCursor?: string | null | undefined
}

/** Where threads are kept. A backend that keeps them itself needs only `load`. */
export interface ThreadStorage {
  /** The thread, `undefined` if there is none yet, or its history as AG-UI events (one or an array per item). */
  load(threadId: string, context: StorageContext): Loaded | Promise<Loaded>
  /**
   * Called after each command and run, and about once a second while a reply streams. Saves never overlap.
   * It may throw a `ThreadConflictError` if what is stored is no longer `context.previous`.
   */
  save?(threadId: string, thread: SavedThread, context: SaveContext): unknown
  /**
   * Takes the sole right to change a thread, and gives the function that hands it back. A thread holds it from a
   * command until all is saved. It loads again each time it gets it, which costs nothing if `load` gives the very
   * object that it last gave or was given.
   */
  lock?(threadId: string, context: LockContext): Promise<() => void>
  /**
   * Keeps queued messages, or drops them by id, while someone else holds the lock. `load` gives them at the end of
   * `queue`, until a save replaces a version that had them.
   */
  setAside?(threadId: string, change: QueueChange, context: StorageContext): unknown
  /** Asks whoever holds the lock to stop their run. */
  requestStop?(threadId: string, context: StorageContext): void
  /** Calls `onChange` when the thread may have been saved or removed, until the returned function is called. */
  watch?(threadId: string, onChange: () => void, context: StorageContext): () => void

  /** One page of threads, the latest first. */
  list?(context: ListContext): ThreadPage | Promise<ThreadPage>
  /** Calls `onChange` when the list may have changed, until the returned function is called. */
  watchList?(onChange: () => void, context: StorageContext): () => void
  /** Adds an empty thread to the list. */
  create?(thread: ThreadSummary, context: StorageContext): unknown
  rename?(threadId: string, title: string, context: StorageContext): unknown
  remove?(threadId: string, context: StorageContext): unknown
  /** Removes every thread of the scope. */
  clear?(context: StorageContext): unknown
}

type Loaded = SavedThread | AsyncIterable<unknown> | undefined | null

/** A save was refused because someone else has saved or removed the thread. The thread then loads it again. */
export class ThreadConflictError extends Error {
  override name = 'ThreadConflictError'

  constructor(message = 'It was changed or removed elsewhere.') {
    super(message)
  }
}
