import { isObject, member } from '../json/value.js'
import { AgentError } from '../protocol/error.js'
import type { Transport } from '../protocol/transport.js'
import type { RunAgentInput } from '../protocol/types.js'
import { pause } from '../protocol/timers.js'
import { readCapture } from './read-capture.js'

export interface ReplayOptions {
  /** Keeps the recorded times. By default, and for an SSE capture, a run plays at once. */
  paced?: boolean
  /** Called where a person stopped the recorded run. Unless it stops the thread, that run fails as `truncated`. */
  onStop?: () => void
}

export interface ReplayTransport extends Transport {
  /** The recorded input of each run. An SSE capture has none. */
  readonly inputs: readonly (RunAgentInput | undefined)[]
}

/** A thread gives its own messages new ids each time. Where an event restates one, it must use this thread's id. */
function adoptIds(recorded: RunAgentInput | undefined, live: RunAgentInput): (event: unknown) => unknown {
  const ids = new Map<unknown, string>()
  const held = new Set(live.messages.map(({ id }) => id))
  for (const [index, { id, role, content }] of recorded?.messages.entries() ?? []) {
    const twin = live.messages[index]
    if (!held.has(id) && twin?.role === role && JSON.stringify(twin.content) === JSON.stringify(content))
      ids.set(id, twin.id)
  }
  const adopt = (message: unknown) =>
    isObject(message) && ids.has(message.id) ? { ...message, id: ids.get(message.id) } : message
  const restate = (holder: unknown) =>
    isObject(holder) && Array.isArray(holder.messages)
      ? { ...holder, messages: holder.messages.map(adopt) }
      : holder
  return (event) =>
    member(event, 'type') === 'RUN_STARTED' && member(event, 'input')
      ? { ...(event as object), input: restate(member(event, 'input')) }
      : restate(event)
}

/**
 * A transport that plays a recording or an SSE capture: its first run for the first request, and so on.
 * Throws if `capture` is neither.
 */
export function replayTransport(capture: string, { paced, onStop }: ReplayOptions = {}): ReplayTransport {
  const { runs, cut } = readCapture(capture)
  let played = 0

  const transport: Transport = async function* (input, { signal, report }) {
    const run = runs[played++]
    if (!run) throw new Error(`Run ${played} is not in the recording, which has ${runs.length}.`)
    if (cut && run === runs.at(-1)) report({ type: 'diagnostic', diagnostic: cut })
    const adopt = adoptIds(run.input, input)
    const start = performance.now()
    let due: unknown[] = []

    for (const line of run.lines) {
      // Counted from the start, so that late timers do not add up.
      const early = () => (paced ? start + line.at - performance.now() : 0)
      if (due.length > 0 && (early() > 0 || !('event' in line))) {
        yield due
        due = []
      }
      if (early() > 0) await pause(early(), signal)
      signal.throwIfAborted()

      if ('event' in line) due.push(adopt(line.event))
      else if ('diagnostic' in line) report({ type: 'diagnostic', diagnostic: line.diagnostic })
      else if (line.end === 'failed') {
        const { code, message, retryable, status } = line.error
        throw new AgentError(code, message, { retryable, ...(status && { status }) })
      } else if (line.end === 'stopped') {
        onStop?.()
        throw new AgentError('truncated', 'The recorded run was stopped here.')
      }
    }
    yield due
  }
  return Object.assign(transport, { inputs: runs.map(({ input }) => input) })
}
