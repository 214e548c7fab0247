export type JsonObject = Record<string, unknown>

/** An object or an array. */
export const isContainer = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null

/** An object that is not an array. */
export const isObject = (value: unknown): value is JsonObject => isContainer(value) && !Array.isArray(value)

/** A container's own member, so that a key such as `constructor` never reads the prototype. */
export const member = (value: unknown, key: string | number): unknown =>
  isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined

export const shallowCopy = (value: JsonObject): JsonObject =>
  Array.isArray(value) ? (value.slice() as unknown as JsonObject) : { ...value }

/** Sets an own member. Plain assignment to `__proto__` would replace the prototype instead. */
export function setMember(target: JsonObject, key: string | number, value: unknown): void {
  if (key !== '__proto__') target[key] = value
  else Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true })
}

/** A container, but not a `Date`, a `Map` or the like, whose content is not in its keys. */
export const isPlain = (value: unknown): value is JsonObject =>
  isContainer(value) &&
  (Array.isArray(value) || Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null)

/** By index, since `Object.keys` would make a string for each item. */
function reuseItems(previous: unknown[], next: unknown[]): unknown {
  let same = previous.length === next.length
  let result = next
  for (let index = 0; index < next.length; index++) {
    const old = previous[index]
    if (old === next[index]) continue
    const value = reuse(old, next[index])
    if (value !== old) same = false
    if (value === next[index]) continue
    if (result === next) result = next.slice()
    result[index] = value
  }
  return same ? previous : result
}

/**
 * `next`, with each part that equals the same part of `previous` replaced by that one.
 * What did not change then keeps its identity. Neither value is mutated.
 */
export function reuse<Value>(previous: unknown, next: Value): Value {
  if (previous === next || !isPlain(previous) || !isPlain(next)) return next
  if (Array.isArray(previous) !== Array.isArray(next)) return next
  if (Array.isArray(previous)) return reuseItems(previous, next as unknown as unknown[]) as Value
  const keys = Object.keys(next)
  let same = keys.length === Object.keys(previous).length
  let result: JsonObject = next
  for (const key of keys) {
    const old = member(previous, key)
    const value = reuse(old, next[key])
    if (value !== old || (old === undefined && !Object.hasOwn(previous, key))) same = false
    if (value === next[key]) continue
    if (result === next) result = shallowCopy(next)
    setMember(result, key, value)
  }
  return (same ? previous : result) as Value
}

/** Whether two JSON values are equal, whatever the order of their keys. */
export const isEqual = (a: unknown, b: unknown): boolean => reuse(a, b) === a

export const MAX_DEPTH = 256

/** Whether containers nest more than `limit` deep. It stops there, so a cycle ends too. */
export function isTooDeep(value: unknown, limit: number): boolean {
  if (!isContainer(value)) return false
  if (limit <= 0) return true
  if (Array.isArray(value)) return value.some((item) => isTooDeep(item, limit - 1))
  for (const key in value) if (isTooDeep(value[key], limit - 1)) return true
  return false
}

/** The value of a JSON text, or `undefined` if it is not one. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
