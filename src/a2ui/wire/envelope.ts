import { member, parseJson } from '../../json/value.js'

export const ENVELOPE_KEY = 'a2ui_operations'

/** The value in a tool result's text. Some frameworks encode it twice. */
export function decodeResult(content: unknown): unknown {
  const once = typeof content === 'string' ? parseJson(content) : content
  return typeof once === 'string' ? parseJson(once) : once
}

/** The messages in an `{ a2ui_operations }` envelope or in its JSON text, or `undefined` if it is not one. */
export function readEnvelope(content: unknown): unknown[] | undefined {
  if (typeof content === 'string' && !content.includes(ENVELOPE_KEY)) return undefined
  const messages = member(decodeResult(content), ENVELOPE_KEY)
  return Array.isArray(messages) ? messages : undefined
}
