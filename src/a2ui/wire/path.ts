import { isPointer, parsePointer } from '../../json/pointer.js'
import { MAX_DEPTH } from '../../json/value.js'
import { quote } from './issues.js'

/** The keys of an absolute or relative data path. Empty and `.` segments name nothing. */
export const splitPath = (path: string): string[] =>
  parsePointer(`/${path}`).filter((key) => key !== '' && key !== '.')

/** As `splitPath`, but it throws on a path that may not be read or written. */
export function pathKeys(path: string): string[] {
  if (!isPointer(`/${path}`)) throw new Error(`The path ${quote(path)} is malformed. Write "~" as "~0".`)
  const keys = splitPath(path)
  if (keys.length > MAX_DEPTH) throw new Error(`The path ${quote(path)} has over ${MAX_DEPTH} segments.`)
  if (keys.some((key, at) => key === '__proto__' || (key === 'prototype' && keys[at - 1] === 'constructor')))
    throw new Error(`The path ${quote(path)} goes through an object's prototype.`)
  return keys
}
