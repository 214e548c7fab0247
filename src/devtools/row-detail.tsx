'use client'
import { useMemo, type ReactNode } from 'react'
import { parseJson } from '../json/value.js'
import { problemOf } from '../testing/findings.js'
import { formatCount, formatMs, joinDeltas } from './describe.js'
import { JsonView } from './json-view.js'
import type { Row } from './rows.js'

const JOINED_CHARS = 5000

/** All of one row: a diagnostic's rule and fix, a group's text, and the event as it came. */
export function RowDetail({ row: { events, note } }: { row: Row }): ReactNode {
  const [first] = events
  const last = events.at(-1)
  const event = useMemo(() => first && parseJson(first.json), [first])
  const joined = events.length > 1 ? joinDeltas(events, JOINED_CHARS) : ''
  return (
    <>
      {note && (
        <div className="rw-devtools-diagnostic" data-level={note.diagnostic.level ?? 'warning'}>
          <strong>
            {note.diagnostic.code} ({note.diagnostic.level ?? 'warning'})
          </strong>
          <p>{problemOf(note.diagnostic)}</p>
          {note.diagnostic.fix && <p>Fix: {note.diagnostic.fix}</p>}
        </div>
      )}
      {first && last && first !== last && (
        <>
          <p className="rw-devtools-hint">
            {formatCount(events.length)} events over {formatMs(last.at - first.at)}. Turn off “Group deltas”
            to see each.
          </p>
          {joined && <pre>{joined.length < JOINED_CHARS ? joined : `${joined.slice(0, JOINED_CHARS)}…`}</pre>}
        </>
      )}
      {first && (
        <>
          <p className="rw-devtools-hint">
            Event {first.number}, at {formatMs(first.at)}
          </p>
          <JsonView value={event} />
        </>
      )}
    </>
  )
}
