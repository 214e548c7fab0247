import type { Diagnostic } from './diagnostics.js'

export type AgentErrorCode = 'agent' | 'protocol' | 'truncated' | 'http' | 'network' | 'timeout' | 'limit'

export interface AgentErrorDetails {
  retryable?: boolean
  /** The HTTP status of the response. */
  status?: number
  /** The start of the response's body. */
  body?: string
  /** The `code` of the agent's `RUN_ERROR`. */
  agentCode?: string
  /** The rule that the stream broke. */
  diagnostic?: Diagnostic
  cause?: unknown
}

/** Why a run failed. On a server, throw one to show its message to the client. */
export class AgentError extends Error implements AgentErrorDetails {
  override name = 'AgentError'
  readonly code: AgentErrorCode
  /** Whether sending the same request again may succeed. */
  readonly retryable: boolean
  declare readonly status?: number
  declare readonly body?: string
  declare readonly agentCode?: string
  declare readonly diagnostic?: Diagnostic

  constructor(code: AgentErrorCode, message: string, { retryable, ...details }: AgentErrorDetails = {}) {
    super(message)
    Object.assign(this, details)
    const { status = 0 } = details
    this.code = code
    this.retryable =
      retryable ??
      (code === 'http'
        ? status >= 500 || status === 408 || status === 429
        : code !== 'protocol' && code !== 'limit')
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** `error` itself if it is an `AgentError`, or else one that wraps it. */
export const toAgentError = (error: unknown, code: AgentErrorCode, what: string): AgentError =>
  error instanceof AgentError ? error : new AgentError(code, `${what}: ${messageOf(error)}`, { cause: error })
