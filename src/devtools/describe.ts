import { isObject, member, parseJson } from '../json/value.js'
import type { EventEntry } from './log.js'

const SUMMARY_CHARS = 200
/** Past this, parsing an event on each paint costs too much, and its start is shown as it is. */
const PARSED_CHARS = 4000
const MOST_TELLING = [
  'toolCallName',
  'stepName',
  'activityType',
  'name',
  'message',
  'content',
  'delta',
  'patch',
  'snapshot',
  'outcome',
  'event',
  'toolCallId',
  'messageId',
  'runId',
]

export const formatMs = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(2)} s`)

export const formatCount = (count: number): string => count.toLocaleString('en')

export const plural = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`

/** The text that these deltas add up to, as far as `limit` characters or a little more. */
export function joinDeltas(events: readonly EventEntry[], limit: number): string {
  // Patches and raw events hold no text, and can be large.
  if (/_DELTA$|^RAW$/.test(events[0]!.type)) return ''
  let text = ''
  // Empty deltas add nothing, so their number has a limit too.
  for (let index = 0; index < Math.min(events.length, limit) && text.length < limit; index++) {
    const delta = member(parseJson(events[index]!.json), 'delta')
    if (typeof delta === 'string') text += delta
  }
  return text
}

/** A few words on what a row's events hold. */
export function summarize(events: readonly EventEntry[]): string {
  const { json } = events[0]!
  const event = json.length > PARSED_CHARS ? undefined : parseJson(json)
  if (!isObject(event) || !events[0]!.type) return json.slice(0, SUMMARY_CHARS)
  const value = joinDeltas(events, SUMMARY_CHARS) || MOST_TELLING.map((key) => event[key]).find(Boolean)
  return (typeof value === 'string' ? value : (JSON.stringify(value) ?? '')).slice(0, SUMMARY_CHARS)
}
