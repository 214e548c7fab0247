import type { CheckReport, Finding } from './check-runs.js'

/** How much of a secret's start gives it away. Messages cut long values short, so the rest may be missing. */
const KNOWN_BY = 8
/** Shorter values turn up in any text, where hiding them would only show what they are. */
const SHORTEST = 4

function hide(text: string, secret: string): string {
  const start = secret.slice(0, KNOWN_BY)
  let result = ''
  let from = 0
  for (let found; (found = text.indexOf(start, from)) >= 0;) {
    result += `${text.slice(from, found)}[hidden]`
    from = found
    while (from < text.length && text[from] === secret[from - found]) from++
  }
  return result + text.slice(from)
}

function redactor(headers: Headers): (text: string) => string {
  const secrets = [...headers]
    .filter(([name]) => name !== 'accept' && name !== 'content-type')
    .flatMap(([, value]) => value.replace(/^(bearer|basic) /i, '').split(/[\s;,="]+/))
    .filter((part) => part.length >= SHORTEST)
    .sort((a, b) => b.length - a.length)
  return (text) => secrets.reduce(hide, text)
}

/** A report without the values of these headers, since a server may quote them in its answer. */
export function redactReport(report: CheckReport, headers: Headers): CheckReport {
  const redact = redactor(headers)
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
