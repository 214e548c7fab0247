import { member } from './value.js'

/** Whether `text` is an RFC 6901 pointer. */
export const isPointer = (text: string): boolean =>
  (text === '' || text[0] === '/') && !/~(?![01])/.test(text)

/** The keys of a pointer: `/a/b~1c` gives `['a', 'b/c']`, and the empty pointer gives none. */
export function parsePointer(pointer: string): string[] {
  const keys: string[] = []
  // `split` is a call out of the engine's fast code, and took a third of a patch's time.
  for (let at = pointer.indexOf('/'); at >= 0;) {
    const start = at + 1
    at = pointer.indexOf('/', start)
    keys.push(pointer.slice(start, at < 0 ? undefined : at))
  }
  return pointer.includes('~') ? keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~')) : keys
}

export const formatPointer = (keys: readonly (string | number)[]): string =>
  keys.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')

/** Whether a key can index an array: digits, with no leading zero. */
export const isIndex = (key: string): boolean => /^(0|[1-9]\d*)$/.test(key)

/** The value at `keys`, or `undefined`. Only a document's own members are read. */
export function valueAt(document: unknown, keys: readonly string[]): unknown {
  let value = document
  for (const key of keys) value = Array.isArray(value) && !isIndex(key) ? undefined : member(value, key)
  return value
}
