/** Wakes one waiter. A ring that comes while nobody waits is kept, so none is missed between a look and a wait. */
export class Bell {
  private rung = false
  private wake: (() => void) | undefined

  readonly ring = (): void => {
    this.rung = true
    this.wake?.()
  }

  async wait(): Promise<void> {
    if (!this.rung) await new Promise<void>((resolve) => (this.wake = resolve))
    this.rung = false
    this.wake = undefined
  }
}
