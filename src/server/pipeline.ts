import { expandChunks } from '../protocol/chunks.js'
import { Slips } from '../protocol/diagnostics.js'
import { enforce } from '../protocol/enforce.js'
import { EVENT_SHAPES } from '../protocol/event-shapes.js'
import { createIntake } from '../protocol/intake.js'
import type { AgentEvent, EventOf, Sink } from '../protocol/types.js'
import { createWarner, noop } from './errors.js'
import type { RunInput, RunOptions } from './types.js'

/**
 * The event as a client will read it. The verifier then judges what is really sent, a value that JSON cannot hold
 * fails before anything is opened, and the agent may go on changing its own objects.
 */
function asSent(event: AgentEvent): AgentEvent {
  for (const key in event) {
    const value = event[key as keyof AgentEvent]
    if (typeof value !== 'string') return JSON.parse(JSON.stringify(event)) as AgentEvent
  }
  return { ...event }
}

/** Checks a part of `RUN_FINISHED` when the agent gives it, so that a mistake throws there and not at the end. */
export function checkEnding(part: Partial<EventOf<'RUN_FINISHED'>>): void {
  const slips = new Slips(true, noop)
  slips.eventType = 'RUN_FINISHED'
  enforce(
    EVENT_SHAPES.RUN_FINISHED,
    asSent({ type: 'RUN_FINISHED', threadId: '', runId: '', ...part }),
    slips,
  )
}

/** The way from an agent to the wire: transformers, then the client's own strict verifier. */
export function createPipeline(
  wire: Sink,
  input: RunInput,
  options: Pick<RunOptions, 'transformers' | 'verify' | 'onWarning'>,
): Sink {
  const { transformers = [], verify = true } = options
  const warn = createWarner(options)
  const slips: Slips = new Slips(true, (diagnostic) => {
    // A client skips an unknown type, but from our own agent it is a typing slip that would lose content.
    if (diagnostic.code === 'unknown-event') slips.fail('unknown-event', 'there is no such type')
    warn(diagnostic)
  })
  const verified = verify ? createIntake(wire, { slips, ids: input }) : wire
  const last: Sink = (event) => verified(asSent(event))
  if (transformers.length === 0) return last

  const transformed = transformers.reduceRight<Sink>((next, transformer) => {
    const transform = transformer(input)
    return (event) => {
      for (const each of [transform(event)].flat()) next(each)
    }
  }, last)
  return expandChunks(transformed, new Slips(true, warn))
}
