import { valueAt } from '../../json/pointer.js'
import { isObject, member } from '../../json/value.js'
import { isV1, type RendererMessage, type Version } from '../wire/messages.js'
import { listMessages } from '../wire/operations.js'
import { A2UI_MIME_TYPE, OLD_MIME_TYPE, isA2uiType } from './metadata.js'

/** The members on the way from a response or an event to its parts. A task's `history` is old news, and is not one. */
const HOLDERS = [
  'result',
  'payload',
  'value',
  'task',
  'statusUpdate',
  'artifactUpdate',
  'artifacts',
  'artifact',
  'status',
  'message',
  'parts',
]

/** The URI by which a client turns on A2A's A2UI extension. */
export const a2aExtension = (version: Version = 'v0.9'): string =>
  `https://a2ui.org/a2a-extension/a2ui/${isV1(version) ? 'v1.0' : version}`

/** The A2UI messages in an A2A message, task, stream event or list of parts, of A2A 0.3 or 1.0. */
export function readA2a(source: unknown): unknown[] {
  if (Array.isArray(source)) return source.flatMap(readA2a)
  if (!isObject(source)) return []
  if (![source.mediaType, member(source.metadata, 'mimeType')].some(isA2uiType))
    return HOLDERS.flatMap((key) => readA2a(source[key]))
  const data = source.data ?? valueAt(source, ['content', 'value'])
  return data === undefined ? [] : listMessages(data)
}

/**
 * A message for the agent as an A2A data part, in the JSON form that both A2A 0.3 and 1.0 read. A2UI's extension text
 * asks for a list, but A2A 0.3 allows only an object, and A2UI's own SDK reads one message from each part.
 */
export function toA2aPart(message: RendererMessage) {
  const { version = 'v0.8' } = message
  const mimeType = version === 'v0.8' || version === 'v0.9' ? OLD_MIME_TYPE : A2UI_MIME_TYPE
  return { kind: 'data' as const, data: message, mediaType: mimeType, metadata: { mimeType } }
}
