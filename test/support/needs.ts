import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, it } from 'vitest'

/** The full path of the first of these programs that is on PATH. */
export const onPath = (...names) =>
  names
    .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path))

/** A `describe` that, when `found` is falsy, skips its suite and says what is missing. */
export const describeIf = (found, missing) => (name, body) => {
  if (found) return describe(name, body)
  console.warn(`Skipped "${name}": ${missing}`)
  return describe(name, () => it.skip(missing, () => {}))
}
