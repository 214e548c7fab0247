import type { MarkedToken } from 'marked'
import { known, lexInline } from './lex.js'
import { INLINE_MATH } from './literal.js'

/** A line of nothing but markers could still become a list item, a rule, a fence, a heading or a table. */
const UNDECIDED_LINE = /^[\s>|:=*_+#`~-]*(?:\d{1,9}(?:[.)] *)?)?(?:\[[ xX]?\]? ?)?$/

/** Drops a last line whose meaning depends on what comes next. */
export function holdBackLine(text: string): string {
  const start = text.lastIndexOf('\n') + 1
  return UNDECIDED_LINE.test(text.slice(start)) ? text.slice(0, start) : text
}

const OPEN_LINK = /(!?)\[([^[\]\n]*)(?:\](?:\((?:[^()\s]|\([^()\s]*(?:\)|$))*(?: [^)\n]*)?)?)?$/y

const MARKS = /* @__PURE__ */ (() =>
  new RegExp(`${INLINE_MATH.source}|${/\\[^]|`+|\*+|_+|~+|!?\[/.source}`, 'g'))()

/** Bold, italic and struck through at once leave five marks open. Many more are not emphasis. */
const MAX_OPEN = 8

/** Closes the emphasis and code that unfinished text leaves open, and shows an unfinished link as its words. */
function mendInline(text: string, tries = 4): string {
  // Taking off one unfinished mark can bare another, but only nonsense has many.
  if (tries === 0) return text
  const open: string[] = []
  const close = (body: string) => body.trimEnd() + open.reverse().join('')
  MARKS.lastIndex = 0

  for (let match; (match = MARKS.exec(text));) {
    const [mark] = match
    const start = match.index
    const end = MARKS.lastIndex
    const before = text[start - 1] ?? ' '
    const after = text[end]

    if (mark[0] === '\\' || mark[0] === '$') continue
    if (mark[0] === '`') {
      const closing = text.indexOf(mark, end)
      if (closing < 0) return close(after ? text.replace(/`{1,3}$/, '') + mark : text.slice(0, start))
      MARKS.lastIndex = closing + mark.length
    } else if (mark.endsWith('[')) {
      OPEN_LINK.lastIndex = start
      const link = /\w/.test(before) ? null : OPEN_LINK.exec(text)
      if (link) return mendInline(text.slice(0, start) + (link[1] ? '' : link[2]), tries - 1)
    } else if (after === undefined) {
      return mendInline(text.slice(0, start), tries - 1)
    } else if (open.at(-1) === mark[0] && /\S/.test(before) && !(mark[0] === '_' && /\w/.test(after))) {
      for (const char of mark) if (open.at(-1) === char) open.pop()
    } else if (/\S/.test(after) && !/\w/.test(before) && mark !== '~' && mark.length <= 3) {
      if (open.push(...mark.split('')) > MAX_OPEN) return text
    }
  }
  return close(text)
}

/** Mends, in place, the last run of text in a block that is still arriving. */
export function mendBlock(block: MarkedToken | undefined): void {
  let token = block
  while (token?.type === 'list' || token?.type === 'list_item' || token?.type === 'blockquote') {
    token = known(token.type === 'list' ? token.items : token.tokens).at(-1)
  }
  if (token?.type === 'table') {
    const cell = token.rows.at(-1)?.findLast(({ text }) => text)
    if (cell) cell.tokens = lexInline(mendInline(cell.text))
  } else if (
    token?.type === 'paragraph' ||
    token?.type === 'heading' ||
    (token?.type === 'text' && token.tokens)
  ) {
    const [first] = known(token.tokens)
    const whole = token.text.slice(first?.type === 'checkbox' ? first.raw.length : 0)
    // A table's header reads as a paragraph until its delimiter row arrives.
    const text = mendInline(whole.replace(/(^|\n) *\|[^\n]*\n?$/, ''))
    if (text !== whole) token.tokens = lexInline(text)
  }
}
