import { toAgentError, type AgentError } from '../protocol/error.js'
import type { Driver } from './driver.js'
import type { Keeper, Parts } from './parts.js'
import { guard } from './publisher.js'
import { unstartedRun } from './run-history.js'
import type { SavedRun, ThreadStorage } from './saved.js'
import type { StorageSync } from './storage-sync.js'

/** What a thread shows of its storage, and the commands that wait for it. */
export interface Gate {
  loaded: boolean
  loadError: AgentError | undefined
  /** A run in storage that is not this thread's own: another tab's, or one that a closed page left. */
  foreignRun: SavedRun | undefined
  /** Whether anyone is looking. Only then are other tabs followed, and a run that was left taken over. */
  watched: boolean
  readonly pending: { run: () => void; drop: () => void }[]
  dropPending(): void
  /** A load has failed, now or earlier. Nothing that waits for it may go. */
  fail(cause: unknown): void
}

/**
 * Holds a thread's commands back until its storage allows them. The work is `StorageSync`'s, which is loaded on
 * first use, so that an app with no storage does not download it.
 */
export class Persistence implements Keeper, Gate {
  loaded = false
  loadError: Gate['loadError']
  foreignRun: Gate['foreignRun']
  watched = false
  readonly pending: Gate['pending'] = []
  private sync: StorageSync | undefined
  private importing: Promise<StorageSync> | undefined

  constructor(
    private readonly parts: Parts,
    private readonly storage: ThreadStorage,
    private readonly driver: () => Driver,
  ) {}

  get saveFailed(): boolean {
    return this.sync?.copy.failing ?? false
  }

  get ready(): boolean {
    return this.sync?.ready ?? false
  }

  /** Runs `command` as soon as the thread may be changed. It gives `undefined` if Stop or a failed load comes first. */
  whenReady<Value>(command: () => Value): Value | Promise<Awaited<Value> | undefined> {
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
      this.proceed()
    })
  }

  stop(): void {
    this.dropPending()
    if (this.importing) this.withSync((sync) => sync.stop())
  }

  setWatched(watched: boolean): void {
    this.watched = watched
    this.proceed()
  }

  /** Tries a failed load again. */
  load(): void {
    this.loaded = false
    this.loadError = undefined
    this.proceed()
  }

  save(urgent: boolean): Promise<void> | void {
    return this.sync?.save(urgent)
  }

  rest(): void {
    this.sync?.rest()
  }

  fail(cause: unknown): void {
    const { parts, loadError } = this
    const error = (this.loadError = toAgentError(cause, 'network', 'The thread could not be loaded'))
    parts.queue.settle(() => unstartedRun({ type: 'error', error }))
    this.dropPending()
    parts.publish(true)
    if (!loadError) guard(() => parts.options.onError?.(error))
  }

  dropPending(): void {
    for (const { drop } of this.pending.splice(0)) drop()
  }

  private proceed() {
    this.withSync((sync) => sync.proceed())
  }

  private withSync(action: (sync: StorageSync) => void) {
    if (this.sync) return action(this.sync)
    this.importing ??= import('./storage-sync.js').then(
      ({ StorageSync }) => (this.sync = new StorageSync(this.parts, this.storage, this.driver(), this)),
    )
    this.importing.then(action, (cause: unknown) => {
      this.importing = undefined
      this.fail(cause)
    })
  }
}
