const MAX_ENTRIES = 200

/** Remembers recent results, so that the rows of a list share one parsed template, pattern or formatter. */
export function memo<Value>(make: (key: string) => Value): (key: string) => Value {
  const cache = new Map<string, Value>()
  return (key) => {
    if (!cache.has(key)) {
      if (cache.size >= MAX_ENTRIES) cache.clear()
      cache.set(key, make(key))
    }
    return cache.get(key)!
  }
}
