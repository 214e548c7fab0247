import type { Diagnostic } from '../protocol/diagnostics.js'
import { AgentError } from '../protocol/error.js'
import type { RunAgentInput } from '../protocol/types.js'
import type { RunOptions } from './types.js'

const MAX_WARNINGS = 5

export const noop = (): void => {}

/** What a client may be told of an error. Only an `AgentError` that the agent's own code threw keeps its message. */
export function publicError(error: unknown): { message: string; code: string } {
  if (!(error instanceof AgentError)) return { message: 'The agent failed.', code: 'AGENT_ERROR' }
  if (error.diagnostic) return { message: 'The agent sent an invalid event.', code: 'PROTOCOL_VIOLATION' }
  return { message: error.message, code: error.agentCode ?? `${error.code.toUpperCase()}_ERROR` }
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
