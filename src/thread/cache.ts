import { guard } from './publisher.js'
import { isBusy } from './status.js'
import type { Thread, ThreadSnapshot } from './types.js'

export interface ThreadCacheOptions {
  /** How long a thread is kept once it is neither shown nor running. The default is 5 minutes. */
  idleMs?: number | undefined
  /** How many such threads are kept. The default is 20. */
  maxIdle?: number | undefined
}

type Snapshot = ThreadSnapshot<unknown>
type Listener = (snapshot: Snapshot, previous: Snapshot) => void

interface Entry {
  readonly key: string
  readonly scope: string | undefined
  readonly thread: Thread<unknown>
  users: number
  /** Set while the thread is shown or running. An idle one is watched only while it waits for the person. */
  unsubscribe?: (() => void) | undefined
  timer?: ReturnType<typeof setTimeout> | undefined
}

const hasWork = ({ status, queue }: Snapshot) => isBusy(status) || (status === 'loading' && queue.length > 0)

const keyOf = (threadId: string, scope: string | undefined) => JSON.stringify([scope, threadId])

/** Keeps threads alive while no component shows them. It serves one scope at a time. */
export class ThreadCache {
  private readonly entries = new Map<string, Entry>()
  private readonly known = new WeakMap<object, Entry>()
  /** The longest idle first. */
  private readonly idle = new Set<Entry>()
  private readonly listeners = new Set<Listener>()
  private scope: string | undefined
  private closed = false

  constructor(private readonly options: ThreadCacheOptions) {}

  find(threadId: string, scope: string | undefined): Thread<unknown> | undefined {
    return this.entries.get(keyOf(threadId, scope))?.thread
  }

  has(thread: object): boolean {
    return this.known.has(thread)
  }

  /** The cached thread, or else the one that `create` makes. It starts nothing, so a render may call it. */
  get<Kind>(threadId: string | undefined, scope: string | undefined, create: () => Kind): Kind {
    const found = threadId === undefined ? undefined : this.find(threadId, scope)
    if (found) return found as Kind
    const thread = create() as Thread<unknown>
    const entry: Entry = { key: keyOf(thread.getSnapshot().threadId, scope), scope, thread, users: 0 }
    this.known.set(thread, entry)
    // Until it is retained, only a thread with a given id can be asked for again.
    if (threadId !== undefined) this.entries.set(entry.key, entry)
    return thread as Kind
  }

  /** Marks a thread from `get` as shown, until the returned function is called. */
  retain(thread: object): () => void {
    const entry = this.known.get(thread)!
    this.entries.set(entry.key, entry)
    this.scope = entry.scope
    entry.users++
    this.watch(entry)
    this.sweepSoon()
    return () => {
      entry.users--
      this.sweepSoon()
    }
  }

  /** Keeps the cache open until the returned function is called, which stops every thread in it. */
  open(): () => void {
    this.closed = false
    return () => {
      this.closed = true
      this.sweepSoon()
    }
  }

  /** Calls `listener` when a thread that is shown or running changes, and when one is released. */
  readonly subscribe = (listener: Listener): (() => void) => {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  private watch(entry: Entry) {
    const { thread } = entry
    clearTimeout(entry.timer)
    this.idle.delete(entry)
    let previous = thread.getSnapshot()
    entry.unsubscribe ??= thread.subscribe(() => {
      const before = previous
      this.notify((previous = thread.getSnapshot()), before)
      if (entry.users === 0 && !hasWork(previous)) this.sweepSoon()
    })
  }

  /** Later, because StrictMode's trial unmount is followed by a mount, and a run's end by the next run. */
  private sweepSoon() {
    queueMicrotask(() => {
      for (const entry of this.entries.values()) {
        if (entry.users > 0) continue
        if (this.closed || entry.scope !== this.scope) this.drop(entry)
        else if (hasWork(entry.thread.getSnapshot())) this.watch(entry)
        else if (!this.idle.has(entry)) this.park(entry)
      }
    })
  }

  private park(entry: Entry) {
    const { idleMs = 300_000, maxIdle = 20 } = this.options
    // A list shows which threads wait for the person, who may answer in another tab.
    if (entry.thread.getSnapshot().status !== 'waiting') this.unwatch(entry)
    this.idle.add(entry)
    if (idleMs < Infinity) entry.timer = setTimeout(() => this.release(entry), idleMs)
    for (const oldest of this.idle) if (this.idle.size > maxIdle) this.release(oldest)
  }

  /** The app may have kept an idle thread, and started a run on it. */
  private release(entry: Entry) {
    if (hasWork(entry.thread.getSnapshot())) this.watch(entry)
    else this.forget(entry)
  }

  private drop(entry: Entry) {
    this.forget(entry)
    entry.thread.stop()
  }

  private forget(entry: Entry) {
    clearTimeout(entry.timer)
    this.unwatch(entry)
    this.idle.delete(entry)
    this.entries.delete(entry.key)
    this.notify(entry.thread.getSnapshot())
  }

  private notify(snapshot: Snapshot, previous = snapshot) {
    for (const listener of this.listeners) guard(() => listener(snapshot, previous))
  }

  private unwatch(entry: Entry) {
    entry.unsubscribe?.()
    entry.unsubscribe = undefined
  }
}
