import type { Format } from './format.js'

export interface StreamOptions {
  /** The longest silence on a stream. The default is 15 seconds, and 0 sends no heartbeats. */
  heartbeatMs?: number
}

/** The frames of one response. */
export interface FrameSource {
  /** Waits for the next frames; none gives a heartbeat. `done` comes with the last ones, so that no heartbeat can follow them. */
  next(): Promise<{ frames: { length: number }[]; done: boolean }>
  /** The client has gone. */
  cancel(): void
}

/** A response that reads from `source` only as fast as the client does, with heartbeats while it is silent. */
export function streamResponse(request: Request, format: Format, source: FrameSource, heartbeatMs = 15_000) {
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
    source.cancel()
  }

  function fail(error: unknown): never {
    leave()
    throw error
  }

  function beat(controller: ReadableStreamDefaultController<Uint8Array>) {
    if (waiting === 'long' && controller.desiredSize === 0) controller.enqueue(format.heartbeat())
    waiting &&= waiting === 'long' ? 'briefly' : 'long'
  }

  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        waiting = 'briefly'
        const { frames, done } = await source.next().catch(fail)
        waiting = undefined
        if (cancelled) return
        if (frames.length > 0) controller.enqueue(format.join(frames))
        else if (!done) controller.enqueue(format.heartbeat())
        if (done) {
          finish()
          controller.close()
        } else if (heartbeatMs > 0 && !over) {
          // One timer for the whole response, since setting one per write costs more than the write.
          timer ??= setInterval(beat, heartbeatMs / 2, controller)
        }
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
