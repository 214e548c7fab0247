import { isPlain, member, setMember, shallowCopy, type JsonObject } from './value.js'

/** `Value` with nothing in it read-only. */
export type Draft<Value> = Value extends readonly (infer Item)[]
  ? number extends Value['length']
    ? Draft<Item>[]
    : Writable<Value>
  : Value extends Date | ((...args: never) => unknown)
    ? Value
    : Value extends object
      ? Writable<Value>
      : Value

type Writable<Value> = { -readonly [Key in keyof Value]: Draft<Value[Key]> }

/** JSON has neither, and a draft could not tell what was done to one. */
function refuseCollection(value: unknown) {
  if (value instanceof Map || value instanceof Set)
    throw new TypeError('State is JSON. Use an object or an array in place of a Map or a Set.')
}

const keysOf = (value: JsonObject) => (Array.isArray(value) ? [...value.keys()] : Object.keys(value))

/**
 * The drafts of one edit. A draft stands in for a plain object or array and can be changed freely, while the original
 * stays as it is. Only the containers that the edit reaches are copied.
 */
export class Drafts {
  private readonly made = new Map<unknown, { base: JsonObject; copy: JsonObject; revoke: () => void }>()
  private readonly byproducts = new Set<unknown>()
  private readonly settled = new Map<unknown, unknown>()

  of(base: JsonObject): JsonObject {
    const copy = shallowCopy(base)
    const { proxy, revoke } = Proxy.revocable(copy, {
      get: (_, key: string, draft) => {
        const item = copy[key]
        if (item === Array.prototype.splice) return (...args: unknown[]) => this.splice(draft, args)
        refuseCollection(item)
        // What the edit put there is its own already.
        if (isPlain(item) && item === member(base, key)) setMember(copy, key, this.of(item))
        return copy[key]
      },
      set: (_, key: string, item) => {
        this.byproducts.add(item)
        setMember(copy, key, item)
        return true
      },
    })
    this.made.set(proxy, { base, copy, revoke })
    return proxy
  }

  /** Whether `value` is a draft, was assigned to one, or is what `splice` took from one. */
  has(value: unknown): boolean {
    return this.made.has(value) || this.byproducts.has(value)
  }

  /** `value` with plain data in place of each draft in it. A draft that was not changed gives its original. */
  settle(value: unknown): unknown {
    refuseCollection(value)
    if (!isPlain(value)) return value
    if (this.settled.has(value)) return this.settled.get(value)
    const { base, copy = value } = this.made.get(value) ?? {}
    this.settled.set(value, copy)
    const keys = keysOf(copy)
    let same = base !== undefined && keys.length === keysOf(base).length
    for (const key of keys) {
      const old = member(base, key)
      const item = copy[key] === old ? old : this.settle(copy[key])
      if (!Object.is(item, copy[key])) setMember(copy, key, item)
      same &&= Object.is(item, old) && Object.hasOwn(base!, key)
    }
    if (same) this.settled.set(value, base)
    return same ? base : copy
  }

  private splice(draft: unknown, args: unknown[]): unknown[] {
    const removed: unknown[] = Array.prototype.splice.apply(draft, args as never)
    this.byproducts.add(removed)
    return removed
  }

  /** The copies are now part of a value that must not change, so a draft that was kept throws when it is used. */
  close(): void {
    for (const { revoke } of this.made.values()) revoke()
  }
}
