import { member } from '../json/value.js'
import { expandChunks } from './chunks.js'
import type { Slips } from './diagnostics.js'
import { enforceEvents } from './enforce.js'
import { verifyOrder, type RunIds } from './order.js'
import type { EventOf, Sink } from './types.js'

export interface IntakeOptions {
  slips: Slips
  ids: RunIds
  maxDepth?: number
  /** Told when a frame of this type (if it had one) was too malformed to use. */
  onLoss?: (type: string | undefined) => void
  /** Told when a `RUN_FINISHED` had an outcome from a later protocol version, which then reads as success. */
  onUnknownOutcome?: () => void
}

/**
 * Translates, enforces, expands and verifies one stream. The function returned takes one decoded frame and passes
 * the events that come of it to `sink`. It throws an `AgentError` for a fault that fails the run, and can be
 * called again after that.
 */
export function createIntake(sink: Sink, options: IntakeOptions): (frame: unknown) => void {
  const { slips, ids, maxDepth, onLoss, onUnknownOutcome } = options
  let current: unknown
  const order = verifyOrder(sink, slips, ids)
  const expand = expandChunks(order.accept, slips)
  const outcomeWasStripped = (event: EventOf<'RUN_FINISHED'>) => !event.outcome && member(current, 'outcome')

  const accept = enforceEvents(
    (event) => {
      if (event.type === 'MESSAGES_SNAPSHOT')
        slips.lostMessages = event.messages.length < (member(member(current, 'messages'), 'length') as number)
      expand(event)
      if (event.type === 'RUN_FINISHED' && outcomeWasStripped(event)) onUnknownOutcome?.()
    },
    slips,
    (type) => {
      if (!type) order.markCallsDamaged()
      onLoss?.(type)
    },
    maxDepth,
  )

  return (frame) => {
    current = frame
    slips.eventNumber = (slips.eventNumber ?? 0) + 1
    slips.eventType = undefined
    accept(frame)
  }
}
