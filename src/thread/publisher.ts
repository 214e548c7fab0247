const FRAME_MS = 16
/** Deltas skip frames to stay this far apart: 30 a second read as smoothly as 60 or 120, for less layout and paint. */
const LEAST_GAP_MS = 30
/** A hidden tab gets no frames. */
const NO_FRAME_MS = 100
/** A page that is slow to draw gets deltas less often, so that drawing them takes about this share of its time. */
const DRAWING_SHARE = 0.2
/** Under `NO_FRAME_MS`, so that frames still publish and the gap can shrink again. */
const MOST_GAP_MS = 75

/** Calls the app's code, whose failure must not break the thread. */
export function guard(callback: () => unknown): void {
  try {
    const result = callback()
    if (result instanceof Promise) result.catch(console.error)
  } catch (error) {
    console.error(error)
  }
}

/** Holds the published snapshot, and tells subscribers when one of its fields changes. */
export class Publisher<Snapshot extends object> {
  snapshot: Snapshot
  readonly listeners = new Set<() => void>()
  private timer: ReturnType<typeof setTimeout> | undefined
  private frame: number | undefined
  private lastFrameAt = -Infinity
  private gapMs = LEAST_GAP_MS

  constructor(private readonly build: () => Snapshot) {
    this.snapshot = build()
  }

  readonly now = (): void => {
    clearTimeout(this.timer)
    if (this.frame !== undefined) cancelAnimationFrame(this.frame)
    this.timer = this.frame = undefined
    const next = this.build()
    if (Object.entries(next).every(([key, value]) => Object.is(value, this.snapshot[key as keyof Snapshot])))
      return
    this.snapshot = next
    // A copy, since a listener may subscribe another.
    for (const listener of Array.from(this.listeners)) guard(listener)
  }

  private readonly onFrame = (time: number): void => {
    if (time - this.lastFrameAt < this.gapMs) return void (this.frame = requestAnimationFrame(this.onFrame))
    this.lastFrameAt = time
    const start = performance.now()
    this.now()
    // A timer set in a frame runs once that frame is rendered and painted.
    setTimeout(() => {
      const gapMs = (performance.now() - start) / DRAWING_SHARE
      this.gapMs = Math.min(Math.max(gapMs, LEAST_GAP_MS), MOST_GAP_MS)
    })
  }

  /** Publishes with the next frame. */
  readonly soon = (): void => {
    if (this.timer !== undefined) return
    const hasFrames = typeof requestAnimationFrame === 'function'
    if (hasFrames) this.frame = requestAnimationFrame(this.onFrame)
    this.timer = setTimeout(this.now, hasFrames ? NO_FRAME_MS : FRAME_MS)
  }
}
