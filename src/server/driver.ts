import { aggregateTokenUsage } from '@ag-ui/core'
import { check } from '../json/schema.js'
import { isObject } from '../json/value.js'
import { AgentError } from '../protocol/error.js'
import { PROTOCOL_VERSION, type EventOf, type RunAgentInput } from '../protocol/types.js'
import { createContext } from './context.js'
import { noop, publicError, refuseGenerator, reportError } from './errors.js'
import { Run } from './run.js'
import { Scope } from './scope.js'
import type { Agent, RunOptions } from './types.js'
import type { Wire } from './wire.js'

/** Ends a run now, as cancelled, without waiting for the agent. `reason` goes to `run.signal`. */
export type Cancel = (reason?: unknown) => void

const CANCELLED = { message: 'The run was cancelled.', code: 'CANCELLED' }

async function readState<State>(sent: unknown, { initialState, stateSchema }: RunOptions<State>) {
  const isEmpty = sent === undefined || sent === null || (isObject(sent) && Object.keys(sent).length === 0)
  const state = isEmpty ? (initialState ?? {}) : sent
  if (!stateSchema) return state
  const checked = await check(stateSchema, state)
  if (checked.problem === undefined) return checked.value
  throw new AgentError('agent', `The state is invalid. ${checked.problem}`, { agentCode: 'INVALID_STATE' })
}

/** Runs an agent between `RUN_STARTED` and exactly one terminal event, then closes the wire. */
export function startRun<State, User>(
  agent: Agent<State, User>,
  given: RunAgentInput,
  user: User,
  wire: Wire,
  options: RunOptions<State>,
): Cancel {
  const { threadId, runId, parentRunId } = given
  const { tools = [], context = [], resume = [] } = given as Partial<RunAgentInput>
  const run = new Run({ ...given, tools, context, resume }, user, wire, options, fail)
  const scope = new Scope(run)
  const { controller } = run
  let ending = false

  const usage = () => (run.usage.length > 0 ? aggregateTokenUsage(run.usage) : undefined)

  function finish(fields: Partial<EventOf<'RUN_FINISHED'>>) {
    run.send({ type: 'RUN_FINISHED', threadId, runId, ...fields, usage: usage() })
  }

  function outcome(): EventOf<'RUN_FINISHED'>['outcome'] {
    if (run.interrupts.size > 0) return { type: 'interrupt', interrupts: [...run.interrupts.values()] }
    return { type: 'success', pendingToolCallIds: run.unanswered.size > 0 ? [...run.unanswered] : undefined }
  }

  /** The first ending wins. If its event cannot be sent, a bare `RUN_ERROR` is. */
  function end(sendTerminal: () => void, fallback?: { message: string; code: string }) {
    if (ending) return
    ending = true
    let failure: unknown
    try {
      scope.close()
      sendTerminal()
      if (!run.ended) throw new Error('A transformer dropped the event that ends the run.')
    } catch (error) {
      failure = error
      if (!fallback) reportError(options, error, given)
      controller.abort(error)
    }
    run.write({ type: 'RUN_ERROR', ...(fallback ?? publicError(failure, wire.inProcess)) })
    wire.close()
  }

  /** Tells the agent first, so that what its abort listeners write still gets out. */
  function abort(reason: unknown, ...how: Parameters<typeof end>) {
    if (run.ended || controller.signal.aborted) return
    controller.abort(reason)
    end(...how)
  }

  function fail(error: unknown) {
    const { aborted, reason } = controller.signal
    const isEcho = aborted && (error === reason || (error as Error | undefined)?.name === 'AbortError')
    if (!isEcho) reportError(options, error, given)
    const told = publicError(error, wire.inProcess)
    const stop = new DOMException('The run failed.', 'AbortError')
    abort(stop, () => run.send({ type: 'RUN_ERROR', ...told, usage: usage() }), told)
  }

  async function drive() {
    const input = options.echoInput ? given : undefined
    run.send({ type: 'RUN_STARTED', threadId, runId, protocolVersion: PROTOCOL_VERSION, parentRunId, input })
    run.initialState = await readState(given.state, options)
    await scope.attempt(noop)
    refuseGenerator(await agent(createContext(scope)))
    await scope.settle()
    end(() => finish({ outcome: outcome(), ...scope.ending }))
  }
  drive().catch(fail)

  return (reason) => abort(reason, () => finish({ outcome: { type: 'cancelled' } }), CANCELLED)
}
