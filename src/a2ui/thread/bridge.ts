import { isEqual } from '../../json/value.js'
import type { Context } from '../../protocol/types.js'
import { isBusy } from '../../thread/status.js'
import type { Thread, ThreadSnapshot } from '../../thread/types.js'
import { DEFAULT_CATALOGS } from '../basic/catalog.js'
import { createSurfaceStore, type SurfaceStore } from '../create-store.js'
import { withholdAction } from '../model/obscured.js'
import type { SurfaceOptions } from '../runtime/options.js'
import { isThenable, warnOfFault } from '../runtime/outbox.js'
import type { Action, RendererMessage, SurfaceError } from '../wire/messages.js'
import { readOperations } from '../wire/operations.js'
import { catalogContext } from './catalog-context.js'
import type { SurfaceEntry } from './entries.js'
import { Ledger } from './ledger.js'

/** The part of a thread that surfaces use, whatever the type of its state. */
export interface SurfaceThread extends Pick<Thread, 'subscribe' | 'addContext'> {
  getSnapshot: () => Pick<ThreadSnapshot, 'messages' | 'status'>
  run: (options: {
    forwardedProps: { a2uiAction: { userAction: Action; redacted?: Action } }
  }) => Promise<unknown>
}

export interface ThreadSurfaceOptions extends Omit<
  SurfaceOptions,
  'onAction' | 'onMessage' | 'callTimeoutMs'
> {
  /**
   * Sees each action first. If it returns `true`, or A2UI messages to apply, the app has handled it and the
   * agent does not get it. It may be async.
   */
  onAction?: (action: Action) => unknown
  /**
   * Sends the agent what obscured fields hold. Otherwise only `onAction` gets it, since a run's input may be stored,
   * recorded, and shown to a model.
   */
  sendObscured?: boolean
}

const MAX_HELD_ERRORS = 100

/** Keeps one thread's surface store in step with its messages, and sends the store's actions as runs. */
class Bridge {
  readonly store: SurfaceStore
  private options: ThreadSurfaceOptions | undefined
  private readonly ledger = new Ledger()
  /** Whether history is being drawn, whose faults would fill the console again on each load. */
  private restoring = false
  /** A first render finds faults before the effect that brings `onError` has run. */
  private heldErrors: [SurfaceError, RendererMessage][] = []
  private readonly listeners = new Set<() => void>()
  private stopFollowing: (() => void) | undefined

  constructor(
    private readonly thread: SurfaceThread,
    initial: ThreadSurfaceOptions | undefined,
  ) {
    this.store = createSurfaceStore({
      ...initial,
      onAction: (action) => this.dispatch(action),
      onError: (error, message) => {
        if (this.options?.onError) this.options.onError(error, message)
        else if (this.options) {
          if (!this.restoring) warnOfFault(error)
        } else if (this.heldErrors.length < MAX_HELD_ERRORS) this.heldErrors.push([error, message])
      },
    })
    this.update()
  }

  readonly getEntries = () => this.ledger.entries

  getEntry(messageId: string): SurfaceEntry | undefined {
    return this.ledger.byMessage.get(messageId)
  }

  /** The store follows the thread for as long as anyone listens. */
  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    this.stopFollowing ??= this.thread.subscribe(() => this.update())
    this.update()
    return () => {
      this.listeners.delete(listener)
      if (this.listeners.size > 0) return
      this.stopFollowing?.()
      this.stopFollowing = undefined
    }
  }

  configure(options: ThreadSurfaceOptions): void {
    const { catalogs = DEFAULT_CATALOGS, locale, maxNodes, maxDepth } = options
    // Other catalogs find other faults, and report them themselves.
    const held = isEqual(catalogs, this.store.getOptions().catalogs) ? this.heldErrors : []
    this.heldErrors = []
    this.options = options
    this.restoring = true
    this.store.setOptions({ catalogs, locale, maxNodes, maxDepth })
    this.restoring = false
    for (const [error, message] of held) options.onError?.(error, message)
  }

  private update(): void {
    const { ledger } = this
    const { entries, running: wasRunning } = ledger
    const { messages, status } = this.thread.getSnapshot()
    const surfaceIds = ledger.update(messages, isBusy(status))
    this.restoring = !ledger.running && !wasRunning
    // AG-UI has no channel for the answer to a function call, and a restored thread must set nothing off.
    if (surfaceIds.length > 0) this.store.sync(ledger.messagesOf(surfaceIds), { calls: false, surfaceIds })
    this.restoring = false
    if (ledger.entries !== entries) this.listeners.forEach((listener) => listener())
  }

  private withoutSecrets(action: Action): Action {
    const surface = this.store.getSurface(action.surfaceId)
    const sender = surface?.components.get(action.sourceComponentId)
    // Both can go while an async context is resolved, and then nothing tells what is secret.
    if (!surface || !sender) return { ...action, context: {}, userMessage: undefined }
    return withholdAction(action, [sender.source.raw], surface.obscured)
  }

  private dispatch(action: Action): unknown {
    // Now, since the surface may change while the app looks at the action.
    const redacted = this.withoutSecrets(action)
    // A request has no activities, so a server may not know the surface, or which values to keep from its model.
    const a2uiAction =
      this.options?.sendObscured && !isEqual(action, redacted)
        ? { userAction: action, redacted }
        : { userAction: redacted }
    const finish = (reply: unknown) => {
      if (reply === true) return undefined
      if (reply && readOperations(reply).operations.length > 0) return reply
      return this.thread.run({ forwardedProps: { a2uiAction } }).then(() => undefined)
    }
    const reply = this.options?.onAction?.(action)
    return isThenable(reply) ? reply.then(finish) : finish(reply)
  }
}

const bridges = /* @__PURE__ */ new WeakMap<SurfaceThread, Bridge>()

/** A thread's one bridge. `initial` counts only if this call makes it. */
export function bridgeOf(thread: SurfaceThread, initial?: ThreadSurfaceOptions): Bridge {
  let bridge = bridges.get(thread)
  if (!bridge) bridges.set(thread, (bridge = new Bridge(thread, initial)))
  return bridge
}

/**
 * Sets up a thread's surfaces, and advertises the first catalog in each run's `context`. Pass the result to
 * `<Chat a2ui>`, or call it with a thread; that returns the way to stop.
 */
export function withSurfaces(options: ThreadSurfaceOptions = {}): (thread: SurfaceThread) => () => void {
  let context: Context | undefined
  return (thread) => {
    const bridge = bridgeOf(thread, options)
    bridge.configure(options)
    const stops = [
      bridge.subscribe(() => {}),
      thread.addContext(() => (context ??= catalogContext(options.catalogs?.[0]))),
    ]
    return () => stops.forEach((stop) => stop())
  }
}

/** The store that holds a thread's surfaces. It follows the thread while they are set up or drawn. */
export const surfaceStoreOf = (thread: SurfaceThread): SurfaceStore => bridgeOf(thread).store
