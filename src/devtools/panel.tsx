'use client'
import { useMemo, useState, useSyncExternalStore, type ReactNode } from 'react'
import { parseJson } from '../json/value.js'
import type { Thread } from '../thread/types.js'
import { formatCount, formatMs, plural } from './describe.js'
import { downloadRecording } from './export.js'
import { JsonView } from './json-view.js'
import type { LoggedRun, TrafficLog } from './log.js'
import type { Filter } from './rows.js'
import { Timeline } from './timeline.js'

export type InspectedThread = Pick<Thread<unknown>, 'inspect' | 'subscribe' | 'getSnapshot'>

const VIEWS = ['Events', 'State', 'Request'] as const

function Figures({ run }: { run: LoggedRun }) {
  const { end, firstTokenMs, request } = run
  const outcome = end ? end.outcome?.type : (request ?? run.events) ? 'running' : undefined
  const figures = {
    'First token': firstTokenMs === undefined ? undefined : formatMs(firstTokenMs),
    Duration: end && request && formatMs(end.at),
    Events: formatCount(run.events),
    Diagnostics: formatCount(run.diagnostics),
    Outcome: outcome,
  }
  return (
    <>
      <dl className="rw-devtools-figures">
        {Object.entries(figures).map(([name, value = '–']) => (
          <div key={name} data-level={name === 'Diagnostics' && run.diagnostics > 0 ? 'warning' : undefined}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {end?.outcome?.type === 'error' && (
        <p className="rw-devtools-notice" data-level="fatal">
          <strong>{end.outcome.error.code}</strong> {end.outcome.error.message.slice(0, 400)}
        </p>
      )}
    </>
  )
}

function StateView({ thread }: { thread: InspectedThread }) {
  const readState = () => thread.getSnapshot().state
  const readStale = () => thread.getSnapshot().stateStale
  const state = useSyncExternalStore(thread.subscribe, readState, readState)
  const stale = useSyncExternalStore(thread.subscribe, readStale, readStale)
  return (
    <div className="rw-devtools-detail">
      <p className="rw-devtools-hint">
        {stale
          ? 'A delta did not apply, so this may differ from the agent’s state.'
          : 'The thread’s state now.'}
      </p>
      <JsonView value={state} />
    </div>
  )
}

function RequestView({ request }: { request: string | undefined }) {
  const input = useMemo(() => request && parseJson(request), [request])
  if (!request) return <p className="rw-devtools-empty">The inspector saw no request for this run.</p>
  return (
    <div className="rw-devtools-detail">
      <p className="rw-devtools-hint">The run’s input, as the transport got it.</p>
      <JsonView value={input} />
    </div>
  )
}

interface PanelProps {
  thread: InspectedThread
  log: TrafficLog
  onClose: (() => void) | undefined
}

export function Panel({ thread, log, onClose }: PanelProps): ReactNode {
  useSyncExternalStore(log.subscribe, log.getVersion, log.getVersion)
  const [view, setView] = useState<(typeof VIEWS)[number]>('Events')
  const [filter, setFilter] = useState<Filter>({ text: '', grouped: true, onlyDiagnostics: false })
  /** The number of the run on show. With none, the panel follows the latest. */
  const [chosen, setChosen] = useState<number>()
  const { runs } = log
  const run = runs.find(({ number }) => number === chosen) ?? runs.at(-1)
  const choose = (number: number) => setChosen(number === runs.at(-1)?.number ? undefined : number)
  // A follow-up run takes the place of the one that slipped, often before anyone has seen it.
  const earlier = run && runs.findLast(({ number, diagnostics }) => number < run.number && diagnostics > 0)

  const action = (label: string, onClick: () => void, disabled = false) => (
    <button type="button" className="rw-devtools-button" disabled={disabled} onClick={onClick}>
      {label}
    </button>
  )

  return (
    <>
      <div className="rw-devtools-bar">
        <div className="rw-devtools-views">
          {VIEWS.map((name) => (
            <button key={name} type="button" aria-pressed={name === view} onClick={() => setView(name)}>
              {name}
            </button>
          ))}
        </div>
        {run && (
          <select aria-label="Run" value={run.number} onChange={({ target }) => choose(Number(target.value))}>
            {runs.map(({ number, diagnostics }) => (
              <option key={number} value={number}>
                {`Run ${number}${diagnostics ? ` (${plural(diagnostics, 'diagnostic')})` : ''}`}
              </option>
            ))}
          </select>
        )}
        {earlier && (
          <button
            type="button"
            className="rw-devtools-more"
            data-level="warning"
            onClick={() => choose(earlier.number)}
          >
            {plural(earlier.diagnostics, 'diagnostic')} in run {earlier.number}
          </button>
        )}
        <div className="rw-devtools-actions">
          {action('Export', () => downloadRecording(log.runs), !run)}
          {action('Clear', () => log.clear(), !run)}
          {onClose && action('Close', onClose)}
        </div>
      </div>
      {run && <Figures run={run} />}
      {view === 'State' ? (
        <StateView thread={thread} />
      ) : !run ? (
        <p className="rw-devtools-empty">No runs yet. Send a message, and its events show here.</p>
      ) : view === 'Request' ? (
        <RequestView key={run.number} request={run.request} />
      ) : (
        <Timeline key={run.number} run={run} filter={filter} onFilter={setFilter} />
      )}
    </>
  )
}
