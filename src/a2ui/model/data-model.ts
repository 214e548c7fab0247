import { formatPointer, isIndex, valueAt } from '../../json/pointer.js'
import { isContainer, member, reuse, setMember, shallowCopy, type JsonObject } from '../../json/value.js'
import { quote } from '../wire/issues.js'

/** How far into an array a write may jump. Appending is always allowed. */
export const MAX_INDEX = 10_000

/** `key` is given to a `shape` listener when just that member was added or deleted. */
type Listener = (key?: string) => void

/** The listeners of one path. `shape` listeners care only which members the value has. */
interface Branch {
  parent?: Branch
  key: string
  children?: Map<string, Branch>
  value?: Set<Listener>
  shape?: Set<Listener>
}

const call = (listener: Listener) => listener()

function notifyBelow(branch: Branch, before: unknown, after: unknown): void {
  if (before === after) return
  branch.value?.forEach(call)
  branch.shape?.forEach(call)
  for (const [key, child] of branch.children ?? [])
    notifyBelow(child, member(before, key), member(after, key))
}

const containerFor = (key: string) => (isIndex(key) ? [] : {})

/** Why `key` cannot be written in `parent`, if so. It quotes no value, since one may be a password. */
function findObstacle(parent: unknown, key: string): string | undefined {
  if (!isContainer(parent)) return `it goes through a ${typeof parent}, which has no members`
  if (!Array.isArray(parent)) return undefined
  if (!isIndex(key)) return `${quote(key)} is not an array index`
  return Number(key) > Math.max(MAX_INDEX, parent.length)
    ? 'the index is far past the end of the array'
    : undefined
}

/** A surface's JSON data. No value that went in or came out is ever mutated. */
export class DataModel {
  /** Copies that nobody else has seen, which the next write may change in place. All are part of `root`. */
  #owned: Set<object> | undefined
  readonly #listeners: Branch = { key: '' }
  #root: unknown

  constructor(root: unknown = {}) {
    this.#root = root
  }

  get(keys: readonly string[]): unknown {
    const value = valueAt(this.#root, keys)
    if (isContainer(value) && this.#owned?.has(value)) this.#owned = undefined
    return value
  }

  /** The keys of the items at `keys`: an array's, or with `ofObjects` an object's too. Deleted ones are left out. */
  itemKeys(keys: readonly string[], ofObjects: boolean): string[] {
    const value = valueAt(this.#root, keys)
    if (!isContainer(value) || !(ofObjects || Array.isArray(value))) return []
    return Object.keys(value).filter((key) => value[key] !== undefined)
  }

  /** Whether the value at `keys` is an array with an item at `index`. */
  hasItem(keys: readonly string[], index: number): boolean {
    const value = valueAt(this.#root, keys)
    return Array.isArray(value) && value[index] !== undefined
  }

  /** Replaces the value at `keys`, or deletes it. It throws, and changes nothing, if the path cannot be written. */
  set(keys: readonly string[], given: unknown): void {
    // Through `get`, since parts of the old value may live on inside the new one, which is not ours to change.
    const before = this.get(keys)
    const value = reuse(before, keys.length === 0 ? (given ?? {}) : given)
    if (value === before) return
    const firstAbsent = this.#checkPath(keys)
    const reshapedAt = value === undefined ? keys.length - 1 : firstAbsent
    this.#root = this.#written(this.#root, keys, 0, value)

    let branch: Branch | undefined = this.#listeners
    for (let depth = 0; branch && depth < keys.length; depth++) {
      const key = keys[depth]!
      branch.value?.forEach(call)
      if (depth >= reshapedAt && branch.shape) for (const listener of branch.shape) listener(key)
      branch = branch.children?.get(key)
    }
    if (branch) notifyBelow(branch, before, value)
  }

  /** Calls `listener` during each write that changes the value, or its shape. Returns the way to stop. */
  watch(keys: readonly string[], kind: 'value' | 'shape', listener: Listener): () => void {
    let branch = this.#listeners
    for (const key of keys) {
      let child = branch.children?.get(key)
      if (!child) (branch.children ??= new Map()).set(key, (child = { parent: branch, key }))
      branch = child
    }
    const set = (branch[kind] ??= new Set())
    set.add(listener)
    return () => {
      if (!set.delete(listener)) return
      for (
        let at = branch;
        at.parent && !at.children?.size && !at.value?.size && !at.shape?.size;
        at = at.parent
      )
        at.parent.children!.delete(at.key)
    }
  }

  /** The depth of the first key that has no value yet. */
  #checkPath(keys: readonly string[]): number {
    let firstAbsent = keys.length
    let parent = this.#root
    for (let depth = 0; depth < keys.length; depth++) {
      const key = keys[depth]!
      const obstacle = findObstacle(parent ?? containerFor(key), key)
      if (obstacle) throw new Error(`Cannot write to ${quote(formatPointer(keys))}: ${obstacle}.`)
      parent = member(parent, key)
      if (parent === undefined) firstAbsent = Math.min(firstAbsent, depth)
    }
    return firstAbsent
  }

  #written(parent: unknown, keys: readonly string[], depth: number, value: unknown): unknown {
    const key = keys[depth]
    if (key === undefined) return value
    const owned = (this.#owned ??= new Set())
    let copy = (parent ?? containerFor(key)) as JsonObject
    if (!owned.has(copy)) owned.add((copy = shallowCopy(copy)))
    const child = this.#written(member(copy, key), keys, depth + 1, value)
    if (child === undefined && !Array.isArray(copy)) delete copy[key]
    else setMember(copy, key, child)
    return copy
  }
}
