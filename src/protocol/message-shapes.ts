import { isContainer, member } from '../json/value.js'
import { json, list, literal, misread, object, oneOf, record, string, union, type Check } from './checks.js'
import { translateBinary } from './retired.js'

const type = string

const source = union('type', {
  data: object({ type, value: string, mimeType: string }),
  url: object({ type, value: string, 'mimeType?': string }),
  file: object({ type, value: string, 'mimeType?': string, 'provider?': string }),
})
const media = object({ type, source, 'id?': string, 'metadata??': json })
const parts = list(
  union('type', {
    text: object({ type, text: string, 'id?': string, 'metadata?': json }),
    image: media,
    audio: media,
    video: media,
    document: media,
  }),
)

const isParts = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.every((part) => typeof member(part, 'type') === 'string')

/** Text. Some backends pass on their model's list of text blocks, or `null` for no text. */
export const text: Check = (value, walk) => {
  if (typeof value === 'string' || typeof value === 'number') return string(value, walk)
  const blocks = [value ?? []].flat().map((block) => member(block, 'text'))
  return misread(
    value,
    walk,
    'a string',
    blocks.every((block) => typeof block === 'string') ? blocks.join('') : undefined,
  )
}

/** JSON text, which a backend may have forgotten to serialise. */
export const jsonText: Check = (value, walk) =>
  isContainer(value) || typeof value === 'boolean'
    ? misread(value, walk, 'a string', JSON.stringify(json(value, walk)))
    : text(value, walk)

const textOrParts =
  (otherwise: Check): Check =>
  (value, walk) =>
    isParts(value) ? parts(translateBinary(value, walk), walk) : otherwise(value, walk)

const userContent = textOrParts(text)
export const resultContent = textOrParts(jsonText)

export const tagged = { 'subagentRunId?': string, 'metadata?': record }
const common = { id: string, role: string, ...tagged }
const sealed = { ...common, 'encryptedValue?': string }
const named = { ...sealed, 'name?': string }
const instruction = object({ ...named, content: text })

const toolCall = object({
  id: string,
  type: literal('function'),
  function: object({ name: string, arguments: jsonText }),
  'encryptedValue?': string,
  'metadata?': record,
})

export const messages = list(
  union('role', {
    developer: instruction,
    system: instruction,
    assistant: object({ ...named, 'content?!': text, 'toolCalls?!': list(toolCall) }),
    user: object({ ...named, content: userContent }),
    tool: object({ ...sealed, content: resultContent, toolCallId: string, 'error?!': jsonText }),
    activity: object({ ...common, activityType: string, content: record }),
    reasoning: object({ ...sealed, content: text }),
  }),
)

export const runInput = object({
  threadId: string,
  runId: string,
  messages,
  'protocolVersion?': string,
  'parentRunId?': string,
  'state??': json,
  'tools?!': list(object({ name: string, description: text, 'parameters??': json, 'metadata?': record })),
  'context?!': list(object({ description: string, value: jsonText })),
  'forwardedProps??': json,
  'resume?!': list(
    object({
      interruptId: string,
      status: oneOf('resolved', 'cancelled'),
      'payload??': json,
      'metadata?': record,
    }),
  ),
})
