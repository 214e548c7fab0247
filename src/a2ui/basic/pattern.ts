import { memo } from '../model/memo.js'
import { quote } from '../wire/issues.js'

const MAX_PATTERN = 256
const MAX_TEXT = 4_096
/** The most steps that the native engine is trusted with: a few milliseconds. */
const NATIVE_STEPS = 2_000_000

let engine: typeof import('./linear-pattern.js') | undefined

/** A pattern with each escape and character class blanked, in place, so that only its structure is left. */
const outline = (pattern: string) =>
  pattern.replace(/\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|(?<=\()\?(?::|<\w+>)/gs, (part) =>
    (part[0] === '?' ? '' : 'x').padEnd(part.length, '\0'),
  )

/** An upper bound on the steps that a backtracking engine can take. */
function worstCase(shape: string, length: number): number {
  if (/\)[*+{]/.test(shape)) return Infinity
  let steps = (length + 1) * (shape[0] === '^' && !shape.includes('|') ? 1 : length + 1)
  for (const [mark, min, max] of shape.matchAll(/[*+|]|(?<!\()\?|\{(\d+),(\d*)\}/g))
    steps *= mark === '?' || mark === '|' ? 2 : 1 + (max ? Math.min(length, +max - +min!) : length)
  return steps
}

const refusal = (pattern: string, reason: string) => new Error(`The pattern ${quote(pattern)} ${reason}.`)

const compile = /* @__PURE__ */ memo((pattern) => {
  if (pattern.length > MAX_PATTERN) throw refusal(pattern, `is over ${MAX_PATTERN} characters`)
  const shape = outline(pattern).replaceAll('\0', '')
  const repeatsRepetition = /\((?:[^()|][*?])*[^()|](?:[*+]|\{\d+,\d*\})(?:[^()|][*?])*\)+[*+{]/.test(shape)
  const repeatsOverlap = /\(([^()|]+)\|\1[^()|]*\)[*+{]/.test(pattern)
  if (repeatsRepetition || repeatsOverlap || /\\[1-9k]/.test(pattern.replaceAll('\\\\', '')))
    throw refusal(pattern, 'backtracks. Leave out back-references, and repetition of what itself repeats')
  // Patterns written for other languages often escape what the `u` flag says must not be, such as `\-`.
  const lenient = pattern.replace(/\\(.)/gs, (escape, char: string) =>
    /[-!"#%&',:;<=>@_`~ ]/.test(char) ? `\\x${char.charCodeAt(0).toString(16)}` : escape,
  )
  return { shape, native: new RegExp(lenient, 'u') }
})

const compileLinear = /* @__PURE__ */ memo((pattern) => {
  const test = engine!.compileWithLookaheads(pattern, outline(pattern))
  if (!test) throw refusal(pattern, 'needs backtracking')
  return test
})

/**
 * Tests text against an agent's pattern in bounded time. Most are provably cheap and run natively; the rest
 * run on a linear engine, and give a promise until that has loaded.
 */
export function testPattern(pattern: string, text: string): boolean | Promise<boolean> {
  const { shape, native } = compile(pattern)
  if (text.length > MAX_TEXT) return false
  if (worstCase(shape, text.length) <= NATIVE_STEPS) return native.test(text)
  if (engine) return compileLinear(pattern)(text)
  return import('./linear-pattern.js').then((loaded) => {
    engine = loaded
    return testPattern(pattern, text)
  })
}
