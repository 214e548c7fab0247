import { isEqual } from '../json/value.js'

interface Made {
  command: unknown
  args: unknown[]
  result: unknown
  /** A subscriber has left since. */
  undone?: boolean
}

/**
 * React's StrictMode runs effects, undoes them and runs them again, all in one tick, so a send on mount comes twice
 * with an unsubscribe between. The second then shares the first one's run.
 */
export function createRemountGuard() {
  let made: Made[] = []
  return {
    unsubscribed(): void {
      for (const item of made) item.undone = true
    },

    once<Args extends unknown[], Result>(command: (...args: Args) => Result): (...args: Args) => Result {
      return (...args) => {
        const first = made.find((item) => item.undone && item.command === command && isEqual(item.args, args))
        if (first) {
          first.undone = false
          return first.result as Result
        }
        if (made.length === 0) queueMicrotask(() => (made = []))
        const result = command(...args)
        made.push({ command, args, result })
        return result
      }
    },
  }
}
