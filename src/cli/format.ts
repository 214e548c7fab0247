import { addTo } from '../json/collections.js'
import { problemOf } from '../testing/findings.js'
import type { CheckedRun, CheckReport, Finding } from '../testing/index.js'

const LONGEST_TEXT = 500

const OUTCOMES: Record<CheckedRun['outcome'], string> = {
  success: 'ended in success',
  interrupt: 'ended with an interrupt',
  cancelled: 'ended as cancelled',
  error: 'ended with RUN_ERROR',
  stopped: 'stopped by the client',
  unfinished: 'did not end',
}

/** Writes out each character that could steer a terminal, start a line or reorder one, as JSON would. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

const print = (lines: string[]) => `${lines.map(printable).join('\n')}\n`

const clip = (text: string) =>
  (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text).replace(/\s*\n\s*/g, ' ')

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`

/** `3-5, 9` for 3, 4, 5 and 9. */
function ranges(numbers: number[]): string {
  const spans: [number, number][] = []
  for (const number of numbers) {
    const last = spans.at(-1)
    if (last && number <= last[1] + 1) last[1] = number
    else spans.push([number, number])
  }
  return spans.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(', ')
}

/** A backend that slips on one delta slips on them all, so what differs only in its event is printed once. */
function formatFindings(findings: Finding[], label: string | undefined, namesRun: boolean): string[] {
  const groups = new Map<string, Finding[]>()
  for (const finding of findings) {
    const key = JSON.stringify([finding.run, finding.code, finding.eventType, problemOf(finding)])
    addTo(groups, key, finding)
  }
  return [...groups.values()].flatMap((group) => {
    const { run, code, level, eventType, fix } = group[0]!
    const numbers = group.flatMap(({ eventNumber }) => eventNumber ?? [])
    const events =
      numbers.length === 0 ? 'Response' : `Event${numbers.length > 1 ? 's' : ''} ${ranges(numbers)}`
    const heading = [namesRun && `Run ${run}`, events, eventType && clip(eventType), code]
    return [
      `${heading.filter(Boolean).join('  ')} (${label ?? level ?? 'warning'})`,
      `  ${clip(problemOf(group[0]!))}`,
      ...(fix ? [`  Fix: ${fix}`] : []),
      '',
    ]
  })
}

function formatRun({ events, outcome, error, firstTokenMs, durationMs }: CheckedRun): string {
  return [
    count(events, 'event'),
    firstTokenMs !== undefined && `first token after ${firstTokenMs} ms`,
    durationMs !== undefined && `${durationMs} ms in all`,
    error === undefined ? OUTCOMES[outcome] : `${OUTCOMES[outcome]}: ${clip(error)}`,
  ]
    .filter(Boolean)
    .join(', ')
}

export function formatReport({ slips, notes, runs }: CheckReport): string {
  const several = runs.length > 1
  return print([
    ...formatFindings(slips, undefined, several),
    ...formatFindings(notes, 'note', several),
    ...runs.map((run, index) => `${several ? `Run ${index + 1}: ` : ''}${formatRun(run)}`),
    `${slips.length ? count(slips.length, 'slip') : 'No slips'}${notes.length ? `, ${count(notes.length, 'note')}` : ''}.`,
  ])
}

export const formatJson = (value: unknown): string => print(JSON.stringify(value, null, 2).split('\n'))
