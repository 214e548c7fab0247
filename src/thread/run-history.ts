import { AgentError } from '../protocol/error.js'
import { createId } from '../protocol/id.js'
import { RunRecord } from './run-record.js'
import type { Outcome, Run } from './types.js'

/** What a call resolves to when its run never started. */
export const unstartedRun = (outcome: Outcome): Run => new RunRecord(createId()).end(outcome)

const mapError = (run: Run, convert: (error: AgentError) => object): Run =>
  run.outcome?.type === 'error'
    ? { ...run, outcome: { type: 'error', error: convert(run.outcome.error) as AgentError } }
    : run

/** The runs that have ended. */
export class RunHistory {
  byId: ReadonlyMap<string, Run> = new Map()
  last: Run | undefined

  add(run: Run): void {
    const byId = new Map(this.byId)
    // Deleted first, so that the last run is last even where a backend repeats its id.
    byId.delete(run.id)
    this.byId = byId.set(run.id, (this.last = run))
  }

  describe(): Run[] {
    return [...this.byId.values()].map((run) =>
      mapError(run, ({ code, message, retryable, status, agentCode }) => ({
        code,
        message,
        retryable,
        status,
        agentCode,
      })),
    )
  }

  restore(saved: readonly Run[] = []): void {
    const runs = saved.map((run) => {
      const held = this.byId.get(run.id)
      const same = held && held.endedAt === run.endedAt && held.outcome?.type === run.outcome?.type
      return same ? held : mapError(run, (error) => new AgentError(error.code, error.message, error))
    })
    if (runs.length + this.byId.size > 0) this.byId = new Map(runs.map((run) => [run.id, run]))
    this.last = runs.at(-1)
  }
}
