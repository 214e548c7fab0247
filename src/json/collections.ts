import type { JsonObject } from './value.js'

/** An array as it is, and any other value as an empty one. */
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

export const mapValues = <Value>(
  object: Readonly<Record<string, Value>>,
  change: (value: Value, key: string) => unknown,
): JsonObject => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]))

/** Appends to the list under `key`, which it begins if there is none. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item])
}

export const haveSameItems = (a: readonly unknown[] = [], b: readonly unknown[] = []): boolean =>
  a.length === b.length && a.every((item, at) => item === b[at])
