import { RUN_TOKEN } from '../transport/rejoin.js'

export interface CorsOptions {
  /** The origins whose pages may call the agent, such as `https://app.example`, or `'*'` for all. */
  origins: readonly string[] | '*'
  /** Whether those pages may send cookies. It needs a list of origins. */
  credentials?: boolean
}

type Handler = (request: Request) => Promise<Response>

/** Answers preflights, and lets the pages of the given origins read every response, refusals included. */
export function withCors(handle: Handler, { origins, credentials }: CorsOptions, methods: string): Handler {
  if (origins === '*' && credentials) {
    throw new TypeError('With cors.credentials, list the origins: "*" would let any site act as your users.')
  }
  // People write a trailing slash, which browsers never send.
  const allowed =
    origins === '*' ? undefined : new Set([origins].flat().map((each) => each.replace(/\/$/, '')))

  return async (request) => {
    const isPreflight = request.method === 'OPTIONS'
    const answer = isPreflight ? new Response(null, { status: 204 }) : await handle(request)
    // A response from `authorize` may have headers that cannot be changed.
    const response = new Response(answer.body, answer)
    const { headers } = response
    const origin = request.headers.get('origin')
    headers.append('vary', 'origin')
    if (origin === null || allowed?.has(origin) === false) return response

    headers.set('access-control-allow-origin', allowed ? origin : '*')
    if (credentials) headers.set('access-control-allow-credentials', 'true')
    if (isPreflight) {
      headers.set('access-control-allow-methods', methods)
      headers.set('access-control-allow-headers', request.headers.get('access-control-request-headers') ?? '')
      headers.set('access-control-max-age', '600')
    } else headers.set('access-control-expose-headers', RUN_TOKEN)
    return response
  }
}
