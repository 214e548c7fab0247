import type { MarkedToken } from 'marked'
import { isVisible, lexBlocks, readWhole } from './lex.js'
import { joinFront, splitFront, type Front } from './long-block.js'
import { holdBackLine, mendBlock } from './mend.js'

/** Longer than any list marker, so a line of this length can no longer turn into the next item. */
const DECIDED_LENGTH = 16

/** How many leading tokens more text cannot change. */
function countFinished(tokens: MarkedToken[]): number {
  const last = tokens.findLastIndex((token) => token.type !== 'space')
  if (last <= 0) return 0
  const { raw } = tokens[last]!
  const decided = raw.includes('\n') || (tokens[last - 1]!.type === 'space' && raw.length > DECIDED_LENGTH)
  return decided ? last : Math.max(0, tokens.slice(0, last).findLastIndex(isVisible))
}

/**
 * Makes a function from a text to its blocks. While the text only grows, it reads just the end of it,
 * and a finished block keeps its identity.
 */
export function createReader(): (text: string, streaming: boolean) => MarkedToken[] {
  /** The source of `finished` and `front`. */
  let consumed = ''
  let finished: MarkedToken[] = []
  let front: Front | undefined
  let hasDefinitions = false

  /** Moves what is finished out of `tokens`, which were read from `source`. Returns how much of it that was. */
  function consume(tokens: MarkedToken[], source: string): number {
    let offset = 0
    for (let count = countFinished(tokens); count > 0; count--) {
      const token = tokens[0]!
      // marked drops a repeated definition and rewrites some white space, so a token is not always where expected.
      const start = source.indexOf(token.raw, offset)
      if (start < 0) return offset
      offset = start + token.raw.length
      if (isVisible(token)) finished.push(joinFront(front?.token, token))
      front = undefined
      tokens.shift()
    }
    return offset
  }

  return (input, streaming) => {
    const text = input.includes('\r') ? input.replace(/\r\n?/g, '\n') : input
    if (text.slice(0, consumed.length) !== consumed) {
      consumed = ''
      finished = []
      front = undefined
    }
    if (!streaming && !consumed) return readWhole(text)

    const opening = front?.opening ?? ''
    const rest = text.slice(consumed.length)
    const source = opening + (streaming ? holdBackLine(rest) : rest)
    const tokens = lexBlocks(source)
    hasDefinitions ||= tokens.some((token) => token.type === 'def')
    // A definition can give meaning to a link anywhere in the text.
    if (!streaming && hasDefinitions) return readWhole(text)

    let offset = streaming ? consume(tokens, source) : 0
    if (streaming && !/\n\s*\n$/.test(source.slice(-8))) mendBlock(tokens.findLast(isVisible))
    const open = tokens.filter(isVisible)
    const blocks = finished.concat(
      open.map((token, index) => (index ? token : joinFront(front?.token, token))),
    )

    const split = streaming && open[0] && source.startsWith(open[0].raw, offset) && splitFront(open[0])
    if (split) {
      front = { token: joinFront(front?.token, split.token), opening: split.opening }
      offset += split.length
    }
    if (offset) consumed = text.slice(0, consumed.length + offset - opening.length)
    return blocks
  }
}
