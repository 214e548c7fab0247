import type { Diagnostic } from '../protocol/diagnostics.js'
import { AgentError } from '../protocol/error.js'
import type { RunAgentInput } from '../protocol/types.js'
import { publicMessage } from './private-error.js'
import type { RunOptions } from './types.js'

const MAX_WARNINGS = 5
const FAILED = 'The agent failed.'

export const noop = (): void => {}

/** What a client may be told of an error. One `inProcess` holds the agent itself, so a model's words are no secret. */
export function publicError(error: unknown, inProcess = false): { message: string; code: string } {
  if (!(error instanceof AgentError)) return { message: FAILED, code: 'AGENT_ERROR' }
  if (error.diagnostic) return { message: 'The agent sent an invalid event.', code: 'PROTOCOL_VIOLATION' }
  const message = inProcess ? error.message : publicMessage(error, FAILED)
  return { message, code: error.agentCode ?? `${error.code.toUpperCase()}_ERROR` }
}

/** A generator's body runs only if it is iterated, so such an agent would succeed and do nothing. */
export function refuseGenerator(result: unknown): void {
  if (Object.prototype.toString.call(result).endsWith('Generator]'))
    throw new TypeError(
      'An agent cannot be or return a generator. Pass its text to run.say, or its events to run.emit.',
    )
}

/** Calls `onError`. A hook that itself fails must not take the run, or the process, with it. */
export function reportError(
  { onError = (error) => console.error(error) }: Pick<RunOptions, 'onError'>,
  error: unknown,
  input?: RunAgentInput,
): void {
  new Promise((resolve) => resolve(onError(error, input))).catch(console.error)
}

/** Calls `onWarning` a few times at most, so that one request cannot flood a log. */
export function createWarner({
  onWarning = ({ message }) => console.warn(message),
}: Pick<RunOptions, 'onWarning'>): (diagnostic: Diagnostic) => void {
  let count = 0
  return (diagnostic) => {
    if (count++ < MAX_WARNINGS) onWarning(diagnostic)
  }
}

/** Rejects whoever awaits it, and is no unhandled rejection if nobody does. */
export function quietRejection(reason: unknown): Promise<never> {
  const rejection = Promise.reject(reason)
  rejection.catch(noop)
  return rejection
}
