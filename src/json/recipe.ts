import { Drafts } from './draft.js'
import { isContainer, isObject, isPlain, member } from './value.js'

/** Whether `part` is in `after`, looking only where that differs from `before`. */
const gained = (before: unknown, after: unknown, part: unknown): boolean =>
  after === part ||
  (after !== before &&
    isContainer(after) &&
    Object.keys(after).some((key) => gained(member(before, key), after[key], part)))

function refuseAsync(result: unknown) {
  if (result instanceof Promise) throw new TypeError('An update cannot be async. Await first, then make it.')
  return result
}

/**
 * What `update` makes of `value`. It is the new value itself, or a recipe that edits a draft or returns a new value.
 * What a short arrow returns by the way, as `(draft) => draft.items.push(item)` does a length, is not a new value.
 */
export function applyRecipe(value: unknown, update: unknown): unknown {
  if (typeof update !== 'function') return refuseAsync(update)
  const drafts = new Drafts()
  try {
    const draft = isPlain(value) ? drafts.of(value) : value
    const result = refuseAsync(update(draft))
    if (draft === value) return result === undefined ? value : result
    const next = drafts.settle(draft)
    // An assignment, `sort` and `pop` return a part of the draft, and `map` a list of such parts.
    const isList = Array.isArray(result) && isObject(value) && Object.keys(value).length > 0
    if (!isContainer(result) || drafts.has(result) || isList) return next
    if (next === value) return drafts.settle(result)
    // An assignment to a new part returns what it put there.
    if (gained(value, next, result)) return next
    throw new TypeError('An update must edit its draft or return a new value, not both.')
  } finally {
    drafts.close()
  }
}
