import { member } from '../json/value.js'
import type { Transport } from '../protocol/transport.js'
import type { AgentEvent, RunAgentInput } from '../protocol/types.js'

/** Wraps a transport, to change what goes out or what comes back. */
export type Middleware = (next: Transport) => Transport

/**
 * Middleware that sees each event before intake, so possibly as a chunk and not yet validated.
 * Return an event or a list to put in its place, `null` to drop it, or nothing to keep it.
 */
export const mapEvents =
  (map: (event: AgentEvent, input: RunAgentInput) => AgentEvent | AgentEvent[] | null | void): Middleware =>
  (next) =>
    async function* (input, link) {
      for await (const frames of next(input, link)) {
        yield (Array.isArray(frames) ? frames : [frames]).flatMap((frame: unknown) => {
          const mapped =
            typeof member(frame, 'type') === 'string' ? map(frame as AgentEvent, input) : undefined
          return mapped === undefined ? [frame] : (mapped ?? [])
        })
      }
    }
