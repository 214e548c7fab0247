import { JSONParser, type ParsedElementInfo } from '@streamparser/json'
import { MAX_DEPTH, isContainer, setMember, shallowCopy, type JsonObject } from './value.js'

export interface PartialJson {
  /** Reads more text, in time linear in that text. After a syntax error, or past the depth limit, it is ignored. */
  push(text: string): void
  /**
   * The value so far, with open strings and containers closed. Finished parts keep their identity from one read
   * to the next, and nothing that was returned is changed later. It costs a copy of each open container, so `depth`
   * skips that many of `position().keys`. `dropCut` leaves out a member whose string or number is not finished.
   */
  read(options?: { depth?: number; dropCut?: boolean }): unknown
  /** The finished members so far, with no copy. The reader goes on writing to the containers that are open. */
  peek(): unknown
  /** The keys that lead to the innermost value that is still open, and whether that is a cut string or number. */
  position(): { keys: (string | number)[]; inScalar: boolean }
  readonly failed: boolean
  /**
   * Whether the text since the last `read` pays for another. That is always so unless an open container is very wide,
   * and a caller that waits for it spends time linear in the text.
   */
  readonly worthReading: boolean
}

// What a read costs, in members of an object, of which a character pays for one. A list's items copy far quicker.
const ITEM_COST = 1 / 64
const FREE_COST = 256

/** An incremental reader for one JSON text that arrives in pieces. */
export function createPartialJson(maxDepth = MAX_DEPTH): PartialJson {
  const parser = new JSONParser({ emitPartialTokens: true, emitPartialValues: true })
  let last: ParsedElementInfo | undefined
  let failed = false
  let unreadChars = 0
  /** The cost of each open container. */
  const costs: number[] = []
  parser.onValue = (element) => {
    const depth = element.stack.length
    if (depth > maxDepth) throw new RangeError('JSON nests too deep')
    last = element
    if (element.partial) return
    costs[depth] = (costs[depth] ?? 0) + (Array.isArray(element.parent) ? ITEM_COST : 1)
    if (costs.length > depth + 1) costs.length = depth + 1
  }
  const inScalar = () => last?.partial === true && last.value !== undefined

  return {
    get failed() {
      return failed
    },
    get worthReading() {
      return costs.reduce((sum, cost) => sum + cost, 0) <= FREE_COST + unreadChars
    },
    push(text) {
      unreadChars += text.length
      try {
        if (!failed) parser.write(text)
      } catch {
        failed = true
      }
    },
    peek: () => last?.stack[1]?.value ?? last?.parent ?? last?.value,
    read({ depth: outermost = 0, dropCut = false } = {}) {
      unreadChars = 0
      if (!last || !isContainer(last.parent)) return last?.value
      // The parser goes on writing to its open containers, so those are copied, from the inside out.
      let value = shallowCopy(last.parent as JsonObject)
      if (inScalar() && !dropCut) setMember(value, last.key!, last.value)
      for (let depth = last.stack.length - 1; depth > outermost; depth--) {
        const level = last.stack[depth]!
        const parent = shallowCopy(level.value as JsonObject)
        setMember(parent, level.key!, value)
        value = parent
      }
      return value
    },
    position() {
      const keys = last?.stack.slice(1).map((level) => level.key!) ?? []
      if (inScalar() && last!.key !== undefined) keys.push(last!.key)
      return { keys, inScalar: inScalar() }
    },
  }
}

/** Whether `text` is JSON, or could go on to be. That tells a text that was cut from one that is broken. */
export function isStartOfJson(text: string): boolean {
  const reader = createPartialJson()
  reader.push(text)
  return !reader.failed
}
