import { Immer, current, isDraft } from 'immer'
import { isContainer, isObject, member } from './value.js'

// Freezing would reach into values that the app handed in, and walks the whole value.
const immer = /* @__PURE__ */ new Immer({ autoFreeze: false })

/** Whether `part` is in `after`, looking only where that differs from `before`. */
const gained = (before: unknown, after: unknown, part: unknown): boolean =>
  after === part ||
  (after !== before &&
    isContainer(after) &&
    Object.keys(after).some((key) => gained(member(before, key), after[key], part)))

/**
 * What `update` makes of `value`. It is the new value itself, or a recipe that edits a draft or returns a new value.
 * What a short arrow returns by the way, as `(draft) => draft.items.push(item)` does a length, is not a new value.
 */
export function applyRecipe(value: unknown, update: unknown): unknown {
  const refuseAsync = (result: unknown) => {
    if (result instanceof Promise)
      throw new TypeError('An update cannot be async. Await first, then make it.')
    return result
  }
  if (typeof update !== 'function') return refuseAsync(update)
  let returned: unknown
  const next = immer.produce(value, (draft) => {
    const result = refuseAsync(update(draft)) as undefined
    if (!isDraft(draft)) return result
    // `sort` and `pop` return a part of the draft, and `splice` a list of such parts.
    const isList = Array.isArray(result) && isObject(value) && Object.keys(value).length > 0
    if (!isContainer(result) || isDraft(result) || isList) return undefined
    if (current(draft) === value) return result
    returned = result
    return undefined
  })
  // An assignment returns what it put in the draft, and `splice` what it took out.
  const isSpliced =
    Array.isArray(returned) && Array.isArray(next) && next.length < (value as unknown[]).length
  if (returned && !isSpliced && !gained(value, next, returned))
    throw new TypeError('An update must edit its draft or return a new value, not both.')
  return next
}
