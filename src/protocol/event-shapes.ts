import { isPointer } from '../json/pointer.js'
import { isObject, member, parseJson } from '../json/value.js'
import {
  boolean,
  integer,
  json,
  list,
  literal,
  misread,
  object,
  oneOf,
  record,
  string,
  union,
  type Check,
} from './checks.js'
import { createId } from './id.js'
import { jsonText, messages, resultContent, runInput, tagged, text } from './message-shapes.js'
import type { EventType } from './types.js'

/** Stands in for an id that was not sent. The verifier works out which item was meant. */
export const NO_ID = '(no id)'

/** A required string that has a sensible value when it is absent. */
const stringOr =
  (fallback: () => string, check = string): Check =>
  (value, walk) =>
    value === undefined || value === null ? misread(value, walk, 'a string', fallback()) : check(value, walk)

const id = stringOr(() => NO_ID)
const freshId = stringOr(createId)
const label = stringOr(() => 'unnamed')
const errorMessage = stringOr(() => 'The agent failed without a message.', jsonText)

/** Absent, it was sent under some other name, and reading it as empty would invent `{}`. */
const argumentText: Check = (value, walk) => (value === undefined ? string : jsonText)(value, walk)

const pointer: Check = (value, walk) => {
  if (typeof value === 'string' && isPointer(value)) return value
  // With dots or brackets it is some other path syntax, and as a key it would add a stray member.
  const lacksSlash = typeof value === 'string' && /^[^/.[$#~][^.[~]*$/.test(value)
  return misread(value, walk, 'a JSON Pointer', lacksSlash ? `/${value}` : undefined)
}
const withValue = object({ path: pointer, value: json }, true)
const withFrom = object({ path: pointer, from: pointer }, true)
const operations = list(
  union('op', {
    add: withValue,
    replace: withValue,
    test: withValue,
    move: withFrom,
    copy: withFrom,
    remove: object({ path: pointer }, true),
  }),
)
const patch: Check = (value, walk) =>
  operations(isObject(value) ? misread(value, walk, 'a list', [value]) : value, walk)

const activityContent: Check = (value, walk) => {
  const parsed = typeof value === 'string' && parseJson(value)
  return record(isObject(parsed) ? misread(value, walk, 'an object', parsed) : value, walk)
}

const type = string
const count = integer(0)
const usage = list(
  object({
    'provider??': string,
    'model?': string,
    'inputTokens?': count,
    'outputTokens?': count,
    'totalTokens?': count,
    'reasoningTokens??': count,
    'cachedInputTokens??': count,
    'cacheWriteInputTokens??': count,
  }),
)

const interruptList = list(
  object({
    id: string,
    reason: label,
    'message?': string,
    'toolCallId?': string,
    'responseSchema?': record,
    'expiresAt?': string,
    ...tagged,
  }),
)
const interrupts: Check = (value, walk) =>
  member(value, 'length') === 0 ? misread(value, walk, 'one interrupt or more') : interruptList(value, walk)

const outcomes = union('type', {
  success: object({ type, 'pendingToolCallIds??!': list(string) }),
  interrupt: object({ type, interrupts }),
  cancelled: object({ type }),
})
const outcome: Check = (value, walk) =>
  outcomes(
    value === 'success' || value === 'cancelled' ? misread(value, walk, 'an object', { type: value }) : value,
    walk,
  )

const envelope = { type, 'timestamp?': integer(-Infinity), 'rawEvent??': json, 'metadata?': record }
const runEvent = (fields: Record<string, Check>) => object({ ...envelope, ...fields })
const event = (fields: Record<string, Check>) => runEvent({ 'subagentRunId??': string, ...fields })

const speaker = { 'role?': oneOf('assistant', 'user', 'system', 'developer'), 'name?': string }
const ofMessage = event({ messageId: id })
const content = event({ messageId: id, delta: text })
const step = event({ stepName: label })
const activity = { messageId: string, activityType: string }

/** The 31 events of AG-UI 1.0. A test holds this table to `@ag-ui/core/schemas`. */
export const EVENT_SHAPES: Record<EventType, Check> = {
  RUN_STARTED: runEvent({
    threadId: id,
    runId: id,
    'protocolVersion?': string,
    'parentRunId??': string,
    'input??': runInput,
  }),
  RUN_FINISHED: runEvent({
    threadId: id,
    runId: id,
    'outcome??!': outcome,
    'result??': json,
    'usage?': usage,
  }),
  RUN_ERROR: runEvent({ message: errorMessage, 'code?': string, 'usage??': usage }),
  STEP_STARTED: step,
  STEP_FINISHED: step,
  TEXT_MESSAGE_START: event({ messageId: id, ...speaker }),
  TEXT_MESSAGE_CONTENT: content,
  TEXT_MESSAGE_END: ofMessage,
  TEXT_MESSAGE_CHUNK: event({ 'messageId?': string, ...speaker, 'delta?!': text }),
  TOOL_CALL_START: event({ toolCallId: id, toolCallName: string, 'parentMessageId??': string }),
  TOOL_CALL_ARGS: event({ toolCallId: id, delta: argumentText }),
  TOOL_CALL_END: event({ toolCallId: id }),
  TOOL_CALL_CHUNK: event({
    'toolCallId?!': string,
    'toolCallName?!': string,
    'parentMessageId??': string,
    'delta?!': jsonText,
  }),
  TOOL_CALL_RESULT: event({
    messageId: freshId,
    toolCallId: string,
    content: resultContent,
    'role??': literal('tool'),
  }),
  REASONING_START: ofMessage,
  REASONING_END: ofMessage,
  REASONING_MESSAGE_START: event({ messageId: id, role: literal('reasoning') }),
  REASONING_MESSAGE_CONTENT: content,
  REASONING_MESSAGE_END: ofMessage,
  REASONING_MESSAGE_CHUNK: event({ 'messageId?': string, 'delta?!': text }),
  REASONING_ENCRYPTED_VALUE: event({
    subtype: oneOf('message', 'tool-call'),
    entityId: string,
    encryptedValue: string,
  }),
  STATE_SNAPSHOT: event({ snapshot: json }),
  STATE_DELTA: event({ delta: patch }),
  MESSAGES_SNAPSHOT: runEvent({ messages }),
  ACTIVITY_SNAPSHOT: event({ ...activity, content: activityContent, 'replace?': boolean }),
  ACTIVITY_DELTA: event({ ...activity, patch }),
  SUBAGENT_STARTED: runEvent({
    subagentRunId: string,
    name: label,
    'description?': string,
    'parentSubagentRunId?': string,
    'parentToolCallId?': string,
    'parentMessageId?': string,
  }),
  SUBAGENT_FINISHED: runEvent({
    subagentRunId: string,
    'result??': json,
    'outcome?!': union('type', {
      success: object({ type }),
      suspended: object({ type, 'interruptIds?': list(string) }),
    }),
  }),
  SUBAGENT_ERROR: runEvent({ subagentRunId: string, message: errorMessage, 'code?': string }),
  RAW: event({ event: json, 'source?': string }),
  CUSTOM: event({
    name: string,
    // Serialisers that omit nulls drop this one too.
    value: (value, walk) => (value === undefined ? misread(value, walk, '', null) : json(value, walk)),
  }),
}
