import { AgentError, type AgentErrorCode, type AgentErrorDetails } from '../protocol/error.js'

/** An error that quotes another server, which may echo a prompt or name an account. Clients get its `summary`. */
export class PrivateError extends AgentError {
  constructor(
    code: AgentErrorCode,
    message: string,
    readonly summary: string,
    details?: AgentErrorDetails,
  ) {
    super(code, message, details)
  }
}

/** The words for a client: an `AgentError`'s own, unless they quote another server, and otherwise `fallback`. */
export function publicMessage(error: unknown, fallback: string): string {
  if (error instanceof PrivateError) return error.summary
  // One with a body is another agent's refusal, which a transport has thrown.
  return error instanceof AgentError && error.body === undefined ? error.message : fallback
}
