import type { Exchange } from '../sse/exchange.js'
import { SSE, httpError, type Codec } from './response.js'

export interface RequestOptions {
  url: string | URL
  /** Headers, or a function that is asked for them before each request. */
  headers?: HeadersInit | (() => HeadersInit | undefined | Promise<HeadersInit | undefined>)
  credentials?: RequestCredentials
  fetch?: (url: string, init: RequestInit) => Promise<Response>
  /** Called on a 401 to renew a token. The request then goes once more, unless this gives `false`. */
  onUnauthorized?: (response: Response) => unknown
  /** A binary format to offer beside SSE. */
  codec?: Codec
}

export function toHeaders(init: HeadersInit | undefined): Headers {
  try {
    return new Headers(init)
  } catch {
    // The platform's own message quotes the value, which may be a secret.
    throw new TypeError('A header has a name or value that HTTP does not allow.')
  }
}

/** Sends one request to the agent, and gives its 2xx response. `onResponse` hears even one that comes too late. */
export async function request(
  options: RequestOptions,
  exchange: Exchange,
  init: RequestInit,
  onResponse?: (response: Response) => void,
): Promise<Response> {
  const { url, credentials, codec, onUnauthorized, fetch = globalThis.fetch } = options

  async function send() {
    const headers = await exchange.wait('Could not get the headers', async () =>
      toHeaders(typeof options.headers === 'function' ? await options.headers() : options.headers),
    )
    if (init.body && !headers.has('content-type')) headers.set('content-type', 'application/json')
    if (!headers.has('accept')) headers.set('accept', codec ? `${codec.mediaType}, ${SSE};q=0.9` : SSE)
    return exchange.wait('Could not reach the agent', async () => {
      const response = await fetch(String(url), {
        credentials,
        signal: exchange.signal,
        ...init,
        headers: { ...Object.fromEntries(headers), ...(init.headers as Record<string, string>) },
      })
      onResponse?.(response)
      return response
    })
  }

  let response = await send()
  if (response.status === 401 && onUnauthorized) {
    const refusal = httpError(response, await exchange.excerpt(response.clone()))
    const renewed = await Promise.resolve()
      .then(() => onUnauthorized(response))
      .catch((cause: unknown) => Promise.reject(Object.assign(refusal, { cause })))
    if (renewed === false) throw refusal
    response = await send()
  }
  if (!response.ok) throw httpError(response, await exchange.excerpt(response))
  return response
}
