import { expect, type ModelOptions } from './settings.js'

type HeaderRecord = Record<string, string | null | undefined>

/** The caller's headers as a plain record, from any form that `fetch` takes. */
export function readHeaders(given: ModelOptions['headers']): HeaderRecord {
  const headers = given ?? {}
  expect(
    typeof headers === 'object' && !(headers instanceof Promise),
    'headers must be an object or a Headers, not a function or a promise. To set one per request, pass your own fetch.',
  )
  const entries =
    Symbol.iterator in headers ? [...(headers as Iterable<[string, unknown]>)] : Object.entries(headers)
  return Object.fromEntries(
    entries.map(([name, value]) => {
      if (value === null || value === undefined) return [name, value]
      expect(
        typeof value === 'string' || typeof value === 'number',
        'Each value in headers must be a string, a number or null.',
      )
      return [name, String(value)]
    }),
  )
}

export function mergeHeaders(...layers: (HeaderRecord | undefined)[]): Record<string, string> {
  const headers = new Headers()
  for (const [name, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    try {
      if (value === null) headers.delete(name)
      else if (value !== undefined) headers.set(name, value)
    } catch {
      // The platform's own message quotes the value, and a bad name may be a whole pasted header line.
      const which = /^[\w-]+/.exec(name)?.[0] ?? ''
      throw new TypeError(
        `The header "${which}" has a character that HTTP forbids. Check headers and apiKey.`,
      )
    }
  }
  return Object.fromEntries(headers)
}

/** The key, and whatever in the headers or the query may be one. Longest first, since one may hold another. */
export function secretsOf(apiKey: string, headers: HeaderRecord, url: URL): string[] {
  const inQuery = [...url.searchParams].flatMap(([name, value]) => (name === 'api-version' ? [] : value))
  const others = [...Object.values(headers), ...inQuery].flatMap((value) => value?.split(' ') ?? [])
  // Hiding a placeholder such as "x" would garble every message.
  const secrets = [...others.filter((value) => value.length >= 8), apiKey]
  return secrets.filter((secret) => secret.length >= 4).sort((a, b) => b.length - a.length)
}
