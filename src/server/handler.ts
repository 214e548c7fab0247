import { isContainer, type JsonObject } from '../json/value.js'
import type { AgentCapabilities } from '../protocol/types.js'
import { RUN_TOKEN } from '../transport/rejoin.js'
import { withCors, type CorsOptions } from './cors.js'
import { startRun } from './driver.js'
import { reportError } from './errors.js'
import { negotiate, type ServerCodec } from './format.js'
import { Outbox, lengthOf } from './outbox.js'
import { Refusal } from './refusal.js'
import { serveLoggedRuns, type RejoinOptions } from './logged-runs.js'
import { readInput, type RequestLimits } from './request.js'
import { streamResponse, type StreamOptions } from './stream.js'
import type { Agent, RunOptions } from './types.js'

type Verdict<User> = User | Response | false | null | undefined

export interface HandlerOptions<State = JsonObject, User = unknown>
  extends RunOptions<State>, RequestLimits, StreamOptions, RejoinOptions<User> {
  /**
   * Called for every request, before its body is read. Give the user, which becomes `run.user`; or refuse, with
   * nothing for a 401 or with a `Response` of your own.
   */
  authorize?: (request: Request) => Verdict<User> | Promise<Verdict<User>>
  /** The agent's declaration, served as JSON to a plain `GET`. */
  capabilities?: AgentCapabilities | ((user: User) => AgentCapabilities | Promise<AgentCapabilities>)
  /** A binary format for clients that ask for it by name. */
  codec?: ServerCodec
  /** Lets pages of other origins call the agent. Without it, no CORS header is sent. */
  cors?: CorsOptions
}

/** Not `instanceof`: some hosts replace the global class, and a refusal must never be taken for a user. */
const isResponse = (value: unknown): value is Response =>
  isContainer(value) && typeof value.status === 'number' && typeof value.arrayBuffer === 'function'

/**
 * Hosts an agent as a function from `Request` to `Response`.
 *
 * @example
 * export const POST = createHandler((run) => run.say(`You said: ${run.userText}`))
 */
export function createHandler<State = JsonObject, User = unknown>(
  agent: Agent<State, User>,
  options: HandlerOptions<State, User> = {},
): (request: Request) => Promise<Response> {
  const { authorize, capabilities, codec, cors, heartbeatMs } = options
  const logged = options.runLog && serveLoggedRuns(agent, options.runLog, options)
  const methods = logged ? ['POST', 'GET', 'DELETE'] : capabilities ? ['POST', 'GET'] : ['POST']
  const allow = methods.join(', ')

  async function post(request: Request, user: User) {
    const format = negotiate(request, codec)
    const input = await readInput(request, options)
    // A client that left during `authorize` never learns of the run, so could not stop it.
    if (request.signal.aborted) throw new Refusal(400, 'DISCONNECTED', 'The client has gone.')
    if (logged) return logged.start(request, format, input, user)
    const outbox = new Outbox(format.frame, lengthOf, options.maxBufferBytes)
    const cancel = startRun(agent, input, user, outbox, options)
    return streamResponse(request, format, outbox, cancel, heartbeatMs)
  }

  async function route(request: Request): Promise<Response> {
    if (!methods.includes(request.method)) {
      throw new Refusal(405, 'METHOD_NOT_ALLOWED', 'Start a run with POST.', { allow })
    }
    const verdict = await authorize?.(request)
    if (isResponse(verdict)) return verdict
    if (authorize && !verdict) throw new Refusal(401, 'UNAUTHORIZED', 'The request is not authorised.')
    const user = verdict as User
    if (request.method === 'POST') return post(request, user)
    if (logged && request.method === 'DELETE') return logged.stop(request, user)
    if (logged && (request.headers.has(RUN_TOKEN) || !capabilities)) {
      return logged.rejoin(request, negotiate(request, codec), user)
    }
    const declared = typeof capabilities === 'function' ? await capabilities(user) : capabilities
    return Response.json(declared, { headers: { 'cache-control': 'no-store' } })
  }

  const handle = (request: Request) =>
    route(request).catch((error: unknown) => {
      if (error instanceof Refusal) return error.toResponse()
      if (isResponse(error)) return error
      reportError(options, error)
      return new Refusal(500, 'SERVER_ERROR', 'The server failed.').toResponse()
    })

  return cors ? withCors(handle, cors, allow) : handle
}
