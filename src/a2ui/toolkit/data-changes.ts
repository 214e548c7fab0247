import { formatPointer } from '../../json/pointer.js'
import { isContainer, member } from '../../json/value.js'
import { MAX_INDEX } from '../model/data-model.js'

export interface Write {
  path: string
  value: unknown
}

const UNADDRESSABLE = ['', '.', '__proto__', 'constructor', 'prototype']

/** Whether a write of its own can set a member. In v1.0, writing `null` deletes. */
export const isWritable = ([key, value]: [string, unknown]): boolean =>
  value !== null && !UNADDRESSABLE.includes(key)

export const pathTo = (parent: string, key: string): string =>
  parent.replace(/\/$/, '') + formatPointer([key])

/** The writes that turn `before` into `after` at `path`. They leave alone what a person typed in the meantime. */
export function dataChanges(before: unknown, after: unknown, path: string): Write[] {
  if (before === after) return []
  const whole = [{ path, value: after }]
  if (!isContainer(before) || !isContainer(after) || Array.isArray(before) !== Array.isArray(after))
    return whole
  if (Array.isArray(after) && after.length > MAX_INDEX) return whole
  if (Object.keys(before).some((key) => !Object.hasOwn(after, key))) return whole
  const changed = Object.entries(after).filter(([key, value]) => value !== member(before, key))
  if (!changed.every(isWritable)) return whole
  return changed.flatMap(([key, value]) => dataChanges(member(before, key), value, pathTo(path, key)))
}
