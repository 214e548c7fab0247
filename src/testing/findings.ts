import type { Diagnostic } from '../protocol/diagnostics.js'
import { SSE } from '../transport/response.js'

/** The rules that are about a whole response or file, where the thread's own are about one event. */
const FIXES = {
  truncated: 'End each event with a blank line, and each run with RUN_FINISHED or RUN_ERROR.',
  'not-closed': 'Close the response after the last event.',
  'content-type': `Send server-sent events, with Content-Type: ${SSE}.`,
  buffered:
    'Flush each event, and turn off buffering and compression on the way: send "Cache-Control: no-cache, no-transform" and "X-Accel-Buffering: no".',
  http: 'Check the URL and the credentials, and see the log of the server.',
  redirect: 'Check that URL. Redirects are not followed, since they would take your headers along.',
  network: 'Check the URL, and that the server is up.',
  timeout: 'End the run sooner, or allow it more time.',
  limit: 'Send smaller, flatter events.',
  'cut-capture': 'Capture it again, to its end.',
  'partial-capture': 'Record the whole run, with createRecorder or an inspector with a higher maxBytes.',
}

/** A diagnostic for one of those rules. An unknown `code`, as a custom transport may give, has no fix. */
export function finding(code: string, level: Diagnostic['level'], problem: string): Diagnostic {
  const fix = Object.hasOwn(FIXES, code) ? FIXES[code as keyof typeof FIXES] : undefined
  return { code, level, message: fix ? `${problem} ${fix}` : problem, fix }
}

/** A diagnostic's message without its event and its fix, for a view that shows those apart. */
export function problemOf({ code, message, fix }: Diagnostic): string {
  const label = `(${code}): `
  const start = message.includes(label) ? message.indexOf(label) + label.length : 0
  return message.slice(start, fix && message.endsWith(fix) ? -fix.length : undefined).trim()
}
