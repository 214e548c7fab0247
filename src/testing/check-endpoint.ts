import { member } from '../json/value.js'
import { messageOf, type AgentError } from '../protocol/error.js'
import { createId } from '../protocol/id.js'
import { LONGEST_TIMER_MS } from '../protocol/timers.js'
import { abortReason } from '../protocol/transport.js'
import { PROTOCOL_VERSION, isTerminal, type RunAgentInput } from '../protocol/types.js'
import { httpTransport, type HttpOptions } from '../transport/http.js'
import { toHeaders } from '../transport/request.js'
import { findBuffering, findWrongAnswer } from './check-response.js'
import { checkRuns, type CheckReport } from './check-runs.js'
import { watchRun } from './recorder.js'
import type { RecordedError, RecordedLine } from './recording-format.js'
import { redactReport } from './redact.js'

export interface CheckOptions {
  /** Their values never appear in the report. */
  headers?: HeadersInit
  /** What the user says. The default asks for a few sentences, which is enough to see them stream. */
  message?: string
  /** How long the whole run may take. The default is 2 minutes. */
  timeoutMs?: number
  /** To check a handler with no server: `(url, init) => handler(new Request(url, init))`. */
  fetch?: HttpOptions['fetch']
}

const MESSAGE = 'Say hello in three short sentences.'
/** How long a response may stay open after its last event. */
const CLOSE_WAIT_MS = 5000

function toUrl(url: string | URL): URL {
  const parsed = URL.canParse(url) ? new URL(url) : undefined
  if (!parsed || !/^https?:$/.test(parsed.protocol))
    throw new TypeError('The URL is not a valid http(s) URL.')
  if (parsed.username || parsed.password)
    throw new TypeError('The URL holds credentials. Send them in an Authorization header.')
  return parsed
}

function describeError({ code, message, cause }: AgentError): RecordedError {
  // `fetch` says only that it failed. Why is one level down.
  const reason = member(cause, 'cause')
  const why = reason && (member(reason, 'code') ?? messageOf(reason))
  return { code, message: typeof why === 'string' ? `${message} (${why}).` : message }
}

async function fetchRun(options: HttpOptions, input: RunAgentInput, timeoutMs: number) {
  const lines: RecordedLine[] = []
  const controller = new AbortController()
  let gaveUp: RecordedError | undefined
  const giveUpAfter = (ms: number, what: string) =>
    setTimeout(() => {
      gaveUp = { code: 'timeout', message: `${what} after ${ms / 1000} s.` }
      controller.abort(abortReason('stop'))
    }, ms)
  const write = (line: RecordedLine) =>
    lines.push('end' in line && gaveUp ? { at: line.at, end: 'failed', error: gaveUp } : line)

  const deadline = giveUpAfter(Math.min(timeoutMs, LONGEST_TIMER_MS), 'The response had not ended')
  let linger
  try {
    const transport = httpTransport({ ...options, idleTimeoutMs: Infinity })
    const link = { signal: controller.signal, report() {} }
    for await (const events of watchRun(transport, input, link, write, describeError)) {
      clearTimeout(linger)
      if (isTerminal(member((events as unknown[]).at(-1), 'type')))
        linger = giveUpAfter(CLOSE_WAIT_MS, 'The run had ended, but the response was still open')
    }
  } catch {
    // The failure is the last of the lines.
  }
  clearTimeout(deadline)
  clearTimeout(linger)
  return lines
}

/**
 * Sends one message to an AG-UI endpoint and lists every slip in its response. An endpoint that fails or cannot be
 * reached is a slip too: this rejects only for a URL or header that cannot be sent.
 *
 * @example
 * expect((await checkEndpoint('http://127.0.0.1:8000/agent')).slips).toEqual([])
 */
export async function checkEndpoint(url: string | URL, options: CheckOptions = {}): Promise<CheckReport> {
  const { message = MESSAGE, timeoutMs = 120_000, fetch: send = globalThis.fetch } = options
  const target = toUrl(url)
  const headers = toHeaders(options.headers)
  const input: RunAgentInput = {
    threadId: createId(),
    runId: createId(),
    protocolVersion: PROTOCOL_VERSION,
    messages: [{ id: createId(), role: 'user', content: message }],
    state: {},
    tools: [],
    context: [],
    forwardedProps: {},
  }
  let response: Response | undefined
  async function fetch(to: string, init: RequestInit) {
    const answer = await send(to, { ...init, redirect: 'manual' })
    response ??= answer
    return answer
  }

  const lines = await fetchRun({ url: target, headers, fetch }, input, timeoutMs)
  const report = checkRuns([{ input, lines }])
  const buffering = response && findBuffering(lines, response)
  if (buffering) report.notes.push({ ...buffering, run: 1 })
  const wrong = response && report.slips[0]?.code === 'http' && findWrongAnswer(response, target)
  if (wrong) report.slips.splice(0, wrong.code === 'redirect' ? 1 : 0, { ...wrong, run: 1 })
  return redactReport(report, headers)
}
