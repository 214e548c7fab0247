import { isPointer, parsePointer } from '../../json/pointer.js'
import { MAX_DEPTH } from '../../json/value.js'
import { quote } from './issues.js'

const namesNothing = (key: string) => key === '' || key === '.'

const reachesPrototype = (key: string, at: number, keys: string[]) =>
  key === '__proto__' || (key === 'prototype' && keys[at - 1] === 'constructor')

const asPointer = (path: string) => (path[0] === '/' ? path : `/${path}`)

/** The keys of an absolute or relative data path. Empty and `.` segments name nothing. */
export function splitPath(path: string): string[] {
  const keys = parsePointer(asPointer(path))
  return keys.some(namesNothing) ? keys.filter((key) => !namesNothing(key)) : keys
}

/** As `splitPath`, but it throws on a path that may not be read or written. */
export function pathKeys(path: string): string[] {
  const keys = splitPath(path)
  let fault: string | undefined
  if (!isPointer(asPointer(path))) fault = 'is malformed. Write "~" as "~0"'
  else if (keys.length > MAX_DEPTH) fault = `has over ${MAX_DEPTH} segments`
  else if (keys.some(reachesPrototype)) fault = "goes through an object's prototype"
  if (fault) throw new Error(`The path ${quote(path)} ${fault}.`)
  return keys
}
