import type { MarkedToken } from 'marked'

/** The finished front of a code block, table or list that is still growing. */
export interface Front {
  token: MarkedToken
  /** Put before the rest of the source, it makes the rest read as the same kind of block. */
  opening: string
}

/** Below this many characters, reading a block again costs less than keeping track of its front. */
const LONG = 512

const afterLines = (text: string, count: number) => text.split('\n', count).join('\n').length + 1

/** Where the last `count` lines start, not counting blank ones. */
function lastLinesStart(text: string, count: number): number {
  let start = text.length
  for (let line = 0; line < count; line++) start = text.slice(0, start).trimEnd().lastIndexOf('\n') + 1
  return start
}

const countLines = (text: string) => text.split('\n').length - 1

/** Splits off the part of a long block that more text cannot change. `length` is that part's share of `raw`. */
export function splitFront(token: MarkedToken): (Front & { length: number }) | undefined {
  const { raw } = token
  if (raw.length < LONG) return undefined

  if (token.type === 'list' && token.items.length > 2) {
    const items = token.items.slice(0, -2)
    const source = items.map((item) => item.raw).join('')
    return raw.startsWith(source)
      ? { token: { ...token, items }, opening: '', length: source.length }
      : undefined
  }

  const length = lastLinesStart(raw, 2)
  const opening = raw.slice(0, afterLines(raw, token.type === 'table' ? 2 : 1))
  const lines = countLines(raw.slice(opening.length, length))
  if (lines === 0) return undefined
  if (token.type === 'table')
    return { token: { ...token, rows: token.rows.slice(0, lines) }, opening, length }
  if (token.type === 'code' && token.codeBlockStyle !== 'indented') {
    return { token: { ...token, text: token.text.slice(0, afterLines(token.text, lines)) }, opening, length }
  }
  return undefined
}

/** Puts a block together from its front and the rest. */
export function joinFront(front: MarkedToken | undefined, rest: MarkedToken): MarkedToken {
  if (front?.type === 'code' && rest.type === 'code') return { ...rest, text: front.text + rest.text }
  if (front?.type === 'table' && rest.type === 'table')
    return { ...front, raw: rest.raw, rows: front.rows.concat(rest.rows) }
  if (front?.type === 'list' && rest.type === 'list')
    return { ...front, raw: rest.raw, items: front.items.concat(rest.items) }
  return rest
}
