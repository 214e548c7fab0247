import type { DiagnosticEntry, Entry, EventEntry, LoggedRun } from './log.js'

export interface Filter {
  /** Words that an event's JSON, or one of its diagnostics, must all hold. `-word` must be absent. */
  text: string
  onlyDiagnostics: boolean
  grouped: boolean
}

/** One line of the timeline: an event or a group of deltas, or a diagnostic with the event that it is about. */
export type Row =
  { events: EventEntry[]; note?: undefined } | { events: [EventEntry] | []; note: DiagnosticEntry }

/** What a row is known by. It outlasts regrouping, which makes new rows. */
export const entryOf = (row: Row): Entry => row.note ?? row.events[0]!

const isAboutEvent = (entry: Entry | undefined): entry is DiagnosticEntry =>
  entry !== undefined && 'diagnostic' in entry && entry.diagnostic.eventNumber !== undefined

function matcher(text: string): (texts: string[]) => boolean {
  const words = text.split(/\s+/).filter((word) => word && word !== '-')
  const tests = words.map((word) => ({
    wanted: !word.startsWith('-'),
    pattern: new RegExp(word.replace(/^-/, '').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i'),
  }))
  return (texts) => tests.every(({ wanted, pattern }) => texts.some((one) => pattern.test(one)) === wanted)
}

/** Gives a function for a run's rows under a filter. Each call looks only at the entries that are new. */
export function createRows(run: LoggedRun, { text, onlyDiagnostics, grouped }: Filter): () => readonly Row[] {
  const matches = matcher(text)
  /** The groups that a delta can still join. Parallel calls interleave, so there may be several. */
  const open = new Map<string, EventEntry[]>()
  let source = run.entries
  let rows: Row[] = []
  let next = 0

  function addEvent(event: EventEntry, notes: DiagnosticEntry[]) {
    const group = grouped && notes.length === 0 ? event.group : undefined
    if (group === undefined && open.size > 0) open.clear()
    if (onlyDiagnostics && notes.length === 0) return
    if (text && !matches([event.json, ...notes.map(({ diagnostic }) => diagnostic.message)])) return
    if (group !== undefined && open.get(group)?.push(event)) return
    const events = [event]
    if (group !== undefined) open.set(group, events)
    rows.push({ events })
    for (const note of notes) rows.push({ events: [event], note })
  }

  return () => {
    if (source !== run.entries) {
      source = run.entries
      rows = []
      next = 0
      open.clear()
    }
    while (next < source.length) {
      const entry = source[next++]!
      if ('diagnostic' in entry) {
        open.clear()
        if (matches([entry.diagnostic.code, entry.diagnostic.message])) rows.push({ events: [], note: entry })
        continue
      }
      // A thread reports on an event before it takes the next one.
      const notes: DiagnosticEntry[] = []
      while (isAboutEvent(source[next])) notes.push(source[next++] as DiagnosticEntry)
      addEvent(entry, notes)
    }
    return rows
  }
}
