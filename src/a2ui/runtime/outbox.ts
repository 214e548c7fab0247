import { messageOf, stamp, type RendererMessage, type SurfaceError, type Version } from '../wire/messages.js'
import type { Settings } from './options.js'

export const isThenable = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === 'function'

/** Where a fault goes if the app has no `onError`. */
export const warnOfFault = ({ code, message }: SurfaceError): void => console.warn(`A2UI ${code}: ${message}`)

/** All that leaves a store for the app's callbacks, and the replies that those return. */
export class Outbox {
  readonly #errors: [SurfaceError, Version][] = []
  readonly #settings: () => Settings
  readonly #applyReply: (reply: unknown) => void

  constructor(settings: () => Settings, applyReply: (reply: unknown) => void) {
    this.#settings = settings
    this.#applyReply = applyReply
  }

  /** Faults wait for `deliver`, since one may be found in the middle of a write or a render. */
  report(error: SurfaceError, version: Version): void {
    if (this.#errors.push([error, version]) === 1) queueMicrotask(() => this.deliver())
  }

  deliver(): void {
    for (const [error, version] of this.#errors.splice(0)) {
      const { onError = warnOfFault, onMessage } = this.#settings()
      const message = stamp(version, { error })
      onError(error, message)
      // A failure to send a fault is not sent in turn, or one dead connection would loop for ever.
      if (!error.code.endsWith('HANDLER_FAILED')) this.#call(() => onMessage?.(message))?.catch(() => {})
    }
  }

  /** Gives a message to the app. The promise is there if the app is still at work on it, and rejects if that fails. */
  send(version: Version, body: RendererMessage): Promise<unknown> | undefined {
    const { onAction, onMessage } = this.#settings()
    const { action } = body
    const message = stamp(version, body)
    const waits = [
      action && this.#call(() => onAction?.(action, message)),
      this.#call(() => onMessage?.(message)),
    ]
    const pending = waits.filter((wait) => wait !== undefined)
    return pending.length > 0 ? Promise.all(pending) : undefined
  }

  reportFailedHandler(cause: unknown, surfaceId: string, version: Version): void {
    this.report({ code: 'HANDLER_FAILED', surfaceId, message: messageOf(cause) }, version)
  }

  #call(handler: () => unknown): Promise<void> | undefined {
    try {
      const reply = handler()
      if (isThenable(reply)) return Promise.resolve(reply).then(this.#applyReply)
      this.#applyReply(reply)
      return undefined
    } catch (error) {
      return Promise.reject(error)
    }
  }
}
