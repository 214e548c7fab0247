import { quote } from '../wire/issues.js'
import { Binding, Call, Mixed } from './expression.js'

const MAX_LENGTH = 10_000
const MAX_PARTS = 1_000
const MAX_NESTING = 100
const KEYWORDS: Record<string, unknown> = { true: true, false: false, null: null }
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' }

/** The parts of a `formatString` template: its text, and a value or expression for each `${…}`. */
export function parseTemplate(source: string): unknown[] {
  let at = 0
  const fail = (problem: string): never => {
    throw new Error(`The template ${quote(source)} ${problem}.`)
  }
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at
    const text = pattern.exec(source)?.[0]
    at += text?.length ?? 0
    return text
  }
  const skip = (text: string): boolean => {
    take(/\s*/y)
    const found = source.startsWith(text, at)
    if (found) at += text.length
    return found
  }
  const expect = (text: string) => skip(text) || fail(`needs "${text}" at character ${at}`)

  function call(name: string, depth: number): Call {
    const args: [string, unknown][] = []
    while (!skip(')')) {
      const key = take(/[\p{ID_Continue}]+/uy) ?? fail(`needs an argument's name at character ${at}`)
      expect(':')
      args.push([key, expression(depth + 1)])
      if (skip(',')) continue
      expect(')')
      break
    }
    // A template taken from data could name itself, and never end.
    if (name === 'formatString' && args.some(([, value]) => typeof value !== 'string'))
      fail('may call formatString only on quoted text')
    return new Call(name, new Mixed(Object.fromEntries(args)))
  }

  function expression(depth: number): unknown {
    if (depth > MAX_NESTING) fail(`nests more than ${MAX_NESTING} deep`)
    if (skip('${')) {
      if (skip('}')) return null
      const inner = expression(depth + 1)
      expect('}')
      return inner
    }
    const quoted = take(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/sy)
    if (quoted) return quoted.slice(1, -1).replace(/\\(.)/gs, (_, char: string) => ESCAPES[char] ?? char)
    const number = take(/[+-]?\d+(?:\.\d*)?(?:e[+-]?\d+)?/iy)
    if (number) return Number(number)
    const word = take(/@?[\p{ID_Continue}/.-]+/uy) ?? fail(`needs a value at character ${at}`)
    if (skip('(')) return call(word, depth)
    return Object.hasOwn(KEYWORDS, word) ? KEYWORDS[word] : new Binding(word)
  }

  if (source.length > MAX_LENGTH) fail(`is over ${MAX_LENGTH} characters`)
  const parts: unknown[] = []
  while (at < source.length) {
    const text = take(/(?:\\\$\{|(?!\$\{).)+/sy)
    parts.push(text === undefined ? expression(0) : text.replaceAll('\\${', '${'))
    if (parts.length > MAX_PARTS) fail(`has over ${MAX_PARTS} parts`)
  }
  return parts
}
