import { isTerminal } from '../protocol/types.js'
import { eventLine, runLine, storedError, toLine, type Ending } from '../testing/recording-format.js'
import type { Outcome } from '../thread/types.js'
import type { Entry, LoggedRun } from './log.js'

/** How the response ended. What follows from its events is left for a replay to find again. */
function endingOf(outcome: Outcome | undefined, entries: readonly Entry[]): Ending {
  const error = outcome?.type === 'error' ? outcome.error : undefined
  if (error && error.code !== 'agent' && error.code !== 'protocol')
    return { end: 'failed', error: storedError(error) }
  return { end: entries.some((entry) => 'type' in entry && isTerminal(entry.type)) ? 'closed' : 'stopped' }
}

function* linesOf({ startedAt, request, dropped, events, entries, end }: LoggedRun): Iterable<string> {
  if (!request && events === 0) return
  yield runLine(startedAt, request, !request || dropped > 0)
  for (const entry of entries) {
    if ('json' in entry) yield eventLine(entry.at, entry.json)
    // The one diagnostic that comes from the wire, and cannot be told from the events.
    else if (entry.diagnostic.code === 'content-type')
      yield toLine({ at: entry.at, diagnostic: { ...entry.diagnostic, runId: undefined } })
  }
  if (end) yield toLine({ at: end.at, ...endingOf(end.outcome, entries) })
}

/** Has the browser save these runs, in the format that `createRecorder` writes. */
export function downloadRecording(runs: readonly LoggedRun[]): void {
  const text = runs.flatMap((run) => [...linesOf(run)]).join('')
  const link = document.createElement('a')
  link.href = URL.createObjectURL(new Blob([text], { type: 'application/jsonl' }))
  link.download = `runwire-${new Date().toISOString().slice(0, 19).replaceAll(':', '')}.jsonl`
  link.click()
  // Some browsers read the URL only after asking where to save.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000)
}
