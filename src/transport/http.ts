import type { Transport } from '../protocol/transport.js'
import { Exchange } from '../sse/exchange.js'
import { SSE, decodeResponse, httpError, type Codec } from './response.js'

export interface HttpOptions {
  url: string | URL
  /** Headers, or a function that is asked for them before each request. */
  headers?: HeadersInit | (() => HeadersInit | undefined | Promise<HeadersInit | undefined>)
  credentials?: RequestCredentials
  fetch?: (url: string, init: RequestInit) => Promise<Response>
  /** Called on a 401 to renew a token. The request then goes once more, unless this gives `false`. */
  onUnauthorized?: (response: Response) => unknown
  /** How long the agent may be silent, heartbeats counted. The default is 5 minutes. */
  idleTimeoutMs?: number
  /** The size of the largest event. The default is 32 MiB. */
  maxFrameBytes?: number
  /** A binary format to offer beside SSE. */
  codec?: Codec
}

/** Posts each run to an AG-UI endpoint and reads its event stream. */
export function httpTransport(options: HttpOptions): Transport {
  return async function* (input, { signal, report }) {
    const {
      url,
      credentials,
      codec,
      onUnauthorized,
      idleTimeoutMs = 300_000,
      fetch = globalThis.fetch,
    } = options
    const body = JSON.stringify(input)
    const exchange = new Exchange(signal, idleTimeoutMs)

    async function post() {
      const headers = await exchange.wait(
        'Could not get the headers',
        async () =>
          new Headers(typeof options.headers === 'function' ? await options.headers() : options.headers),
      )
      if (!headers.has('content-type')) headers.set('content-type', 'application/json')
      if (!headers.has('accept')) headers.set('accept', codec ? `${codec.mediaType}, ${SSE};q=0.9` : SSE)
      const init = {
        method: 'POST',
        headers: Object.fromEntries(headers),
        body,
        credentials,
        signal: exchange.signal,
      }
      return exchange.wait('Could not reach the agent', () => fetch(String(url), init))
    }

    try {
      let response = await post()
      if (response.status === 401 && onUnauthorized) {
        const refusal = httpError(response, await exchange.excerpt(response.clone()))
        const renewed = await Promise.resolve()
          .then(() => onUnauthorized(response))
          .catch((cause: unknown) => Promise.reject(Object.assign(refusal, { cause })))
        if (renewed === false) throw refusal
        response = await post()
      }
      if (!response.ok) throw httpError(response, await exchange.excerpt(response))
      report({ type: 'connection', state: 'open' })
      yield* exchange.read(response, (emit) => decodeResponse(response, emit, options, report))
    } finally {
      exchange.close()
    }
  }
}
