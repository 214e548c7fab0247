import { isEqual, reuse } from '../json/value.js'
import { messageOf, toAgentError, type AgentError } from '../protocol/error.js'
import type { Driver } from './driver.js'
import type { Keeper, Parts } from './parts.js'
import { guard } from './publisher.js'
import { describeThread, replayHistory, restoreThread } from './restore.js'
import { unstartedRun } from './run-history.js'
import type { SavedRun, SavedThread, ThreadStorage } from './saved.js'

const STREAMING_SAVE_MS = 1000

interface Pending {
  run: () => void
  drop: () => void
}

/**
 * Keeps a thread and its storage in step. The thread is changed only once it is loaded and, where the storage has a
 * lock, only under that lock, so a short or stale history is never sent or saved.
 */
export class Persistence implements Keeper {
  loaded = false
  loadError: AgentError | undefined
  /** A run in storage that is not this thread's own: another tab's, or one that a closed page left. */
  foreignRun: SavedRun | undefined
  private readonly context
  private started = false
  private watched = false
  private unwatch: (() => void) | undefined
  private locking = false
  private unlock: (() => void) | undefined
  private resting = true
  private pending: Pending[] = []
  /** Loads, saves and unlocking happen one at a time, in order. */
  private tasks: Promise<void> = Promise.resolve()
  private nextSave: Promise<void> | undefined
  private timer: ReturnType<typeof setTimeout> | undefined
  /** What storage is known to hold, and the thread as it was then. */
  private known: { stored: unknown; thread: SavedThread } | undefined
  private unsaved = false

  constructor(
    private readonly parts: Parts,
    private readonly storage: ThreadStorage,
    private readonly driver: () => Driver,
  ) {
    this.context = { scope: parts.options.scope }
  }

  get ready(): boolean {
    return (
      this.loaded && !this.loadError && !this.locking && (!this.storage.lock || this.unlock !== undefined)
    )
  }

  /** Runs `command` as soon as the thread may be changed. It gives `undefined` if Stop or a failed load comes first. */
  whenReady<Value>(command: () => Value): Value | Promise<Awaited<Value> | undefined> {
    this.resting = false
    if (this.ready) return command()
    return new Promise((resolve, reject) => {
      const run = () => {
        try {
          resolve(command() as Awaited<Value>)
        } catch (error) {
          reject(error)
        }
      }
      this.pending.push({ run, drop: () => resolve(undefined) })
      if (this.started) this.proceed()
      else void this.load()
    })
  }

  dropPending(): void {
    for (const { drop } of this.pending.splice(0)) drop()
  }

  /** Whether anyone is looking. Only then are other tabs followed, and a run that was left taken over. */
  setWatched(watched: boolean): void {
    const { storage, parts } = this
    this.watched = watched
    this.unwatch?.()
    this.unwatch = watched ? storage.watch?.(parts.threadId, this.refresh, this.context) : undefined
    if (!watched) return
    if (!this.started) void this.load()
    else if (storage.watch) this.refresh()
    else this.proceed()
  }

  load(): Promise<void> {
    this.started = true
    if (this.loadError) this.loaded = false
    this.loadError = undefined
    return this.enqueue(() => this.read()).then(() => this.proceed())
  }

  save(urgent: boolean): Promise<void> | void {
    if (!this.storage.save) return
    // A tool's result can come after Stop, when the lock is gone.
    if (!this.ready) return void (urgent && this.loaded && this.whenReady(() => this.driver().advance()))
    if (!urgent) return void (this.timer ??= setTimeout(() => void this.save(true), STREAMING_SAVE_MS))
    clearTimeout(this.timer)
    this.timer = undefined
    return (this.nextSave ??= this.enqueue(() => this.write()))
  }

  rest(): void {
    this.resting = true
    // After the save that this tick asks for.
    queueMicrotask(() => {
      const { tasks } = this
      void tasks.then(() => {
        if (!this.resting || this.locking || this.driver().busy) return
        if (tasks !== this.tasks) return this.rest()
        this.unlock?.()
        this.unlock = undefined
      })
    })
  }

  private readonly refresh = () => {
    if (this.loaded && !this.loadError && !this.unlock) void this.load()
  }

  private enqueue(task: () => Promise<void>) {
    return (this.tasks = this.tasks.then(task))
  }

  private async read() {
    const { parts, storage } = this
    try {
      const found = await storage.load(parts.threadId, this.context)
      const stored = found && Symbol.asyncIterator in found ? await replayHistory(found, parts) : found
      if (this.driver().busy || (this.known && isEqual(this.known.stored, stored))) return
      // A thread that was stored and is gone has been deleted, and must not come back with the next save.
      const next =
        stored ?? (this.known?.stored ? { messages: [], state: parts.options.initialState ?? {} } : undefined)
      if (next) restoreThread(parts, this.driver(), next, this.unsaved)
      this.foreignRun = next?.run
      this.known = { stored, thread: this.baseline() }
    } catch (cause) {
      this.fail(cause)
    } finally {
      this.loaded = true
    }
  }

  /** The thread as it would be saved now, less what was changed here and is still to be saved. */
  private baseline(): SavedThread {
    const { conversation, queue, runs } = this.parts
    const changed = this.unsaved || conversation.state.edits || queue.items.length > 0 || this.foreignRun
    return changed ? { messages: [] } : { ...conversation.describe(), queue: [], runs: runs.describe() }
  }

  private async write() {
    const { parts, storage, known } = this
    this.nextSave = undefined
    if (!this.ready) return
    const thread = reuse(known?.thread, describeThread(parts, this.driver()))
    if (thread === known?.thread) return
    try {
      await storage.save!(parts.threadId, thread, this.context)
      this.known = { stored: thread, thread }
      this.unsaved = false
    } catch (error) {
      if (!this.unsaved)
        parts.report({ code: 'save-failed', message: `The thread could not be saved: ${messageOf(error)}` })
      this.unsaved = true
      parts.publish(true)
    }
  }

  private fail(cause: unknown) {
    const { parts } = this
    const error = (this.loadError = toAgentError(cause, 'network', 'The thread could not be loaded'))
    guard(() => parts.options.onError?.(error))
  }

  private proceed() {
    const { parts, foreignRun, loadError } = this
    const takesOver = foreignRun && (this.watched || this.pending.length > 0)
    if (loadError) {
      parts.queue.settle(() => unstartedRun({ type: 'error', error: loadError }))
      this.dropPending()
      this.rest()
    } else if (this.ready) {
      if (takesOver) {
        this.foreignRun = undefined
        this.resting = false
        this.driver().recover(foreignRun)
      }
      const pending = this.pending.splice(0)
      for (const { run } of pending) run()
      if (takesOver || pending.length > 0) this.driver().advance()
      else this.rest()
    } else if (this.loaded && !this.locking && (takesOver || this.pending.length > 0)) void this.acquire()
    parts.publish(true)
  }

  private async acquire() {
    this.locking = true
    try {
      this.unlock ??= await this.storage.lock!(this.parts.threadId, this.context)
      await this.enqueue(() => this.read())
    } catch (cause) {
      this.fail(cause)
    }
    this.locking = false
    this.proceed()
  }
}
