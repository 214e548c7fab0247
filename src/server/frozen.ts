import { MAX_DEPTH, isContainer, member, setMember, type JsonObject } from '../json/value.js'
import { AgentError } from '../protocol/error.js'

/** Makes its argument the `this` of a subclass, which then adds its private fields to that object. */
// oxlint-disable-next-line typescript/no-extraneous-class -- Only a constructor can do this.
class Adopter {
  constructor(target: object) {
    return target
  }
}

/**
 * Marks each frozen copy with its length as JSON, so that an update costs what it changed and no more. A `WeakMap`
 * would do the same, but grows ten times slower once a few million objects have passed through it.
 */
class Sized extends Adopter {
  readonly #size: number

  constructor(target: object, size: number) {
    super(target)
    this.#size = size
  }

  static of(value: object): number | undefined {
    return #size in value ? value.#size : undefined
  }
}

const isCopy = (value: unknown): boolean => isContainer(value) && Sized.of(value) !== undefined

/** The length as JSON of what `frozenCopy` gave. */
export const sizeOf = (value: unknown): number =>
  isContainer(value) ? Sized.of(value)! : JSON.stringify(value).length

function hasSameMembers(a: JsonObject, b: JsonObject): boolean {
  if (Array.isArray(a) || Array.isArray(b))
    return (
      Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => item === b[at])
    )
  const [keys, others] = [Object.keys(a), Object.keys(b)]
  return keys.length === others.length && keys.every((key, at) => key === others[at] && a[key] === b[key])
}

/**
 * A frozen copy of what `JSON.stringify` would keep of `value`. Parts that are already such copies are shared, as are
 * the parts of `previous` that it repeats.
 */
export function frozenCopy(value: unknown, previous?: unknown, depth = 0): unknown {
  if (typeof value === 'string' || isCopy(value)) return value
  if (!isContainer(value) || typeof value.toJSON === 'function') {
    if (value === previous) return value
    const text = JSON.stringify(value) as string | undefined
    const plain: unknown = text && JSON.parse(text)
    return isContainer(plain) ? frozenCopy(plain, previous, depth) : plain
  }
  if (depth >= MAX_DEPTH)
    throw new AgentError('limit', `A value nests over ${MAX_DEPTH} deep, or holds itself.`)

  const copyAt = (key: string | number) => frozenCopy(value[key], member(previous, key), depth + 1)
  const list = Array.isArray(value)
    ? Array.from(value as unknown[], (_, at) => copyAt(at) ?? null)
    : undefined
  const copy = (list ?? {}) as JsonObject
  for (const key of list ? [] : Object.keys(value)) {
    const item = copyAt(key)
    if (item !== undefined) setMember(copy, key, item)
  }
  if (isCopy(previous) && hasSameMembers(previous as JsonObject, copy)) return previous

  let size = 1
  if (list) for (const item of list) size += sizeOf(item) + 1
  else for (const key of Object.keys(copy)) size += sizeOf(key) + sizeOf(copy[key]) + 2
  return Object.freeze(new Sized(copy, Math.max(size, 2)))
}
