import { member } from '../../json/value.js'
import type { LiveNode } from './live-node.js'

/** 30 draws a second read as smoothly as 60, for half the layout and paint. */
const GAP_MS = 32

/** The nodes whose views are out of date. */
export class Redraws {
  readonly #due = new Set<LiveNode>()
  #resting = false

  add(node: LiveNode): void {
    // A view that has yet to subscribe reads its node when it does.
    if (node.isShown) this.#due.add(node)
  }

  now(): void {
    const due = [...this.#due]
    this.#due.clear()
    for (const node of due) node.notify()
  }

  /** Draws at once after a pause, and otherwise at a steady rate, however fast messages come. */
  paced(): void {
    if (this.#due.size === 0) return
    // An app's tests rely on `act` to leave nothing undrawn.
    if (member(globalThis, 'IS_REACT_ACT_ENVIRONMENT')) return this.now()
    if (this.#resting) return
    this.#resting = true
    // A timer, since a hidden tab or an iframe out of view gets no animation frames.
    setTimeout(() => {
      this.#resting = false
      this.paced()
    }, GAP_MS)
    this.now()
  }
}
