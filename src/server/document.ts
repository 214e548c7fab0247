import jsonPatch from 'fast-json-patch'
import { Immer } from 'immer'
import { MAX_DEPTH, isContainer, setMember, type JsonObject } from '../json/value.js'
import { AgentError } from '../protocol/error.js'
import type { JsonPatchOperation } from '../protocol/types.js'
import type { Update } from './types.js'

// Freezing is left to `own`, which copies first, so that the agent's own objects stay as they were.
const immer = /* @__PURE__ */ new Immer({ autoFreeze: false })

/** Patch libraries refuse these paths, to guard prototypes. */
const UNPATCHABLE = /\/(__proto__|constructor\/prototype)(\/|$)/

/** A JSON value that a client holds a copy of: a run's state, or an activity's content. */
export class SharedDocument<Value> {
  /** The length as JSON of each frozen container, so that an update costs what it changed and no more. */
  private readonly sizes = new WeakMap<object, number>()
  private current: unknown
  /** Whether the client is known to hold `current`. */
  private synced = false

  constructor(initial: unknown) {
    this.reset(initial)
  }

  get value(): Value {
    return this.current as Value
  }

  /** Sends the change, if there is one, in its smaller form. If sending throws, nothing has changed. */
  update(
    update: Update<Value>,
    send: (change: { snapshot: Value } | { patch: JsonPatchOperation[] }) => void,
  ) {
    const edited = typeof update === 'function' ? immer.produce(this.current, update as () => void) : update
    if (edited instanceof Promise)
      throw new TypeError('An update cannot be async. Await first, then make it.')
    const next = this.own(edited) ?? null
    const patch = this.synced ? this.patchTo(next) : undefined
    if (patch?.length === 0) return
    send(patch ? { patch } : { snapshot: next as Value })
    this.current = next
    this.synced = true
  }

  /** Takes a value that was sent some other way. The next update is a snapshot. */
  reset(value: unknown): void {
    this.current = this.own(value)
    this.synced = false
  }

  /** Follows a patch that was sent some other way. One that does not apply changes nothing, as on the client. */
  follow(patch: JsonPatchOperation[]): void {
    try {
      this.reset(jsonPatch.applyPatch(this.current, structuredClone(patch), true, false).newDocument)
    } catch {
      this.synced = false
    }
  }

  private patchTo(next: unknown): JsonPatchOperation[] | undefined {
    const { current } = this
    if (next === current) return []
    if (!isContainer(current) || !isContainer(next) || Array.isArray(current) !== Array.isArray(next)) return
    const patch = jsonPatch.compare(current, next) as JsonPatchOperation[]
    if (patch.some(({ path }) => UNPATCHABLE.test(path))) return
    return patch.length === 0 || JSON.stringify(patch).length < this.sizeOf(next) ? patch : undefined
  }

  private sizeOf(value: unknown): number {
    return isContainer(value) ? this.sizes.get(value)! : JSON.stringify(value).length
  }

  /** A frozen copy of what `JSON.stringify` would keep of `value`. Parts that are already ours are shared. */
  private own(value: unknown, depth = 0): unknown {
    if (typeof value === 'string') return value
    if (isContainer(value) && this.sizes.has(value)) return value
    if (!isContainer(value) || typeof value.toJSON === 'function') {
      const text = JSON.stringify(value) as string | undefined
      const plain: unknown = text && JSON.parse(text)
      return isContainer(plain) ? this.own(plain, depth) : plain
    }
    if (depth >= MAX_DEPTH)
      throw new AgentError('limit', `A value nests over ${MAX_DEPTH} deep, or holds itself.`)

    let size = 1
    let copy: unknown[] | JsonObject
    if (Array.isArray(value)) {
      copy = Array.from(value, (item) => this.own(item, depth + 1) ?? null)
      for (const item of copy) size += this.sizeOf(item) + 1
    } else {
      copy = {}
      for (const key of Object.keys(value)) {
        const item = this.own(value[key], depth + 1)
        if (item === undefined) continue
        setMember(copy, key, item)
        size += this.sizeOf(key) + this.sizeOf(item) + 2
      }
    }
    this.sizes.set(copy, Math.max(size, 2))
    return Object.freeze(copy)
  }
}
