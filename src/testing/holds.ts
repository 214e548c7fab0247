/** The places where scripts wait for a test. A release that comes before its hold is kept for it. */
export class Holds {
  private readonly waiting = new Set<() => void>()
  private passes = 0

  readonly release = (count = 1): void => {
    this.passes += count
    for (const resume of this.waiting) {
      if (this.passes < 1) break
      this.passes--
      resume()
    }
  }

  /** Resolves on a release, and rejects when `signal` aborts. */
  async wait(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted()
    await new Promise<void>((resolve) => {
      const resume = () => {
        this.waiting.delete(resume)
        signal.removeEventListener('abort', resume)
        resolve()
      }
      signal.addEventListener('abort', resume)
      this.waiting.add(resume)
      this.release(0)
    })
    signal.throwIfAborted()
  }
}
