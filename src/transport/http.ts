import { member } from '../json/value.js'
import { AgentError, messageOf } from '../protocol/error.js'
import { pause } from '../protocol/timers.js'
import { isStop, type Link, type Transport } from '../protocol/transport.js'
import { isTerminal, type RunAgentInput } from '../protocol/types.js'
import { Exchange } from '../sse/exchange.js'
import { chain } from './chain.js'
import { RUN_TOKEN, backOff, mayPass } from './rejoin.js'
import { request, type RequestOptions } from './request.js'
import { decodeResponse } from './response.js'

export interface HttpOptions extends RequestOptions {
  /** How long the agent may be silent, heartbeats counted. The default is 5 minutes. */
  idleTimeoutMs?: number
  /** The size of the largest event. The default is 32 MiB. */
  maxFrameBytes?: number
  /** How long to keep trying to rejoin a run, on a server that has a run log. The default is 1 minute. */
  reconnectTimeoutMs?: number
}

/** How long Stop waits for a response's headers, since only they can say how to stop a rejoinable run. */
const HEADERS_WAIT_MS = 1000
/** A connection that lasts this long was sound, even if the agent had nothing to say. */
const SOUND_MS = 5000
const STOP_TRIES = 6
const LONG_THREAD_MESSAGES = 500

const lost = (cause: unknown) =>
  new AgentError('truncated', `Could not rejoin the run: ${messageOf(cause)}`, { cause })

/** Asks the server to end a run. If that never gets through, the server ends it for want of a reader. */
async function stopRun(options: HttpOptions, token: string) {
  for (let tries = 0; tries < STOP_TRIES; await backOff(tries++)) {
    const exchange = new Exchange(undefined, SOUND_MS)
    const init = { method: 'DELETE', headers: { [RUN_TOKEN]: token }, keepalive: true }
    const again = await request(options, exchange, init).then(() => false, mayPass)
    exchange.close()
    if (!again) return
  }
}

/** The responses of one run: the one to its POST, and then one for each time that it is rejoined. */
async function* responses(
  options: HttpOptions,
  input: RunAgentInput,
  { signal, report, cursor: token }: Link,
) {
  const { idleTimeoutMs = 300_000, reconnectTimeoutMs = 60_000 } = options
  /** A run log numbers its events from 1, so this is also the last one's id, in any format. */
  let count = 0
  let last: unknown
  let tries = 0
  let giveUpAt = 0
  const ended = () => isTerminal(member(last, 'type'))

  function stop() {
    if (token && !ended() && isStop(signal)) void stopRun(options, token)
  }
  if (signal.aborted) stop()
  signal.addEventListener('abort', stop)

  async function post(exchange: Exchange) {
    // Serialising a long thread takes a frame or more, so the page first gets to show the message that was sent.
    if (input.messages.length > LONG_THREAD_MESSAGES) await pause(0, signal)
    const link = new AbortController()
    const cut = () => link.abort(exchange.signal.reason)
    let answered = false
    exchange.signal.addEventListener('abort', () =>
      isStop(signal) && !answered ? setTimeout(cut, HEADERS_WAIT_MS) : cut(),
    )
    const init = { method: 'POST', body: JSON.stringify(input), signal: link.signal }
    const response = await request(options, exchange, init, ({ ok, headers }) => {
      answered = ok
      token = (ok && headers.get(RUN_TOKEN)) || undefined
      if (!signal.aborted) return
      stop()
      cut()
    })
    if (token) report({ type: 'cursor', cursor: token })
    return response
  }

  for (;;) {
    const exchange = new Exchange(signal, idleTimeoutMs)
    let openedAt = Infinity
    let cause: unknown = 'the stream ended early'
    try {
      const response = await (token
        ? request(options, exchange, { headers: { [RUN_TOKEN]: token, 'last-event-id': `${count}` } })
        : post(exchange))
      openedAt = Date.now()
      report({ type: 'connection', state: 'open' })
      yield exchange.read(response, (emit) => {
        const take = (event: unknown) => {
          count++
          tries = 0
          emit((last = event))
        }
        return decodeResponse(response, take, options, report)
      })
    } catch (error) {
      if (!token || signal.aborted) throw error
      cause = error
      if (member(error, 'status') === 404) throw lost(error)
      if (!ended() && !mayPass(error)) throw error
    } finally {
      exchange.close()
    }
    if (!token || ended()) return

    const now = Date.now()
    // A connection that timed out lasted, but was not sound.
    if (now - openedAt > SOUND_MS && !exchange.signal.aborted) tries = 0
    if (tries === 0) giveUpAt = now + reconnectTimeoutMs
    if (now >= giveUpAt) throw lost(cause)
    report({ type: 'connection', state: 'reconnecting' })
    await backOff(tries++, signal)
  }
}

/** Posts each run to an AG-UI endpoint and reads its event stream. If the server allows, it rejoins after a cut. */
export const httpTransport =
  (options: HttpOptions): Transport =>
  (input, link) =>
    chain(responses(options, input, link))
