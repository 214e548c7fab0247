import type { JsonObject } from '../json/value.js'
import type { Transport } from '../protocol/transport.js'
import type { AgentEvent } from '../protocol/types.js'
import { startRun } from './driver.js'
import { Outbox } from './outbox.js'
import type { Agent, RunOptions } from './types.js'

export interface LocalOptions<State = JsonObject, User = unknown> extends RunOptions<State> {
  /** What the agent gets as `run.user`. */
  user?: User
}

/** Near enough to pace an agent by, without serialising each token. */
function sizeOf(event: AgentEvent) {
  const { delta } = event as { delta?: unknown }
  return typeof delta === 'string' ? delta.length + 80 : JSON.stringify(event).length
}

/** Runs an agent in this process, or in this page, with no HTTP between it and the thread. */
export function localTransport<State = JsonObject, User = unknown>(
  agent: Agent<State, User>,
  options: LocalOptions<State, User> = {},
): Transport {
  return async function* (input, { signal, report }) {
    signal.throwIfAborted()
    const outbox = new Outbox((event) => event, sizeOf, options.maxBufferBytes)
    // The agent gets its own copy, as it would over HTTP, so that it cannot change the thread's history.
    const copy = JSON.parse(JSON.stringify(input)) as typeof input
    const wire = Object.assign(outbox, { inProcess: true })
    const cancel = startRun(agent, copy, options.user as User, wire, options)
    const follow = () => cancel(signal.reason)
    signal.addEventListener('abort', follow)
    try {
      report({ type: 'connection', state: 'open' })
      while (!outbox.done) {
        await outbox.wait()
        signal.throwIfAborted()
        const events = outbox.take()
        if (events.length > 0) yield events
      }
    } finally {
      signal.removeEventListener('abort', follow)
      cancel()
    }
  }
}
