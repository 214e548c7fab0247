import { member } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import { toAgentError } from '../protocol/error.js'
import { isTerminal, type Message } from '../protocol/types.js'
import { Conversation } from '../thread/conversation.js'
import { acceptMessages } from '../thread/request.js'
import { ResponseReader } from '../thread/response-reader.js'
import type { Outcome } from '../thread/types.js'
import { finding } from './findings.js'
import { readCapture } from './read-capture.js'
import { isToken, type RecordedRun } from './recording-format.js'

export interface Finding extends Omit<Diagnostic, 'runId'> {
  /** Which of the report's `runs` it is about, counted from 1. */
  run: number
}

export interface CheckedRun {
  events: number
  /** `error` is the agent's own `RUN_ERROR`, which is no slip. `stopped` is the client's doing. */
  outcome: Outcome['type'] | 'stopped' | 'unfinished'
  /** The message of its `RUN_ERROR`. */
  error?: string
  /** From the request. An SSE capture has no times. */
  firstTokenMs?: number
  durationMs?: number
}

export interface CheckReport {
  /** There are no slips. */
  ok: boolean
  /** Every rule that was broken, in order. */
  slips: Finding[]
  /** What is worth a look, but is not sure to be the backend's fault. */
  notes: Finding[]
  runs: CheckedRun[]
}

/** The rules that a stream can seem to break when its first events are missing. */
const NEEDS_THE_START = /^(run-not-started|not-open|chunk-without-id|patch-failed|unknown-target|unannounced)/

/** Adds one run to `report`, and gives the messages that a client holds after it. */
function checkRun(run: RecordedRun, activities: readonly Message[], report: CheckReport): readonly Message[] {
  const { input, partial, lines } = run
  const summary: CheckedRun = { events: 0, outcome: 'unfinished' }
  const number = report.runs.push(summary)
  const add = (list: Finding[], { code, level, eventNumber, eventType, message, fix }: Diagnostic) =>
    list.push({ run: number, eventNumber, eventType, code, level, message, fix })
  let knowsState = input !== undefined

  function slip(diagnostic: Diagnostic) {
    const { code, eventType } = diagnostic
    // A delta may rest on the state in the request, which a capture does not hold.
    const lacksState = !knowsState && code === 'patch-failed' && eventType === 'STATE_DELTA'
    add(lacksState || (partial && NEEDS_THE_START.test(code)) ? report.notes : report.slips, diagnostic)
  }
  if (partial) {
    const problem = 'The start of this run is missing, so events count from the first that was kept.'
    add(report.notes, finding('partial-capture', 'warning', problem))
  }

  const conversation = new Conversation({}, slip, () => {})
  // What is wrong with the request is not the backend's slip.
  const messages = acceptMessages([...(input?.messages ?? []), ...activities], () => {})
  conversation.restore({ messages, state: input?.state ?? {} })
  const reader = new ResponseReader(conversation, {
    ids: { threadId: input?.threadId ?? '', runId: input?.runId ?? '' },
    report: slip,
    onEvent: ({ type }) => (knowsState ||= type === 'STATE_SNAPSHOT'),
    onEarlierRun() {},
  })

  let lastType: unknown
  let ending
  for (const line of lines) {
    if ('diagnostic' in line) slip(line.diagnostic)
    else if ('end' in line) ending = line
    else {
      const eventNumber = ++summary.events
      lastType = member(line.event, 'type')
      if (input && isToken(line.event)) summary.firstTokenMs ??= line.at
      try {
        reader.accept(line.event)
      } catch (error) {
        const { diagnostic, code, message } = toAgentError(error, 'protocol', 'It could not be applied')
        const eventType = typeof lastType === 'string' ? lastType : undefined
        slip(diagnostic ?? { ...finding(code, 'fatal', message), eventNumber, eventType })
      }
    }
  }

  const outcome = reader.fold.outcome()
  summary.outcome = outcome?.type ?? (ending?.end === 'stopped' ? 'stopped' : 'unfinished')
  if (outcome?.type === 'error') summary.error = outcome.error.message
  if (ending) summary.durationMs = ending.at
  if (ending?.end === 'failed') {
    const { code, message } = ending.error
    slip(outcome ? finding('not-closed', 'warning', message) : finding(code, 'fatal', message))
  } else if (summary.outcome === 'unfinished' && !isTerminal(lastType)) {
    // A terminal event that was malformed has had its own slip.
    const problem = summary.events
      ? 'The stream ends here, before the run does.'
      : 'The stream has no events.'
    slip({ ...finding('truncated', 'fatal', problem), eventNumber: summary.events || undefined })
  }
  return conversation.messages.current
}

/** Reads runs as a thread does, but goes on where a thread would fail. */
export function checkRuns(runs: readonly RecordedRun[]): CheckReport {
  const report: CheckReport = { ok: true, slips: [], notes: [], runs: [] }
  // Requests leave out activity messages, though a later run may update them.
  const activities = new Map<string | undefined, Message[]>()
  for (const run of runs) {
    const threadId = run.input?.threadId
    const messages = checkRun(run, activities.get(threadId) ?? [], report)
    activities.set(
      threadId,
      messages.filter(({ role }) => role === 'activity'),
    )
  }
  return { ...report, ok: report.slips.length === 0 }
}

/** Lists every slip in a recording or an SSE capture. Throws if `capture` is neither. */
export function checkCapture(capture: string): CheckReport {
  const { runs, cut } = readCapture(capture)
  const report = checkRuns(runs)
  if (cut) report.notes.push({ ...cut, run: runs.length })
  return report
}
