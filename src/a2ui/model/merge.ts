import { isEqual, isObject, member, type JsonObject } from '../../json/value.js'

const isTable = (value: unknown): value is JsonObject[] => Array.isArray(value) && value.some(isObject)

/** Whether a value is a form or a table, as opposed to the value of one input. */
export const isRecords = (value: unknown): boolean => isObject(value) || isTable(value)

/** What tells a row from its neighbours when the agent sends the rows again, perhaps in another order. */
const identity = (row: unknown) =>
  isObject(row)
    ? (row.id ?? row.key ?? Object.values(row).find((cell) => cell && typeof cell === 'string'))
    : row

/**
 * The agent's `next` data with the person's edits kept: wherever the agent says what it said in `base`, the
 * `local` value stays. So does one that was entered before the agent gave any.
 */
export function merge(base: unknown, next: unknown, local: unknown): unknown {
  if (local === base || local === undefined) return next
  if (isEqual(base, next)) return local
  if (isObject(local) && (isObject(next) || (next === undefined && base === undefined))) {
    const keys = new Set([...Object.keys(next ?? {}), ...Object.keys(local)])
    const entries = [...keys].map((key) => [
      key,
      merge(member(base, key), member(next, key), member(local, key)),
    ])
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
  }
  if (isTable(next) && Array.isArray(base) && Array.isArray(local)) {
    const rows: unknown[] = [...next]
    let places: Map<unknown, number> | undefined
    base.forEach((row: unknown, index) => {
      if (row === local[index]) return
      const id = identity(row)
      places ??= new Map(Array.from(next, (each, at) => [identity(each), at]))
      const place = index < next.length && identity(next[index]) === id ? index : places.get(id)
      if (place !== undefined) rows[place] = merge(row, next[place], local[index])
    })
    return rows
  }
  return base === undefined && !isRecords(next) ? local : next
}
