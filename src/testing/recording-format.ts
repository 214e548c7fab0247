import { member } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import type { AgentError, AgentErrorCode } from '../protocol/error.js'
import type { RunAgentInput } from '../protocol/types.js'

export const RECORDING_VERSION = 1

export interface RecordedError {
  code: AgentErrorCode
  message: string
  retryable?: boolean
  status?: number
}

/** `stopped` is the client's doing, and `closed` the agent's. */
export type Ending = { end: 'closed' | 'stopped' } | { end: 'failed'; error: RecordedError }

/** A line after a run's first. `at` is in ms since the request. */
export type RecordedLine = { at: number } & ({ event: unknown } | { diagnostic: Diagnostic } | Ending)

/** One request and its response. */
export interface RecordedRun {
  /** An SSE capture has none. */
  input?: RunAgentInput
  /** Its first events are missing, because the inspector came late or had to drop them. */
  partial?: boolean
  lines: RecordedLine[]
}

export const elapsedMs = (since: number): number => Math.round(performance.now() - since)

/** Whether a raw event carries a piece of text, reasoning or arguments. */
export function isToken(event: unknown): boolean {
  const delta = member(event, 'delta')
  return typeof delta === 'string' && delta !== ''
}

/** Never throws, since watching a run must not break it. An in-process transport can yield any value. */
export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? 'null'
  } catch {
    return '"(not JSON)"'
  }
}

export function runLine(startedAt: Date, inputJson: string | undefined, partial = false): string {
  const rest = `${partial ? ',"partial":true' : ''}${inputJson ? `,"input":${inputJson}` : ''}`
  return `{"recording":${RECORDING_VERSION},"startedAt":"${startedAt.toISOString()}"${rest}}\n`
}

export const eventLine = (at: number, eventJson: string): string => `{"at":${at},"event":${eventJson}}\n`

export const toLine = (line: RecordedLine): string =>
  'event' in line ? eventLine(line.at, toJson(line.event)) : `${JSON.stringify(line)}\n`

/** An error as it is stored: without the body or cause that follows its colon, since those can quote a header. */
export function storedError({ code, message, retryable, status, body, cause }: AgentError): RecordedError {
  const quotes = body !== undefined || cause !== undefined
  return { code, message: quotes ? `${message.split(': ')[0]}.` : message, retryable, status }
}
