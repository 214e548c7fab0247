import { toAgentError, type AgentError } from '../protocol/error.js'
import type { Link, Notice, Transport } from '../protocol/transport.js'
import type { RunAgentInput } from '../protocol/types.js'
import type { Middleware } from '../transport/middleware.js'
import {
  elapsedMs,
  runLine,
  storedError,
  toJson,
  toLine,
  type Ending,
  type RecordedError,
  type RecordedLine,
} from './recording-format.js'

export interface Recorder extends Middleware {
  /** Every run so far, as JSON Lines. */
  text(): string
  clear(): void
}

/** Passes one run through unchanged, and tells `write` of each thing that happens in it. */
export async function* watchRun(
  transport: Transport,
  input: RunAgentInput,
  link: Link,
  write: (line: RecordedLine) => void,
  describe: (error: AgentError) => RecordedError = storedError,
): AsyncIterable<unknown> {
  const start = performance.now()
  let ending: Ending = { end: 'stopped' }

  // A cursor is left out: it is the token that lets its holder read or stop the run.
  function report(notice: Notice) {
    if (notice.type === 'diagnostic') write({ at: elapsedMs(start), diagnostic: notice.diagnostic })
    link.report(notice)
  }

  try {
    for await (const frames of transport(input, { ...link, report })) {
      const at = elapsedMs(start)
      for (const event of Array.isArray(frames) ? frames : [frames]) write({ at, event })
      yield frames
    }
    ending = { end: 'closed' }
  } catch (error) {
    ending = { end: 'failed', error: describe(toAgentError(error, 'network', 'The transport failed')) }
    throw error
  } finally {
    write({ at: elapsedMs(start), ...(link.signal.aborted ? { end: 'stopped' } : ending) })
  }
}

/**
 * Middleware that records each run's input, raw events and times. It never sees headers.
 *
 * @example
 * const recorder = createRecorder()
 * await createThread({ transport: recorder(httpTransport({ url })) }).sendMessage('Hi')
 * await writeFile('hi.jsonl', recorder.text())
 */
export function createRecorder(): Recorder {
  /** Kept apart, so that the runs of threads that share a recorder do not interleave. */
  let runs: string[][] = []
  const middleware: Middleware = (next) => (input, link) => {
    const lines = [runLine(new Date(), toJson(input))]
    runs.push(lines)
    return watchRun(next, input, link, (line) => lines.push(toLine(line)))
  }
  return Object.assign(middleware, {
    text: () => runs.map((lines) => lines.join('')).join(''),
    clear: () => void (runs = []),
  })
}
