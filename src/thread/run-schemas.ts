import { check } from '../json/schema.js'
import { AgentError } from '../protocol/error.js'
import type { RunFold } from './fold.js'
import type { Parts } from './parts.js'
import type { Outcome } from './types.js'

const mismatch = (what: string, problem: string) =>
  new AgentError('protocol', `The ${what} does not match ${what}Schema. ${problem}`)

/** Holds a run that succeeded or paused to `stateSchema` and `resultSchema`. Gives the error that fails it. */
export async function checkSchemas(
  { options: { stateSchema, resultSchema }, conversation: { state, calls }, report }: Parts,
  { record, calls: streamed }: RunFold,
  outcome: Outcome,
  sentState: unknown,
): Promise<AgentError | undefined> {
  // The person's edits are no fault of the run's, whether they were made during it or went out with it.
  const problem = stateSchema && (await check(stateSchema, state.agentValue)).problem
  if (problem) {
    const error = mismatch('state', problem)
    const wasSentSo = state.touched && (await check(stateSchema, sentState)).problem
    // At a pause the state may be half made, and failing would lose the question.
    if (outcome.type === 'success' && !wasSentSo) return error
    report({ code: 'state-mismatch', message: error.message })
  }
  if (!resultSchema || outcome.type !== 'success') return undefined
  // A run that hands over to tools is not the one that gives the result.
  const { result } = record.seal()
  if (result === undefined && calls.unanswered().some(({ id }) => streamed.started.has(id))) return undefined
  const checked = await check(resultSchema, result)
  record.update({ result: checked.problem === undefined ? checked.value : undefined })
  return checked.problem === undefined ? undefined : mismatch('result', checked.problem)
}
