import { isIndex, parsePointer, valueAt } from './pointer.js'
import { MAX_DEPTH, isContainer, isEqual, member, reuse, shallowCopy, type JsonObject } from './value.js'

export interface Operation {
  op: string
  path: string
  from?: string
  value?: unknown
}

type Write = 'add' | 'remove' | 'replace'

function change(parent: JsonObject, key: string, op: Write, value: unknown) {
  if (op === 'replace') parent[key] = value
  else if (Array.isArray(parent)) parent.splice(+key, op === 'add' ? 0 : 1, ...(op === 'add' ? [value] : []))
  else if (op === 'add') parent[key] = value
  else delete parent[key]
}

/**
 * A JSON document under RFC 6902 patches. A container is copied at most once between two calls of `seal`, so a
 * patch costs the same whatever the document's size. Values handed in, and sealed ones, are never mutated.
 */
export class PatchedDocument {
  /** The root sits in a box, so that the empty path is a member like any other. */
  private readonly box: JsonObject
  /** The copies made since the last seal, which nobody else has seen. */
  private readonly owned = new Set<object>()
  private undo: (() => void)[] = []

  constructor(value: unknown) {
    this.box = { root: value }
  }

  seal(): unknown {
    if (this.owned.size > 0) this.owned.clear()
    return this.box.root
  }

  /** Replaces the document. Parts that are equal keep their identity. */
  set(value: unknown): void {
    this.box.root = reuse(this.seal(), value)
  }

  /** Applies all of the operations, or none of them and says why. */
  apply(operations: readonly Operation[]): string | undefined {
    this.undo = []
    for (const operation of operations) {
      const problem = this.applyOne(operation)
      if (!problem) continue
      for (const step of this.undo.reverse()) step()
      return `${operation.op} at "${operation.path}" failed: ${problem}`
    }
    return undefined
  }

  private applyOne({ op, path, from, value }: Operation): string | undefined {
    if (op === 'test') return isEqual(this.read(path), value) ? undefined : 'the value differs'
    if (op !== 'move' && op !== 'copy') return this.write(op as Write, path, value)
    const source = this.read(from!)
    if (source === undefined) return `nothing is at "${from}"`
    if (op === 'move' && path.startsWith(`${from}/`)) return 'a value cannot move into itself'
    // A copied value is in two places, so it must not be changed in place any more.
    if (op === 'copy') this.disown(source)
    return (op === 'move' ? this.write('remove', from!) : undefined) ?? this.write('add', path, source)
  }

  private disown(value: unknown) {
    if (this.owned.delete(value as object))
      for (const child of Object.values(value as object)) this.disown(child)
  }

  private read(path: string): unknown {
    return valueAt(this.box.root, parsePointer(path))
  }

  private write(op: Write, path: string, value?: unknown): string | undefined {
    const keys = parsePointer(path)
    if (keys.length > MAX_DEPTH || keys.includes('__proto__')) return 'the path is not allowed'
    let parent = this.box
    let key = 'root'
    for (const next of keys) {
      const child = member(parent, key)
      if (!isContainer(child)) return 'its parent does not exist'
      parent = this.owned.has(child) ? child : this.own(parent, key, child)
      key = next
    }

    const list = Array.isArray(parent) ? (parent as unknown[]) : undefined
    if (list && op === 'add' && key === '-') key = String(list.length)
    const exists = Object.hasOwn(parent, key)
    if (list && !(isIndex(key) && +key <= list.length)) return 'the index is out of range'
    if (op !== 'add' && !exists) return 'nothing is there'

    const old = parent[key]
    const inverse = op === 'remove' ? 'add' : op === 'add' && (list || !exists) ? 'remove' : 'replace'
    change(parent, key, op, value)
    this.undo.push(() => change(parent, key, inverse, old))
    return undefined
  }

  private own(parent: JsonObject, key: string, child: JsonObject): JsonObject {
    const copy = shallowCopy(child)
    parent[key] = copy
    this.owned.add(copy)
    this.undo.push(() => (parent[key] = child))
    return copy
  }
}
