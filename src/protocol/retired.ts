import { isObject, member, type JsonObject } from '../json/value.js'
import { here, type Walk } from './checks.js'
import type { Slips } from './diagnostics.js'
import { createId } from './id.js'

const THINKING = {
  THINKING_START: 'REASONING_START',
  THINKING_END: 'REASONING_END',
  THINKING_TEXT_MESSAGE_START: 'REASONING_MESSAGE_START',
  THINKING_TEXT_MESSAGE_CONTENT: 'REASONING_MESSAGE_CONTENT',
  THINKING_TEXT_MESSAGE_END: 'REASONING_MESSAGE_END',
}

/** Translates the `THINKING_*` events, which have no ids, and gives `undefined` for any other. */
export function translateThinking(slips: Slips): (event: JsonObject) => JsonObject | undefined {
  const ids: { span?: string; message?: string } = {}
  return ({ title, ...event }) => {
    const type = member(THINKING, event.type as string) as string | undefined
    if (!type) return undefined
    const item = type.includes('MESSAGE') ? 'message' : 'span'
    const starts = type.endsWith('START')
    if (starts || !ids[item]) {
      ids[item] = createId()
      slips.warn('retired-shape', `read as ${type}${title ? ', without its title' : ''}`)
    }
    return {
      ...event,
      type,
      messageId: ids[item],
      ...(starts && item === 'message' && { role: 'reasoning' }),
    }
  }
}

const isBinary = (part: unknown): part is JsonObject => isObject(part) && part.type === 'binary'

/** Turns `binary` content parts into media parts. */
export function translateBinary(parts: unknown[], walk: Walk): unknown[] {
  if (!parts.some(isBinary)) return parts
  const modern = new Set(parts.map((part) => member(member(part, 'source'), 'value')))
  return parts.flatMap((part) => {
    if (!isBinary(part)) return [part]
    const { mimeType, data, url, filename } = part
    const value = data || url
    const outcome = value ? 'read as a media part' : 'removed, as it has no data or url'
    walk.slips.warn('retired-shape', `${here(walk)} has a binary part; ${outcome}`)
    if (!value || modern.has(value)) return []
    const type = /^(image|audio|video)\//i.exec(String(mimeType))?.[1]!.toLowerCase() ?? 'document'
    const source = { type: data ? 'data' : 'url', value, mimeType }
    return [{ type, source, ...(filename ? { metadata: { filename } } : {}) }]
  })
}
