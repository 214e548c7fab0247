import type { SavedQueueItem, SavedThread } from './saved.js'
import type { QueuedRun, Run } from './types.js'

export interface QueueItem extends SavedQueueItem {
  /** Settles the promise of the call that queued it. */
  resolve?: (run: Run) => void
  /** It is in storage, so another tab may send it. */
  saved?: boolean
}

/** Runs that wait their turn. */
export class Queue {
  items: readonly QueueItem[] = []
  /** The items may go. Stop and errors hold them until the person acts. */
  released = false
  private sealed: { items: readonly QueueItem[]; shown: readonly QueuedRun[] } | undefined

  add(item: QueueItem, first: boolean): void {
    this.items = first ? [item, ...this.items] : [...this.items, item]
  }

  remove(id: string): QueueItem | undefined {
    const item = this.items.find((other) => other.id === id)
    if (item) this.items = this.items.filter((other) => other !== item)
    return item
  }

  /** Settles the promises of items that now wait on the person. */
  settle(run: () => Run): void {
    for (const item of this.items) item.resolve?.(run())
  }

  describe(): SavedThread['queue'] {
    for (const item of this.items) item.saved = true
    return this.items.map(({ id, message, options, from }) => ({ id, message, options, from }))
  }

  /** Takes the stored queue, followed by what was added here since. Gives the items that another tab took. */
  restore(stored: SavedThread['queue'] = []): QueueItem[] {
    const own = new Map(this.items.map((item) => [item.id, item]))
    const kept = stored.map((item) => own.get(item.id) ?? { ...item, saved: true })
    const rest = this.items.filter((item) => !kept.includes(item))
    if (kept.length + rest.length > 0) this.items = [...kept, ...rest.filter((item) => !item.saved)]
    return rest.filter((item) => item.saved)
  }

  seal(): readonly QueuedRun[] {
    const { items, sealed } = this
    if (sealed && (sealed.items === items || items.length + sealed.items.length === 0)) return sealed.shown
    this.sealed = { items, shown: items.map(({ id, message }) => ({ id, message })) }
    return this.sealed.shown
  }
}
