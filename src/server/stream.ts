import { LONGEST_TIMER_MS } from '../protocol/timers.js'
import type { Format } from './format.js'

export interface StreamOptions {
  /** The longest silence on a stream. The default is 5 seconds, and 0 sends no heartbeats. */
  heartbeatMs?: number
}

/** The frames of one response. */
export interface FrameSource {
  /** Resolves when there is something to take. */
  wait(): Promise<void>
  /** No frames, before the end, gives a heartbeat. */
  take(): { length: number }[]
  /** True as soon as the last frames are taken, so that no heartbeat can follow them. */
  readonly done: boolean
}

/** Bun drops a response that is silent for 10 seconds. */
const HEARTBEAT_MS = 5000

/**
 * A response that reads from `source` only as fast as the client does, with heartbeats while it is silent.
 * `onLeave` is called if the client goes first.
 */
export function streamResponse(
  request: Request,
  format: Format,
  source: FrameSource,
  onLeave: () => void,
  heartbeatMs = HEARTBEAT_MS,
): Response {
  let controller: ReadableStreamDefaultController<Uint8Array>
  let timer: ReturnType<typeof setInterval> | undefined
  /** Whether the client has been waiting since before the last tick, since a later moment, or not at all. */
  let waiting: 'long' | 'briefly' | undefined
  let over = false
  let cancelled = false

  function finish() {
    over = true
    clearInterval(timer)
    request.signal.removeEventListener('abort', leave)
  }

  // Hosts differ in which of the signal and the body tells of a disconnect, so both are heard.
  function leave() {
    if (over) return
    finish()
    onLeave()
  }

  function fail(error: unknown) {
    leave()
    controller.error(error)
  }

  function beat() {
    if (waiting === 'long' && controller.desiredSize === 0) controller.enqueue(format.heartbeat())
    waiting &&= waiting === 'long' ? 'briefly' : 'long'
  }

  function deliver() {
    if (cancelled) return
    try {
      const frames = source.take()
      const { done } = source
      // `enqueue` may call `pull` at once, which must not wait on a source that is done.
      if (!done) waiting = undefined
      if (frames.length > 0) controller.enqueue(format.join(frames))
      else if (!done) controller.enqueue(format.heartbeat())
      if (done) {
        finish()
        controller.close()
      } else if (heartbeatMs > 0 && !over) {
        // One timer for the whole response, since setting one per write costs more than the write.
        timer ??= setInterval(beat, Math.min(heartbeatMs / 2, LONGEST_TIMER_MS))
      }
    } catch (error) {
      fail(error)
    }
  }

  const body = new ReadableStream<Uint8Array>(
    {
      start: (given) => void (controller = given),
      // It returns no promise, which would cost the stream several more for each token.
      pull() {
        if (waiting) return
        waiting = 'briefly'
        source.wait().then(deliver, fail)
      },
      cancel() {
        cancelled = true
        leave()
      },
    },
    { highWaterMark: 0 },
  )
  if (request.signal.aborted) leave()
  else request.signal.addEventListener('abort', leave)

  return new Response(body, {
    headers: {
      'content-type': format.mediaType,
      'cache-control': 'no-cache, no-store, no-transform',
      'x-accel-buffering': 'no',
      vary: 'accept',
    },
  })
}
