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
  last: Run | undefined
  private runs = new Map<string, Run>()
  private sealed: ReadonlyMap<string, Run> | undefined

  get byId(): ReadonlyMap<string, Run> {
    return (this.sealed ??= new Map(this.runs))
  }

  add(run: Run): void {
    // Deleted first, so that the last run is last even where a backend repeats its id.
    this.runs.delete(run.id)
    this.runs.set(run.id, (this.last = run))
    this.sealed = undefined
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
    if (runs.length + this.byId.size > 0) this.sealed = undefined
    this.runs = new Map(runs.map((run) => [run.id, run]))
    this.last = runs.at(-1)
  }
}
