import { Validator, type Schema } from '@cfworker/json-schema'
import { isContainer, isObject, type JsonObject } from './value.js'

const stringsIn = (value: unknown): string[] => {
  if (typeof value === 'string') return [value]
  return isContainer(value) ? Object.entries(value).flatMap(([key, item]) => [key, ...stringsIn(item)]) : []
}

const escapeRegex = (text: string) => text.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&')

/**
 * The validator runs patterns on the native engine, where one can backtrack for minutes. So each is run here in
 * linear time, on every string of `value`, and replaced by its verdicts. One that needs backtracking is left out.
 */
async function withPatternsDecided(schemaText: string, value: unknown): Promise<Schema> {
  const { compileLinear } = await import('./regex.js')
  const strings = stringsIn(value)
  return JSON.parse(schemaText, (key, node: unknown) => {
    if (!isObject(node)) return node
    if (key === 'patternProperties') {
      const decided = Object.entries(node).map(([pattern, schema], index) => {
        const keys = strings.filter(compileLinear(pattern) ?? (() => false)).map(escapeRegex)
        return [`^(?:(?!)${index}${keys.map((name) => `|${name}`).join('')})$`, schema]
      })
      return Object.fromEntries(decided)
    }
    const { pattern, ...rest } = node
    if (typeof pattern !== 'string') return node
    const matches = compileLinear(pattern) ?? (() => true)
    const refused = { not: { enum: strings.filter((text) => !matches(text)) } }
    return { ...rest, allOf: [rest.allOf ?? [], refused].flat() }
  }) as Schema
}

/** What is wrong with `value`, if anything. `untrusted` marks a schema that an agent wrote. */
export async function findProblem(
  schema: JsonObject,
  value: unknown,
  untrusted = false,
): Promise<string | undefined> {
  // The validator writes to its schema and throws on `undefined`, so both go through JSON first.
  const schemaText = JSON.stringify(schema)
  const instance: unknown = JSON.parse(JSON.stringify(value ?? null))
  const usable =
    untrusted && schemaText.includes('"pattern')
      ? await withPatternsDecided(schemaText, instance)
      : (JSON.parse(schemaText) as Schema)
  const { errors } = new Validator(usable, '2020-12').validate(instance)
  // Errors run from the outermost keyword to the one that failed.
  const cause = errors.findLast((error) => error.keyword !== 'false') ?? errors[0]
  if (!cause) return undefined
  const message = cause.keyword === 'not' ? 'The value is not in an accepted form.' : cause.error
  const path = decodeURI(cause.instanceLocation.slice(1))
  return path ? `${path}: ${message}` : message
}
