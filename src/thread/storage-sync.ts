import type { Driver } from './driver.js'
import type { Parts } from './parts.js'
import type { Gate } from './persistence.js'
import { guard } from './publisher.js'
import { enlist, type LiveThread } from './removal.js'
import type { SavedRun, ThreadStorage } from './saved.js'
import { StoredCopy } from './stored-copy.js'

const STREAMING_SAVE_MS = 1000
/** The waits before a failed save is tried again. After the last, it takes another change. */
const RETRY_MS = [0, 1000, 2000, 4000, 8000, 16_000, 32_000]

/**
 * Decides when a thread loads, locks and saves. The thread is changed only once it is loaded and, where the storage
 * has a lock, only under that lock, so a short or stale history is never sent or saved.
 */
export class StorageSync implements LiveThread {
  readonly threadId: string
  readonly scope: string | undefined
  readonly copy: StoredCopy
  private unwatch: (() => void) | undefined
  private locking = false
  private unlock: (() => void) | undefined
  /** Loads, saves and unlocking happen one at a time, in order. */
  private tasks: Promise<void> = Promise.resolve()
  private reads = 0
  private nextRead: Promise<void> | undefined
  private nextSave: Promise<void> | undefined
  private saveTimer: ReturnType<typeof setTimeout> | undefined
  private retryTimer: ReturnType<typeof setTimeout> | undefined
  private retries = 0
  /** Storage changed at a time when it could not be read. */
  private behind = false
  /** Stop came before this thread's turn, so a run that it finds then is to end. */
  private stopping = false
  /** A save met a conflict, and storage has not been read since. */
  private overtaken = false

  constructor(
    private readonly parts: Parts,
    private readonly storage: ThreadStorage,
    private readonly driver: Driver,
    private readonly gate: Gate,
  ) {
    this.threadId = parts.threadId
    this.scope = parts.options.scope
    this.copy = new StoredCopy(parts, storage, driver, this.scope)
    enlist(storage, this)
  }

  get ready(): boolean {
    return this.hasTurn && this.reads === 0 && !this.gate.foreignRun
  }

  /** Takes the next step toward what is wanted: a load, the lock, or the commands that wait. */
  proceed(): void {
    const { gate } = this
    this.follow()
    // Another tab's run may last long, and this page may close before it ends.
    const setAside = gate.foreignRun && !this.hasTurn && this.copy.setAside()
    if (setAside) void this.enqueue(setAside)
    if (this.reads > 0) return
    const wanted = gate.pending.length > 0 || (gate.foreignRun !== undefined && gate.watched)
    if (gate.loadError) {
      if (gate.pending.length > 0) gate.fail(gate.loadError)
    } else if (!gate.loaded) this.read()
    else if (wanted && this.hasTurn) this.takeTurn()
    else if (wanted && !this.locking) void this.acquire()
    this.rest()
  }

  save(urgent: boolean): Promise<void> | void {
    if (!this.storage.save) return
    // A tool's result can come after Stop, when the lock is gone.
    if (!this.ready) return urgent && this.gate.loaded ? this.saveInTurn() : undefined
    if (!urgent) return void (this.saveTimer ??= setTimeout(() => void this.save(true), STREAMING_SAVE_MS))
    clearTimeout(this.saveTimer)
    this.saveTimer = undefined
    if (this.driver.busy) this.retries = 0
    return (this.nextSave ??= this.enqueue(() => this.write()))
  }

  /** Hands the lock back once nothing is at work and all is saved. */
  rest(): void {
    // After the save that this tick asks for.
    queueMicrotask(() => {
      const { tasks } = this
      void tasks.then(() => {
        if (tasks !== this.tasks) return this.rest()
        if (this.working) return
        this.release()
        if (this.behind) this.refresh()
      })
    })
  }

  /** The part of Stop that storage plays. A thread that nobody watches is being left, and spares other tabs' runs. */
  stop(): void {
    const { gate, storage, threadId, scope } = this
    if (!gate.watched) this.giveUpSaving()
    if (this.ready || gate.loadError) return
    const stopsOther = gate.watched && gate.foreignRun !== undefined
    if (stopsOther) guard(() => storage.requestStop?.(threadId, { scope }))
    if (!stopsOther && !this.copy.hasInput) return
    this.stopping = true
    this.saveInTurn()
  }

  async settle(): Promise<void> {
    this.gate.dropPending()
    this.halt()
    await this.tasks
    this.giveUpSaving()
  }

  erase(): void {
    this.driver.halt()
    this.copy.erase()
    this.gate.foreignRun = this.gate.loadError = undefined
    this.parts.publish(true)
  }

  private get hasTurn(): boolean {
    return this.gate.loaded && !this.gate.loadError && (!this.storage.lock || this.unlock !== undefined)
  }

  private get working(): boolean {
    return this.driver.busy || this.driver.holds > 0
  }

  private follow() {
    const { gate, storage, threadId, scope, unwatch } = this
    if (!storage.watch || gate.watched === (unwatch !== undefined)) return
    // Set first, since a storage may call back at once.
    this.unwatch = gate.watched ? () => {} : undefined
    guard(() => (unwatch ? unwatch() : (this.unwatch = storage.watch!(threadId, this.refresh, { scope }))))
    if (gate.watched) this.refresh()
  }

  private readonly refresh = () => {
    if (this.gate.loadError) return
    this.behind = this.working || this.unlock !== undefined
    if (this.behind) return
    // What could not be saved is merged with storage only where the result can be saved at once.
    if (this.copy.unsaved && this.storage.lock) this.saveInTurn()
    else this.read()
  }

  private readonly halt = () => {
    if (!this.ready) return
    this.driver.halt()
    this.driver.advance()
  }

  private saveInTurn() {
    this.gate.pending.push({ run() {}, drop() {} })
    this.proceed()
  }

  private enqueue(task: () => Promise<void>) {
    return (this.tasks = this.tasks.then(task))
  }

  private read() {
    const { gate, parts } = this
    if (this.nextRead) return
    this.reads++
    this.nextRead = this.enqueue(async () => {
      this.nextRead = undefined
      try {
        gate.foreignRun = await this.copy.load(() => gate.pending.length > 0)
        gate.loaded = true
        this.overtaken = false
      } catch (cause) {
        gate.fail(cause)
      }
      this.reads--
      this.proceed()
      parts.publish(true)
    })
  }

  private async write() {
    this.nextSave = undefined
    if (!this.hasTurn || this.overtaken) return
    const { failing } = this.copy
    const result = await this.copy.save()
    if (failing) this.parts.publish(true)
    clearTimeout(this.retryTimer)
    if (result === 'saved') return void (this.retries = 0)
    if (result === 'conflict') this.giveWay()
    this.parts.publish(true)
    // A run saves again by itself.
    const wait = this.driver.busy ? undefined : RETRY_MS[this.retries++]
    if (wait === undefined) return
    this.retryTimer = setTimeout(() => this.saveInTurn(), wait)
    // A script must be able to exit while its storage is down.
    this.retryTimer.unref?.()
  }

  /** Whoever has the thread now may have rejoined this very run, so it is let go and not stopped. */
  private giveWay() {
    const message = 'The thread was changed elsewhere, so its run here has ended.'
    if (this.driver.busy) this.parts.report({ code: 'thread-conflict', message })
    this.driver.stream?.abort('release')
    this.driver.halt()
    this.driver.advance()
    this.release()
    this.overtaken = true
    if (!this.storage.lock) this.read()
  }

  private release() {
    if (this.unlock) guard(this.unlock)
    this.unlock = undefined
  }

  private giveUpSaving() {
    clearTimeout(this.retryTimer)
    this.retries = RETRY_MS.length
  }

  private async acquire() {
    this.locking = true
    try {
      this.unlock = await this.storage.lock!(this.threadId, { scope: this.scope, onStop: this.halt })
      this.locking = false
      this.read()
    } catch (cause) {
      this.locking = false
      this.gate.fail(cause)
    }
  }

  private takeTurn() {
    const { gate, driver } = this
    const { foreignRun } = gate
    gate.foreignRun = undefined
    if (foreignRun) this.recover(foreignRun)
    this.stopping = false
    for (const { run } of gate.pending.splice(0)) run()
    driver.advance()
  }

  private recover(run: SavedRun) {
    const { driver } = this
    const { queue } = this.parts
    // What the person sent meanwhile goes however that run ends, but cancels no question that it raises.
    const { released } = queue
    driver.movingOn = false
    driver.recover(run)
    queue.released ||= released
    if (!this.stopping) return
    // By then the transport has the run's cursor, and so can end it on the server.
    queueMicrotask(() => {
      driver.halt()
      queue.released = released
      driver.advance()
    })
  }
}
