import { JSONParser, type ParsedElementInfo } from '@streamparser/json'
import { MAX_DEPTH, isContainer, setMember, shallowCopy, type JsonObject } from './value.js'

export interface PartialJson {
  /** Reads more text, in time linear in that text. After a syntax error, or past the depth limit, it is ignored. */
  push(text: string): void
  /**
   * The value so far, with open strings and containers closed. Finished parts keep their identity from one read
   * to the next, and nothing that was returned is changed later.
   */
  read(): unknown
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
    read() {
      if (!last || !isContainer(last.parent)) return last?.value
      // The parser goes on writing to its open containers, so those are copied, from the inside out.
      let value = shallowCopy(last.parent as JsonObject)
      if (inScalar()) setMember(value, last.key!, last.value)
      for (let depth = last.stack.length - 1; depth > 0; depth--) {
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
