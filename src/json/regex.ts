import { RE2JS } from 're2js'

/**
 * An unanchored test for a pattern that an agent wrote, in time linear in the text. It gives `undefined` for a
 * pattern that is malformed or needs backtracking. The engine is large, so load this module with `import()`.
 */
export function compileLinear(pattern: string): ((text: string) => boolean) | undefined {
  try {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern))
    return (text) => compiled.matcher(text).find()
  } catch {
    return undefined
  }
}
