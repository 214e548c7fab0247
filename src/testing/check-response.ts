import type { Diagnostic } from '../protocol/diagnostics.js'
import { SSE, mediaTypeOf } from '../transport/response.js'
import { finding } from './findings.js'
import { isToken, type RecordedLine } from './recording-format.js'

/**
 * Fewer tokens, or a shorter wait for them, is what an agent with a ready answer looks like. Tokens that are spread
 * wider did stream, however slow the start.
 */
const BURST = { tokens: 3, afterMs: 250, shareOfWait: 0.1, withinMs: 200 }

/** Signs that the events were held back on the way. */
export function findBuffering(lines: readonly RecordedLine[], response: Response): Diagnostic | undefined {
  const events = lines.filter((line) => 'event' in line)
  if (events.filter(({ event }) => isToken(event)).length < BURST.tokens) return undefined
  const wait = events[0]!.at
  const spread = events.at(-1)!.at - wait
  const isBurst = wait >= BURST.afterMs && spread <= Math.min(wait * BURST.shareOfWait, BURST.withinMs)
  if (!isBurst && !response.headers.has('content-length')) return undefined
  const sign = isBurst ? `after ${wait} ms of silence` : 'in a body of known length'
  const problem = `All ${events.length} events arrived at once, ${sign}, which points to a buffering proxy or server.`
  return finding('buffered', 'warning', problem)
}

/** What is wrong with a response that gave no events, besides that. */
export function findWrongAnswer({ ok, status, headers }: Response, url: URL): Diagnostic | undefined {
  const location = headers.get('location')
  if (status >= 300 && status < 400 && location && URL.canParse(location, url)) {
    const { origin, pathname } = new URL(location, url)
    return finding('redirect', 'fatal', `The agent answered ${status}, and points to ${origin}${pathname}.`)
  }
  const mediaType = mediaTypeOf(headers)
  if (!ok || mediaType === SSE) return undefined
  return finding('content-type', 'fatal', `The response is "${mediaType}".`)
}
