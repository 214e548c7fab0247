import type { RunAgentInput } from '../protocol/types.js'
import { RUN_TOKEN } from '../transport/rejoin.js'
import { startRun, type Cancel } from './driver.js'
import { noop, reportError } from './errors.js'
import type { Format } from './format.js'
import { MAX_BYTES, Outbox, lengthOf } from './outbox.js'
import { Refusal } from './refusal.js'
import type { RunLog, RunLogWriter } from './run-log.js'
import { streamResponse, type StreamOptions } from './stream.js'
import { admits, defaultUserId, issueTicket, parseToken, toToken, type Ticket } from './ticket.js'
import type { Agent, RunOptions } from './types.js'

export interface RejoinOptions<User> {
  /** Lets runs outlive their connection. The handler then serves `GET` to rejoin one and `DELETE` to stop it. */
  runLog?: RunLog
  /** Who owns a run. The default is the user's `id`, or else the whole user. */
  userId?: (user: User) => string
  /** The size of the largest run in the log. The default is 64 MiB. */
  maxRunBytes?: number
  /** Gets each logged run's promise, for hosts that stop working when a response ends. */
  waitUntil?: (run: Promise<void>) => void
}

/** Starts, rejoins and stops runs whose events go through a run log. */
export function serveLoggedRuns<State, User>(
  agent: Agent<State, User>,
  log: RunLog,
  options: RunOptions<State> & StreamOptions & RejoinOptions<User>,
) {
  const { userId = defaultUserId, maxBufferBytes, maxRunBytes = MAX_BYTES } = options

  async function readTicket(id: string) {
    const text = await log.ticketOf(id)
    return text === undefined ? undefined : (JSON.parse(text) as Ticket)
  }

  /** The id of the run that a request's token names. Another user's run reads as no run at all. */
  async function find(request: Request, user: User): Promise<string> {
    const token = request.headers.get(RUN_TOKEN)
    if (token === null) {
      throw new Refusal(400, 'MISSING_TOKEN', `Start a run with POST, or send its token in ${RUN_TOKEN}.`)
    }
    const parts = parseToken(token)
    const ticket = parts && (await readTicket(parts.id))
    if (ticket && (await admits(ticket, userId(user), parts.secret))) return parts.id
    throw new Refusal(404, 'RUN_NOT_FOUND', 'This user has no such run. Its log may have expired.')
  }

  /** Runs the agent at the pace of the log, not of any reader. */
  function record(input: RunAgentInput, user: User, writer: RunLogWriter): Cancel {
    const outbox = new Outbox<string>(JSON.stringify, lengthOf, maxBufferBytes, maxRunBytes)
    const cancel = startRun(agent, input, user, outbox, options)
    async function drain() {
      while (!outbox.done) {
        await outbox.wait()
        await writer.append(outbox.take(), outbox.done)
      }
    }
    const drained = drain().catch((error: unknown) => {
      reportError(options, error, input)
      cancel(error)
    })
    options.waitUntil?.(drained)
    return cancel
  }

  function follow(request: Request, format: Format, id: string, after: number): Response {
    const reading = new AbortController()
    const batches = log.read(id, after, reading.signal)[Symbol.asyncIterator]()
    // Some hosts hold the headers back until the body begins, and the agent may now be silent for long.
    let greets = after > 0
    let events: string[] = []

    const source = {
      done: false,
      async wait() {
        if (greets) return void (greets = false)
        try {
          const batch = await batches.next()
          if (batch.done) source.done = true
          events = batch.done ? [] : batch.value
        } catch (error) {
          reportError(options, error)
          throw error
        }
      },
      take: () => events.map((json) => format.loggedFrame(json, ++after)),
    }
    function cancel() {
      reading.abort()
      batches.return?.().catch(noop)
    }
    return streamResponse(request, format, source, cancel, options.heartbeatMs)
  }

  return {
    async start(request: Request, format: Format, input: RunAgentInput, user: User): Promise<Response> {
      const { id, ticket } = await issueTicket(userId(user), input)
      let cancel: Cancel | undefined
      const writer = await log.open(id, JSON.stringify(ticket), () => cancel?.())
      if (writer) cancel = record(input, user, writer)
      const held = writer ? ticket : await readTicket(id)
      // Ids alone must not open a log: where users are anonymous, anyone may pick the same ones.
      if (held?.input !== ticket.input) {
        throw new Refusal(
          409,
          'RUN_EXISTS',
          'This runId was used for another input. Give each run a new one.',
        )
      }
      const response = follow(request, format, id, 0)
      response.headers.set(RUN_TOKEN, toToken(id, held))
      return response
    },

    async rejoin(request: Request, format: Format, user: User): Promise<Response> {
      const after = request.headers.get('last-event-id') || '0'
      if (!/^\d{1,15}$/.test(after)) {
        throw new Refusal(400, 'INVALID_EVENT_ID', 'Last-Event-ID must be the number of an event, or 0.')
      }
      return follow(request, format, await find(request, user), Number(after))
    },

    async stop(request: Request, user: User): Promise<Response> {
      await log.stop(await find(request, user))
      return new Response(null, { status: 204 })
    },
  }
}
