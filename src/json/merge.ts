import { isEqual, isObject, member, setMember, type JsonObject } from './value.js'

type Path = readonly (string | number)[]
type Items = Map<string | number, unknown>

/** A list's items by `id`, if each has one of its own. */
function byId(list: unknown): Items | undefined {
  if (!Array.isArray(list)) return undefined
  const items: Items = new Map()
  for (const item of list) {
    const id = member(item, 'id')
    if ((typeof id !== 'string' && typeof id !== 'number') || items.has(id)) return undefined
    items.set(id, item)
  }
  return items
}

/** The ids of both sides. The side that reordered sets the order, and the other's items follow their neighbours. */
function mergeOrder(base: Items, mine: Items, theirs: Items): (string | number)[] {
  const shared = (a: Items, b: Items) => [...a.keys()].filter((id) => b.has(id))
  const [leader, other] = isEqual(shared(base, mine), shared(mine, base)) ? [theirs, mine] : [mine, theirs]
  const before = new Map<string | number, (string | number)[]>()
  let waiting: (string | number)[] = []
  for (const id of other.keys()) {
    if (!leader.has(id)) waiting.push(id)
    else if (waiting.length > 0) {
      before.set(id, waiting)
      waiting = []
    }
  }
  return [...leader.keys()].flatMap((id) => [...(before.get(id) ?? []), id]).concat(waiting)
}

/**
 * Merges two edits of `base`: objects by key, lists by item `id` where every item has one, anything else as one
 * value. Where both changed the same value, `mine` stays and `onConflict` hears of it. `undefined` means absent.
 */
export function merge(
  base: unknown,
  mine: unknown,
  theirs: unknown,
  onConflict: (path: Path) => void,
  path: Path = [],
): unknown {
  if (mine === base) return theirs
  if (theirs === base || theirs === mine) return mine
  const mergeAt = (key: string | number, a: unknown, b: unknown, c: unknown) =>
    b === a ? c : merge(a, b, c, onConflict, [...path, key])

  if (isObject(mine) && isObject(theirs)) {
    const merged: JsonObject = {}
    for (const key of Object.keys({ ...theirs, ...mine })) {
      const value = mergeAt(key, member(base, key), member(mine, key), member(theirs, key))
      if (value !== undefined) setMember(merged, key, value)
    }
    return merged
  }

  const [a, b, c] = [byId(base ?? []), byId(mine), byId(theirs)]
  if (a && b && c) {
    return mergeOrder(a, b, c)
      .map((id) => mergeAt(id, a.get(id), b.get(id), c.get(id)))
      .filter((item) => item !== undefined)
  }

  if (isEqual(base, mine)) return theirs
  if (!isEqual(base, theirs) && !isEqual(mine, theirs)) onConflict(path)
  return mine
}
