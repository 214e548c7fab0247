import jsonPatch from 'fast-json-patch'
import { PatchedDocument } from '../json/patch.js'
import { applyRecipe } from '../json/recipe.js'
import { isContainer } from '../json/value.js'
import type { JsonPatchOperation } from '../protocol/types.js'
import { frozenCopy, sizeOf } from './frozen.js'
import type { Update } from './types.js'

/** Patch libraries refuse these paths, to guard prototypes. */
const UNPATCHABLE = /\/(__proto__|constructor\/prototype)(\/|$)/

/** A JSON value that a client holds a copy of: a run's state, or an activity's content. */
export class SharedDocument<Value> {
  private current: unknown
  /** `current` with the patches that were followed since it was last read. */
  private followed: PatchedDocument | undefined
  /** Whether the client is known to hold `current`. */
  private synced = false

  constructor(initial: unknown) {
    this.reset(initial)
  }

  get value(): Value {
    if (this.followed) this.reset(this.followed.seal())
    return this.current as Value
  }

  /** Sends the change, if there is one, in its smaller form. If sending throws, nothing has changed. */
  update(
    update: Update<Value>,
    send: (change: { snapshot: Value } | { patch: JsonPatchOperation[] }) => void,
  ) {
    const { value } = this
    const next = frozenCopy(applyRecipe(value, update), value) ?? null
    const patch = this.synced ? this.patchTo(next) : undefined
    if (patch?.length === 0) return
    send(patch ? { patch } : { snapshot: next as Value })
    this.current = next
    this.synced = true
  }

  /** Takes a value that was sent some other way. The next update is a snapshot. */
  reset(value: unknown): void {
    this.current = frozenCopy(value, this.current)
    this.followed = undefined
    this.synced = false
  }

  /** Follows a patch that was sent some other way. One that does not apply changes nothing, as on the client. */
  follow(patch: JsonPatchOperation[]): void {
    this.synced = false
    try {
      ;(this.followed ??= new PatchedDocument(this.current)).apply(patch)
    } catch {
      // With `verify: false`, it may be no patch at all.
    }
  }

  private patchTo(next: unknown): JsonPatchOperation[] | undefined {
    const { current } = this
    if (next === current) return []
    if (!isContainer(current) || !isContainer(next) || Array.isArray(current) !== Array.isArray(next)) return
    const patch = jsonPatch.compare(current, next) as JsonPatchOperation[]
    if (patch.some(({ path }) => UNPATCHABLE.test(path))) return
    return patch.length === 0 || JSON.stringify(patch).length < sizeOf(next) ? patch : undefined
  }
}
