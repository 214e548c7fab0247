import { LONGEST_TIMER_MS } from '../protocol/timers.js'
import { Bell } from './bell.js'
import { GRACE_MS, TTL_MS, type RunLog, type RunLogOptions } from './run-log.js'

export interface MemoryRunLogOptions extends RunLogOptions {
  /** Past this size in all, the logs of the runs that ended first expire early. The default is 256 MiB. */
  maxBytes?: number
}

interface Entry {
  ticket: string
  events: string[]
  bytes: number
  readers: Set<Bell>
  /** Gone once the run has ended. */
  cancel: (() => void) | undefined
  /** Counts down the grace period while the run goes on, and then the log's life. */
  timer?: ReturnType<typeof setTimeout>
}

const BATCH_BYTES = 64 * 2 ** 10

function setTimer(entry: Entry, action: () => void, delayMs: number) {
  clearTimeout(entry.timer)
  entry.timer = setTimeout(action, Math.min(delayMs, LONGEST_TIMER_MS))
  // On Node, a log that waits to expire must not hold the process open.
  entry.timer.unref?.()
}

function batchAt(events: string[], start: number): string[] {
  let end = start
  for (let bytes = 0; end < events.length && bytes < BATCH_BYTES; end++) bytes += events[end]!.length
  return events.slice(start, end)
}

/** A run log for one server process. Its runs survive a reload or a dropped connection, but not a restart. */
export function memoryRunLog(options: MemoryRunLogOptions = {}): RunLog {
  const { graceMs = GRACE_MS, ttlMs = TTL_MS, maxBytes = 256 * 2 ** 20 } = options
  const entries = new Map<string, Entry>()
  /** The ids of ended runs, oldest first. */
  const ended = new Set<string>()
  let totalBytes = 0

  function expire(id: string) {
    const entry = entries.get(id)!
    clearTimeout(entry.timer)
    totalBytes -= entry.bytes
    entries.delete(id)
    ended.delete(id)
  }

  // Outside `open`, whose closures would hold on to `cancel` and so to the whole run.
  function end(id: string, entry: Entry) {
    entry.cancel = undefined
    ended.add(id)
    setTimer(entry, () => expire(id), ttlMs)
  }

  function startGrace(entry: Entry) {
    if (entry.cancel && entry.readers.size === 0) setTimer(entry, entry.cancel, graceMs)
  }

  return {
    async open(id, ticket, cancel) {
      if (entries.has(id)) return undefined
      const entry: Entry = { ticket, events: [], bytes: 0, readers: new Set(), cancel }
      entries.set(id, entry)
      startGrace(entry)
      return {
        async append(events, last) {
          for (const event of events) {
            entry.events.push(event)
            entry.bytes += event.length
            totalBytes += event.length
          }
          for (const oldest of ended) {
            if (totalBytes <= maxBytes) break
            expire(oldest)
          }
          if (last) end(id, entry)
          for (const reader of entry.readers) reader.ring()
        },
      }
    },

    ticketOf: async (id) => entries.get(id)?.ticket,

    async *read(id, after, signal) {
      const entry = entries.get(id)
      if (!entry || signal.aborted) return
      const bell = new Bell()
      const leave = () => {
        if (entry.readers.delete(bell)) startGrace(entry)
        bell.ring()
      }
      if (entry.cancel) clearTimeout(entry.timer)
      entry.readers.add(bell)
      signal.addEventListener('abort', leave)
      try {
        while (!signal.aborted) {
          const batch = batchAt(entry.events, after)
          after += batch.length
          if (batch.length > 0) yield batch
          else if (entry.cancel) await bell.wait()
          else return
        }
      } finally {
        signal.removeEventListener('abort', leave)
        leave()
      }
    },

    stop: async (id) => entries.get(id)?.cancel?.(),
  }
}
