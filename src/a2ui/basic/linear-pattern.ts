import { compileLinear } from '../../json/regex.js'

// It loads on first need, with the engine. It imports nothing of the renderer, which would split that in two.

/** The linear engine has no lookahead, but those that open an anchored pattern are each a test of their own. */
function splitLookaheads(pattern: string, shape: string): [pattern: string, wanted: boolean][] {
  const tests: [string, boolean][] = []
  let start = 1
  let depth = 0
  for (let at = 1; shape[0] === '^' && at < shape.length; at++) {
    if (shape[at] === '|' && depth === 0) return [[pattern, true]]
    if (shape[at] === '(') depth++
    if (shape[at] !== ')' || --depth > 0 || !/^\(\?[=!]/.test(shape.slice(start))) continue
    tests.push([`^(?:${pattern.slice(start + 3, at)})`, shape[start + 2] === '='])
    start = at + 1
  }
  return [...tests, [tests.length > 0 ? `^${pattern.slice(start)}` : pattern, true]]
}

/** A test for a pattern, or `undefined` if it needs backtracking. `shape` is the pattern's outline. */
export function compileWithLookaheads(
  pattern: string,
  shape: string,
): ((text: string) => boolean) | undefined {
  const parts = splitLookaheads(pattern, shape).map(([part, wanted]) => ({
    test: compileLinear(part),
    wanted,
  }))
  if (parts.some(({ test }) => !test)) return undefined
  return (text) => parts.every(({ test, wanted }) => test!(text) === wanted)
}
