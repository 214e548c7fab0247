import { quote, type Slips } from './diagnostics.js'
import { NO_ID } from './event-shapes.js'
import { verifyRun } from './run-order.js'
import { PROTOCOL_VERSION, type AgentEvent, type EventOf, type Sink } from './types.js'

export interface RunIds {
  threadId: string
  runId: string
}

/** The last stage: holds a stream's runs to their order. `ids` stand in where the stream gives none. */
export function verifyOrder(next: Sink, slips: Slips, ids: RunIds) {
  let phase: 'before' | 'running' | 'succeeded' | 'finished' | 'failed' = 'before'
  let run = verifyRun(next, slips)

  function start(event: EventOf<'RUN_STARTED'>) {
    const version = event.protocolVersion ?? PROTOCOL_VERSION
    if (!/^(0+\.\d+|0*1\.0+)$/.test(version)) {
      slips.warn('version', `protocol ${quote(version)} is newer or unreadable; read as ${PROTOCOL_VERSION}`)
    }
    if (phase === 'running') return slips.repair('duplicate-run-started', 'a run is active', 'skipped')
    if (phase !== 'before') run = verifyRun(next, slips)
    phase = 'running'
    next(event.runId === NO_ID ? { ...event, ...ids } : event)
  }

  function acceptOutsideRun(event: AgentEvent): boolean {
    if (phase === 'before') {
      slips.repair('run-not-started', 'no run has started', 'one is assumed')
      start({ type: 'RUN_STARTED', ...ids })
      return true
    }
    // Late content is kept, but a later ending never overturns an error, a pause or a cancel.
    const overturns = event.type === 'RUN_ERROR' || (event.type === 'RUN_FINISHED' && phase !== 'succeeded')
    slips.repair('run-ended', 'the run has ended', overturns ? 'skipped' : 'added to that run')
    return !overturns
  }

  function accept(event: AgentEvent): void {
    if (event.type === 'RUN_STARTED') return start(event)
    if (event.type === 'RUN_ERROR' && phase !== 'failed') {
      phase = 'failed'
      return next(event)
    }
    if (phase !== 'running' && !acceptOutsideRun(event)) return
    if (event.type !== 'RUN_FINISHED') return run.accept(event)
    run.finish()
    phase = (event.outcome?.type ?? 'success') === 'success' ? 'succeeded' : 'finished'
    next(event)
  }

  return { accept, markCallsDamaged: () => run.markCallsDamaged() }
}
