import { isContainer, isEqual, isObject, member } from '../json/value.js'
import { messageOf } from '../protocol/error.js'
import type { Message } from '../protocol/types.js'
import type { Driver } from './driver.js'
import { readHistory } from './history.js'
import type { Parts } from './parts.js'
import type { QueueItem } from './queue.js'
import { describeThread, restoreThread } from './restore.js'
import { ThreadConflictError, type SavedRun, type SavedThread, type ThreadStorage } from './saved.js'

/** Whether two values are one once stored as JSON, which drops members that are `undefined`. */
function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (!isContainer(a) || !isContainer(b) || Array.isArray(a) !== Array.isArray(b)) return false
  return Object.keys({ ...a, ...b }).every((key) => isSameJson(member(a, key), member(b, key)))
}

/** Knows what storage holds of one thread, and carries changes either way. */
export class StoredCopy {
  /** The last save failed. */
  unsaved = false
  /** That was not for a conflict alone, and has been reported. */
  failing = false
  /** What storage last gave or took: `null` for nothing, and `undefined` before the first load. */
  private stored: SavedThread | null | undefined
  /** The thread as it was then, if it had nothing more to save. */
  private described: SavedThread | undefined
  private messages: readonly Message[] | undefined
  private foreignRun: SavedRun | undefined
  private aside: readonly QueueItem[] = []

  constructor(
    private readonly parts: Parts,
    private readonly storage: ThreadStorage,
    private readonly driver: Driver,
    private readonly scope: string | undefined,
  ) {}

  /** Whether the person has queued or edited something that is still to be saved. */
  get hasInput(): boolean {
    const { queue, conversation } = this.parts
    return conversation.state.edits !== undefined || queue.items.some(({ saved }) => !saved)
  }

  /** Brings the thread up to date, and gives the run that is in progress elsewhere. */
  async load(hasCommands: () => boolean): Promise<SavedRun | undefined> {
    const { parts, driver, stored: before } = this
    const { conversation, queue, options, report, threadId } = parts
    const given = (await this.storage.load(threadId, { scope: this.scope })) ?? null
    const isEvents = isObject(given) && Symbol.asyncIterator in given
    if (!isEvents && isSameJson(before, given)) {
      this.stored = given as SavedThread | null
      return this.foreignRun
    }
    const found = await readHistory(given, threadId, options, report)
    if (found) {
      const { released } = queue
      const { movingOn } = driver
      const asked = conversation.interrupts.unanswered
      const hasOwn = this.unsaved && conversation.messages.seal() !== this.messages
      this.foreignRun = restoreThread(parts, driver, found, hasOwn)
      queue.released = released && hasCommands()
      // A message must not cancel a question that another tab's run raised after it was sent.
      driver.movingOn =
        movingOn &&
        queue.released &&
        (before === undefined || isEqual(asked, conversation.interrupts.unanswered))
    } else if (before) this.empty()
    this.remember(isEvents ? found : (given as SavedThread | null))
    return this.foreignRun
  }

  async save(): Promise<'saved' | 'failed' | 'conflict'> {
    const { parts, stored, scope } = this
    const thread = describeThread(parts, this.driver)
    this.foreignRun = undefined
    try {
      if (isEqual(this.described, thread) && !this.unsaved) return 'saved'
      await this.storage.save!(parts.threadId, thread, { scope, previous: stored })
      this.stored = this.described = thread
      this.messages = thread.messages
      this.unsaved = this.failing = false
      return 'saved'
    } catch (error) {
      // A queued message that is marked as saved and is not in storage would count as sent by another tab.
      for (const item of parts.queue.items) item.saved = stored?.queue?.some(({ id }) => id === item.id)
      const isConflict = error instanceof ThreadConflictError
      // The load that follows a conflict mends it.
      if (!this.failing && (this.unsaved || !isConflict)) {
        this.failing = true
        parts.report({ code: 'save-failed', message: `The thread could not be saved: ${messageOf(error)}` })
      }
      this.unsaved = true
      return isConflict ? 'conflict' : 'failed'
    }
  }

  /** The task that stores what was queued or unqueued here while another tab has the thread, if there is any. */
  setAside(): (() => Promise<void>) | undefined {
    const { parts, storage, scope, aside } = this
    const { items } = parts.queue
    const fresh = items.filter((item) => !item.saved && !aside.includes(item))
    const removed = aside.filter((item) => !items.includes(item)).map(({ id }) => id)
    if (!storage.setAside || fresh.length + removed.length === 0) return undefined
    this.aside = [...aside.filter((item) => items.includes(item)), ...fresh]
    const added = fresh.map(({ resolve: _resolve, saved: _saved, ...item }) => item)
    return async () => {
      try {
        await storage.setAside!(parts.threadId, { added, removed }, { scope })
        for (const item of fresh) item.saved = true
      } catch {
        // They are still in the queue, which is saved when this thread's turn comes.
      }
    }
  }

  /** The thread has been deleted from this page, along with whatever was not saved. */
  erase(): void {
    const { queue, conversation } = this.parts
    for (const item of queue.items) item.saved = true
    conversation.state.commit()
    this.empty()
    this.remember(null)
  }

  /** A deleted thread must not come back with the next save. */
  private empty() {
    const { parts, driver } = this
    const { released } = parts.queue
    restoreThread(parts, driver, { messages: [], state: parts.options.initialState ?? {} }, false)
    parts.queue.released = released
    this.foreignRun = undefined
    this.unsaved = false
  }

  private remember(stored: SavedThread | null) {
    const { parts } = this
    this.stored = stored
    this.described = this.hasInput || this.foreignRun ? undefined : describeThread(parts, this.driver)
    if (!this.unsaved) this.messages = parts.conversation.messages.seal()
  }
}
