import { isObject, member, parseJson, type JsonObject } from '../json/value.js'
import { AgentError } from '../protocol/error.js'
import { PrivateError } from '../server/private-error.js'
import { asObject, asText } from './dialect.js'

const STATUS_OF_TYPE = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  conflict_error: 409,
  insufficient_quota: 429,
  rate_limit_error: 429,
  rate_limit_exceeded: 429,
  api_error: 500,
  server_error: 500,
  timeout_error: 504,
  overloaded_error: 529,
}

/** The error inside a body or a chunk, which hosts nest in several ways. */
function findError(payload: unknown) {
  const outer = asObject(Array.isArray(payload) ? payload[0] : payload)
  const error = isObject(outer.error) ? outer.error : outer
  const reason = asText(error.message) || asText(error.error) || asText(error.detail)
  // OpenRouter's own message is only "Provider returned error".
  const upstream = asText(asObject(error.metadata).raw)
  return { error, reason: upstream ? `${reason}: ${reasonIn(upstream)}` : reason }
}

const reasonIn = (body: string): string => findError(parseJson(body)).reason || body

/** The official clients' rule, less what cannot pass: 501, 505 and an account with no credit. */
const mayPass = (status: number, error: JsonObject) =>
  status >= 500
    ? status !== 501 && status !== 505
    : [408, 409, 429].includes(status) && ![error.code, error.type].includes('insufficient_quota')

function hintFor({ status, type }: Response): string {
  if (type === 'opaqueredirect' || (status >= 300 && status < 400))
    return 'Redirects are not followed, since one could carry the key away. Set baseUrl to the final address.'
  return status === 404 ? 'Check the name of the model, and baseUrl, which usually ends in /v1.' : ''
}

export function statusError(response: Response, text: string): AgentError {
  const { status, headers } = response
  const payload = parseJson(text)
  const { error, reason } = findError(payload)
  // Written again, so that a key is in the form that `redact` looks for, however the server escaped it.
  const body = payload === undefined ? text.trim() : JSON.stringify(payload)
  const advice = status >= 400 ? headers.get('x-should-retry') : null
  // OpenRouter's 402 passes only if it names a wait, as it does while other requests hold the budget.
  const passes = status === 402 ? headers.has('retry-after') : mayPass(status, error)
  const retryable = advice === 'true' || (advice !== 'false' && passes)
  const requestId = headers.get('x-request-id') ?? headers.get('request-id')
  const what = `${status || 'with a redirect'}${requestId ? ` (request ${requestId})` : ''}`
  const said = reason || body || '(empty body)'
  const hint = hintFor(response)
  const message = `The model answered ${what}: ${hint ? `${said.replace(/\.$/, '')}. ${hint}` : said}`
  return new AgentError('http', message, { status, body, retryable })
}

/** A failure that the server reports inside a 200 response. */
export function streamError(chunk: unknown): AgentError {
  const { error, reason } = findError(chunk)
  const code = Number(error.code)
  const named = member(STATUS_OF_TYPE, asText(error.code)) ?? member(STATUS_OF_TYPE, asText(error.type))
  const status = code >= 400 && code < 600 ? code : (named as number | undefined)
  const body = typeof chunk === 'string' ? chunk : JSON.stringify(chunk)
  const retryable = mayPass(status ?? 0, error)
  return new AgentError('http', `The model failed: ${reason || body}`, { status, body, retryable })
}

/** A 200 response that held no reply. `head` is the start of its body. */
export function emptyError(status: number, head: string): AgentError {
  const body = head.trim()
  const message = /^(data:|event:|:|$)/.test(body)
    ? 'The model sent an empty reply. The conversation may be longer than its context window.'
    : `The model answered ${status} with no event stream: ${reasonIn(body)}`
  return new AgentError('http', message, { status, body, retryable: false })
}

/** What went wrong, in none of the server's words. */
function summarize({ code, status = 0 }: AgentError): string {
  if (status >= 300) return `The model answered ${status}.`
  if (code === 'network') return 'The model could not be reached.'
  if (code === 'timeout') return 'The model did not answer in time.'
  return code === 'truncated' ? "The model's reply was cut off." : 'The model gave no usable reply.'
}

const MESSAGE_CHARS = 1000

/** A copy of `error` without `secrets`, which servers echo, and without its cause, which may hold the request. */
export function redact(error: AgentError, secrets: readonly string[]): AgentError {
  const hide = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text)
  const { code, status, retryable, body, cause } = error
  // Node's fetch says only "fetch failed", and keeps ECONNREFUSED and the like one level down.
  const detail = cause instanceof Error ? asText(asObject(cause.cause).code) : ''
  const message = hide(detail ? `${error.message} (${detail})` : error.message).slice(0, MESSAGE_CHARS)
  return new PrivateError(code, message, summarize(error), { status, retryable, body: body && hide(body) })
}
