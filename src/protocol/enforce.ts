import { MAX_DEPTH, isObject, parseJson, type JsonObject } from '../json/value.js'
import { Malformed, UNKNOWN, type Check, type Walk } from './checks.js'
import { quote, type Slips } from './diagnostics.js'
import { EVENT_SHAPES } from './event-shapes.js'
import { translateThinking } from './retired.js'
import type { AgentEvent, Sink } from './types.js'

const SHAPES = new Map<unknown, Check>(Object.entries(EVENT_SHAPES))

/** Skipping one of these would lose part of the answer, or change how the run ended. */
const CANNOT_SKIP = /^(RUN|TEXT|TOOL|REASONING_MESSAGE)_/

/** Checks a value that is not an event, such as a run input. Throws a `protocol` error if it is malformed. */
export function enforce<Value>(shape: Check, value: unknown, slips: Slips, maxDepth = MAX_DEPTH): Value {
  try {
    return shape(value, { slips, maxDepth, path: [] }) as Value
  } catch (error) {
    if (error instanceof Malformed) slips.fail(error.rule, error.problem)
    throw error
  }
}

/**
 * The first stage: turns whatever a transport decoded into well-formed 1.0 events.
 * `onLoss` is told of each frame that had to be skipped, with its type if it had one.
 */
export function enforceEvents(
  next: Sink,
  slips: Slips,
  onLoss: (type?: string) => void,
  maxDepth = MAX_DEPTH,
): (frame: unknown) => void {
  const walk: Walk = { slips, maxDepth, path: [] }
  const thinking = translateThinking(slips)

  function acceptNonEvent(frame: unknown) {
    // Encoded twice, framed twice, or several events in one frame.
    const inner = typeof frame === 'string' ? parseJson(frame.replace(/^\s*data:/, '')) : frame
    const events = [inner].flat()
    const problem = `${quote(frame)} is not an event`
    if (events.every((event) => isObject(event) && typeof event.type === 'string')) {
      slips.repair('bad-frame', problem, 'unwrapped')
      for (const event of events) {
        slips.eventType = undefined
        accept(event)
      }
      return
    }
    slips.repair('bad-frame', problem, 'skipped')
    if (frame !== '[DONE]') onLoss()
  }

  function acceptUnknown(frame: JsonObject, type: string) {
    const translated = thinking(frame)
    if (translated) return accept(translated)
    const meant = type.replace(/([a-z])[-.]?([A-Z])|[-.]/g, '$1_$2').toUpperCase()
    if (slips.strict || !SHAPES.has(meant))
      return slips.warn('unknown-event', `${quote(type)} is unknown; skipped`)
    slips.repair('unknown-event', `${quote(type)} is misspelt`, `read as ${meant}`)
    accept({ ...frame, type: meant })
  }

  function accept(frame: unknown): void {
    const type = isObject(frame) ? frame.type : undefined
    if (typeof type !== 'string') return acceptNonEvent(frame)
    slips.eventType ??= type
    const shape = SHAPES.get(type)
    if (!shape) return acceptUnknown(frame as JsonObject, type)
    let event: unknown
    try {
      event = shape(frame, walk)
    } catch (error) {
      if (!(error instanceof Malformed)) throw error
      if (CANNOT_SKIP.test(type)) slips.fail(error.rule, error.problem)
      slips.repair(error.rule, error.problem, 'the event is skipped')
      return onLoss(type)
    }
    if (event !== UNKNOWN) next(event as AgentEvent)
  }

  return accept
}
