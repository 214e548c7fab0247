'use client'
import { useDeferredValue, useMemo, useState, type ReactNode } from 'react'
import type { Entry, LoggedRun } from './log.js'
import { RowDetail } from './row-detail.js'
import { RowList } from './row-list.js'
import { createRows, entryOf, type Filter, type Row } from './rows.js'

interface TimelineProps {
  run: LoggedRun
  filter: Filter
  onFilter: (filter: Filter) => void
}

/** Finds the selected row again after the rows were made anew, and searches only then. */
function createFinder(entry: Entry | undefined): (rows: readonly Row[]) => number {
  let searched: readonly Row[] | undefined
  let index = -1
  return (rows) => {
    if (entry && rows !== searched) index = rows.findIndex((row) => entryOf(row) === entry)
    searched = rows
    return index
  }
}

export function Timeline({ run, filter, onFilter }: TimelineProps): ReactNode {
  const applied = useDeferredValue(filter)
  const rows = useMemo(() => createRows(run, applied), [run, applied])()
  const [entry, setEntry] = useState<Entry>()
  const selected = useMemo(() => createFinder(entry), [entry])(rows)
  const row = rows[selected]

  const option = (key: 'grouped' | 'onlyDiagnostics', label: string) => (
    <label>
      <input
        type="checkbox"
        checked={filter[key]}
        onChange={() => onFilter({ ...filter, [key]: !filter[key] })}
      />
      {label}
    </label>
  )

  return (
    <>
      <div className="rw-devtools-bar">
        <input
          type="search"
          aria-label="Filter events"
          placeholder="Filter by type, id or text; -word hides"
          value={filter.text}
          onChange={({ target }) => onFilter({ ...filter, text: target.value })}
        />
        {option('grouped', 'Group deltas')}
        {option('onlyDiagnostics', 'Only diagnostics')}
      </div>
      {run.dropped > 0 && (
        <p className="rw-devtools-notice">
          The oldest events of this run were dropped, to stay within maxBytes.
        </p>
      )}
      <div className="rw-devtools-split">
        {rows.length > 0 ? (
          <RowList rows={rows} selected={selected} onSelect={(index) => setEntry(entryOf(rows[index]!))} />
        ) : (
          <p className="rw-devtools-empty">{run.entries.length > 0 ? 'No event matches.' : 'No events.'}</p>
        )}
        {row && (
          <section className="rw-devtools-detail" aria-label="Selected event">
            <RowDetail key={selected} row={row} />
          </section>
        )}
      </div>
    </>
  )
}
