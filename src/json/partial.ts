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
}

/** An incremental reader for one JSON text that arrives in pieces. */
export function createPartialJson(maxDepth = MAX_DEPTH): PartialJson {
  const parser = new JSONParser({ emitPartialTokens: true, emitPartialValues: true })
  let last: ParsedElementInfo | undefined
  let failed = false
  parser.onValue = (element) => {
    if (element.stack.length > maxDepth) throw new RangeError('JSON nests too deep')
    last = element
  }
  const inScalar = () => last?.partial === true && last.value !== undefined

  return {
    get failed() {
      return failed
    },
    push(text) {
      try {
        if (!failed) parser.write(text)
      } catch {
        failed = true
      }
    },
    peek: () => last?.stack[1]?.value ?? last?.parent ?? last?.value,
    read({ depth: outermost = 0, dropCut = false } = {}) {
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
