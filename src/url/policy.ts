/** What may become of a media URL: fetched at once, fetched after a click, or never fetched. */
export type MediaAccess =
  { type: 'load'; src: string } | { type: 'ask'; src: string; host: string } | { type: 'refuse' }

export interface MediaPolicy {
  /** The page's origin. Unknown on a server, where only relative URLs count as the page's own. */
  pageOrigin?: string | undefined
  /** Origins such as `https://cdn.example.com` or `https://*.example.com`. `*` allows every origin. */
  allowedOrigins?: readonly string[] | undefined
}

// `https:host` is relative on an https page and absolute on an http one, so one base cannot tell.
const HTTP_BASE = 'http://a.invalid'
const HTTPS_BASE = 'https://b.invalid'

function parse(url: string, base?: string): URL | undefined {
  try {
    return new URL(url, base)
  } catch {
    return undefined
  }
}

const isRelative = (url: string) => [HTTP_BASE, HTTPS_BASE].every((base) => parse(url, base)?.origin === base)

/** The URL as a browser reads it. One that names a host but no scheme takes the page's, or https. */
const resolve = (url: string, pageOrigin?: string) =>
  parse(url) ?? parse(url, pageOrigin?.startsWith('http:') ? HTTP_BASE : HTTPS_BASE)

/** The `href` for a link that an agent wrote, or undefined unless it is http, https, mailto, tel or relative. */
export function linkHref(url: string): string | undefined {
  if (!url.trim()) return undefined
  if (isRelative(url)) return url
  const parsed = resolve(url)
  return parsed && /^(https?|mailto|tel):$/.test(parsed.protocol) ? parsed.href : undefined
}

function matchesOrigin(url: URL, pattern: string): boolean {
  if (pattern === '*') return true
  const allowed = parse(pattern.replace('://*.', '://'))
  if (allowed?.protocol !== url.protocol) return false
  return pattern.includes('://*.') ? url.host.endsWith(`.${allowed.host}`) : url.host === allowed.host
}

/** Decides whether media loads by itself. A URL can carry the conversation away, so other origins ask first. */
export function mediaAccess(url: string, { pageOrigin, allowedOrigins = [] }: MediaPolicy = {}): MediaAccess {
  if (!url.trim()) return { type: 'refuse' }
  // Inline data can run to megabytes, which need not be parsed to be trusted.
  if (/^(data|blob):/i.test(url) || isRelative(url)) return { type: 'load', src: url }
  const parsed = resolve(url, pageOrigin)
  if (!parsed || !/^https?:$/.test(parsed.protocol)) return { type: 'refuse' }
  const trusted =
    parsed.origin === pageOrigin || allowedOrigins.some((pattern) => matchesOrigin(parsed, pattern))
  return trusted ? { type: 'load', src: parsed.href } : { type: 'ask', src: parsed.href, host: parsed.host }
}
