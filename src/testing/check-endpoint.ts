import { member } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import { messageOf, type AgentError } from '../protocol/error.js'
import { createId } from '../protocol/id.js'
import { abortReason } from '../protocol/transport.js'
import { PROTOCOL_VERSION, isTerminal, type RunAgentInput } from '../protocol/types.js'
import { httpTransport, type HttpOptions } from '../transport/http.js'
import { toHeaders } from '../transport/request.js'
import { SSE, mediaTypeOf } from '../transport/response.js'
import { LONGEST_TIMER_MS } from '../protocol/timers.js'
import { checkRuns, type CheckReport, type Finding } from './check-runs.js'
import { finding } from './findings.js'
import { watchRun } from './recorder.js'
import { isToken, type RecordedError, type RecordedLine } from './recording-format.js'
import { redactor } from './redact.js'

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
/** Fewer tokens, or a shorter wait for them, is what an agent with a ready answer looks like. */
const BURST = { tokens: 3, afterMs: 250, shareOfWait: 0.1 }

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

function findBuffering(lines: readonly RecordedLine[], response: Response): Diagnostic | undefined {
  const events = lines.filter((line) => 'event' in line)
  if (events.filter(({ event }) => isToken(event)).length < BURST.tokens) return undefined
  const wait = events[0]!.at
  const isBurst = wait >= BURST.afterMs && events.at(-1)!.at - wait <= wait * BURST.shareOfWait
  if (!isBurst && !response.headers.has('content-length')) return undefined
  const sign = isBurst ? `after ${wait} ms of silence` : 'in a body of known length'
  const problem = `All ${events.length} events arrived at once, ${sign}, which points to a buffering proxy or server.`
  return finding('buffered', 'warning', problem)
}

/** What is wrong with a response that gave no events, besides that. */
function findWrongAnswer({ ok, status, headers }: Response, url: URL): Diagnostic | undefined {
  const location = headers.get('location')
  if (status >= 300 && status < 400 && location && URL.canParse(location, url)) {
    const { origin, pathname } = new URL(location, url)
    return finding('redirect', 'fatal', `The agent answered ${status}, and points to ${origin}${pathname}.`)
  }
  const mediaType = mediaTypeOf(headers)
  if (!ok || mediaType === SSE) return undefined
  return finding('content-type', 'fatal', `The response is "${mediaType}".`)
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

function redactReport(report: CheckReport, redact: (text: string) => string): CheckReport {
  const redactFinding = ({ message, fix = '', eventType, ...rest }: Finding): Finding => ({
    ...rest,
    message: redact(message.slice(0, message.length - fix.length)) + fix,
    ...(fix && { fix }),
    ...(eventType && { eventType: redact(eventType) }),
  })
  return {
    ok: report.ok,
    slips: report.slips.map(redactFinding),
    notes: report.notes.map(redactFinding),
    runs: report.runs.map((run) => (run.error ? { ...run, error: redact(run.error) } : run)),
  }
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
  return redactReport(report, redactor(headers))
}
