import { AgentError, toAgentError } from '../protocol/error.js'
import { LONGEST_TIMER_MS } from '../protocol/timers.js'
import type { Decoder } from './decoder.js'

const EXCERPT_CHARS = 4096

type Read<Frame> = Promise<IteratorResult<Frame[]>>

/** The frames of a response, read by read. */
export interface Reads<Frame> extends AsyncIterable<Frame[]> {
  /** After the last frames, `onEnd` gives the result in place of the end or the failure. */
  next(onEnd?: (failure?: { error: unknown }) => Read<Frame>): Read<Frame>
  return(): Read<Frame>
}

/** One HTTP request and its streamed response, ended by `signal` or by silence. Always `close` it. */
export class Exchange {
  private readonly controller = new AbortController()
  /** The signal to give to `fetch`. */
  readonly signal = this.controller.signal
  /** When the present wait began. Time that the reader spends elsewhere is not silence. */
  private waitingSince: number | undefined
  private timer: ReturnType<typeof setTimeout> | undefined
  private readonly follow = () => this.controller.abort(this.outer?.reason)

  constructor(
    private readonly outer: AbortSignal | undefined,
    private readonly idleTimeoutMs: number,
  ) {
    if (outer?.aborted) this.follow()
    outer?.addEventListener('abort', this.follow)
    this.watch()
  }

  /** Waits for a step before the body, such as `fetch`. A failure becomes a `network` error that starts with `what`. */
  wait<Value>(what: string, step: () => Value | Promise<Value>): Promise<Value> {
    const { signal } = this
    this.waitingSince = Date.now()
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      // The step may not heed the signal.
      signal.addEventListener('abort', () => reject(signal.reason))
      Promise.resolve()
        .then(step)
        .then(resolve, (error: unknown) => reject(toAgentError(error, 'network', what)))
    })
  }

  /** Gives the frames of each read. What was decoded before a failure is given before it is thrown. */
  read<Frame>(response: Response, createDecoder: (emit: (frame: Frame) => void) => Decoder): Reads<Frame> {
    const { signal } = this
    let frames: Frame[] = []
    let done = false
    let failure: { error: unknown } | undefined
    const decoder = createDecoder((frame) => frames.push(frame))
    const reader = response.body?.getReader()
    const end = () => {
      done = true
      reader?.cancel().catch(() => {})
    }
    const fail = (error: unknown) => {
      failure ??= { error }
      end()
    }
    if (signal.aborted) fail(signal.reason)
    signal.addEventListener('abort', () => fail(signal.reason))

    // Not a generator, whose extra promises per read would cost as much as decoding it.
    return {
      [Symbol.asyncIterator]() {
        return this
      },
      next: async (onEnd) => {
        while (!done && frames.length === 0) {
          try {
            this.waitingSince = Date.now()
            const bytes = (await reader?.read())?.value
            this.waitingSince = undefined
            if (done) break
            if (bytes) decoder.push(bytes)
            else decoder.end()
            done = !bytes
          } catch (error) {
            fail(toAgentError(error, 'truncated', 'The connection broke mid-stream'))
          }
        }
        const value = frames
        frames = []
        if (value.length > 0) return { value, done: false }
        if (onEnd) return onEnd(failure)
        if (failure) throw failure.error
        return { value: undefined, done: true }
      },
      async return() {
        end()
        return { value: undefined, done: true }
      },
    }
  }

  /** The start of a body, for an error message. A body that breaks or stalls gives what came before. */
  async excerpt(response: Response): Promise<string> {
    const head = createExcerpt()
    try {
      const reads = this.read<true>(response, (emit) => ({
        push: (bytes) => head.add(bytes) && emit(true),
        end() {},
      }))
      for await (const _ of reads) break
    } catch {
      this.outer?.throwIfAborted()
    }
    return head.text()
  }

  close(): void {
    clearTimeout(this.timer)
    this.outer?.removeEventListener('abort', this.follow)
  }

  /** One timer that looks at the clock, since setting a timer per read costs more than the read. */
  private watch() {
    const { idleTimeoutMs, waitingSince } = this
    const left = idleTimeoutMs - (waitingSince === undefined ? 0 : Date.now() - waitingSince)
    if (left > 0) this.timer = setTimeout(() => this.watch(), Math.min(left, LONGEST_TIMER_MS))
    else {
      const message = `Nothing arrived for ${idleTimeoutMs} ms. Send heartbeats or raise idleTimeoutMs.`
      this.controller.abort(new AgentError('timeout', message))
    }
  }
}

/** Collects the start of a body as text. `add` says whether it is full. */
export function createExcerpt(): { add(bytes: Uint8Array): boolean; text(): string } {
  const utf8 = new TextDecoder()
  let text = ''
  return {
    add(bytes) {
      if (text.length < EXCERPT_CHARS) text += utf8.decode(bytes.subarray(0, EXCERPT_CHARS), { stream: true })
      return text.length >= EXCERPT_CHARS
    },
    text: () => text.slice(0, EXCERPT_CHARS),
  }
}
