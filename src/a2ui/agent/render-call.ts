import { createPartialJson } from '../../json/partial.js'
import { isObject, member, type JsonObject } from '../../json/value.js'
import { A2uiError } from '../toolkit/error.js'
import { parsePayload } from '../toolkit/parse.js'
import { CUTTABLE_KEYS, Preview, inspect, isDue } from '../toolkit/preview.js'
import { decodeResult } from '../wire/envelope.js'
import { quote } from '../wire/issues.js'
import type { AgentMessage, ComponentMessage } from '../wire/messages.js'
import type { Target } from './canvas.js'

const COMPONENTS = ['components']

/**
 * Follows the arguments of a `render_a2ui` call. For each piece it gives all the messages so far, or `undefined` if
 * it is not time to paint. A component with a fault is left out, so that the person sees none that a retry mends.
 */
export function followRenderCall(target: Target): (delta: string) => AgentMessage[] | undefined {
  const { catalog, version, prior } = target
  const reader = createPartialJson()
  const finished = new Map<string, ComponentMessage>()
  let count = 0
  let size = 0
  let sizeWhenShown = 0
  const isSound = (raw: unknown): raw is ComponentMessage =>
    isObject(raw) &&
    typeof raw.id === 'string' &&
    inspect(raw, { catalogs: [catalog], catalogId: undefined, version }).sound

  return (delta) => {
    reader.push(delta)
    size += delta.length
    if (reader.failed) return undefined
    const preview = new Preview(reader, CUTTABLE_KEYS)
    const before = count
    while (count < preview.countFinished(COMPONENTS)) {
      const component = member(preview.peek(COMPONENTS), count++)
      if (isSound(component)) finished.set(component.id, component)
    }
    // A surface of the usual size is painted at each component, and only a large one less often.
    if (!isDue(size, sizeWhenShown) && !(count > before && count <= 200)) return undefined
    sizeWhenShown = size
    // In an edit, part of a component or of the data would take away what is already on the screen.
    const open = prior ? undefined : preview.openComponent(COMPONENTS)
    const shown = isSound(open) ? new Map(finished).set(open.id, open) : finished
    if (prior ? shown.size === 0 : !shown.has('root')) return undefined
    const data = prior ? undefined : preview.data(['data'])
    return target.write({ components: [...shown.values()], data: isObject(data) ? data : undefined })
  }
}

/** The messages for the whole arguments of a `render_a2ui` call. Some models encode its members as JSON text. */
export function readRenderCall(text: string, target: Target): AgentMessage[] {
  const [args = {}] = parsePayload(text)
  const read = (key: string) => decodeResult(args[key]) ?? args[key] ?? undefined
  const [components, data] = [read('components') ?? [], read('data') ?? {}]
  if (!Array.isArray(components))
    throw new A2uiError('invalid', `"components" must be an array, not ${quote(components)}.`)
  if (!isObject(data)) throw new A2uiError('invalid', `"data" must be an object, not ${quote(data)}.`)
  if (components.length === 0 && Object.keys(target.prior ? data : {}).length === 0)
    throw new A2uiError('invalid', 'The call has no components.')
  // Even empty data is sent, since only then is a binding that reads nothing a fault.
  return target.write({ components: components as ComponentMessage[], data: data as JsonObject })
}
