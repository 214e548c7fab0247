import { parseArguments } from './tool.js'
import {
  callsOf,
  type AssistantMessage,
  type Message,
  type MessageToolCall,
  type ToolMessage,
} from './types.js'

const FILLER = ':no-result'

export const UNKNOWN_OUTCOME = 'The call was cut off, so its outcome is unknown: it may or may not have run.'

/** Whether `pairResults` made this message, and a backend has echoed it. */
export const isFiller = (message: Message): boolean =>
  message.role === 'tool' && message.id.startsWith(message.toolCallId + FILLER)

/** History is immutable, so each call's arguments are parsed once and not for every request. */
const sendableCalls = /* @__PURE__ */ new WeakMap<MessageToolCall, MessageToolCall>()

/** Providers refuse a call whose arguments are not a JSON object. */
function withObjectArguments(call: MessageToolCall): MessageToolCall {
  let sendable = sendableCalls.get(call)
  if (!sendable) {
    const text = call.function.arguments
    sendable =
      text.trim() && parseArguments(text)
        ? call
        : { ...call, function: { ...call.function, arguments: '{}' } }
    sendableCalls.set(call, sendable)
  }
  return sendable
}

/**
 * A history that a provider accepts: each call directly followed by exactly one result, no result without its call,
 * no empty assistant turn and no activity. `explain` says why a call has no result, which then goes as an error
 * result; if it gives `undefined`, the call goes with none.
 */
export function pairResults(
  messages: readonly Message[],
  explain: (call: MessageToolCall) => string | undefined = () => UNKNOWN_OUTCOME,
): Message[] {
  // Some backends use a call id again in a later turn, so a result belongs to the nearest call before it.
  const results = new Map<MessageToolCall | string, ToolMessage>()
  const nearest = new Map<string, MessageToolCall>()
  for (const message of messages) {
    if (message.role === 'tool') results.set(nearest.get(message.toolCallId) ?? message.toolCallId, message)
    for (const call of callsOf(message)) nearest.set(call.id, call)
  }

  const sendable: Message[] = []
  const filled = new Set<string>()
  function addTurn({ toolCalls, ...message }: AssistantMessage) {
    const calls = [...new Map(toolCalls!.map((call) => [call.id, call])).values()]
    if (calls.length > 0) sendable.push({ ...message, toolCalls: calls.map(withObjectArguments) })
    else if (message.content?.trim()) sendable.push(message)
    for (const call of calls) {
      const result = results.get(call) ?? results.get(call.id)
      const error = result ? undefined : explain(call)
      const id = call.id + FILLER + (filled.has(call.id) ? sendable.length : '')
      if (error) filled.add(call.id)
      if (result) sendable.push(result)
      else if (error) sendable.push({ id, role: 'tool', toolCallId: call.id, content: error, error })
    }
  }

  for (const message of messages) {
    if (message.role === 'assistant' && message.toolCalls) addTurn(message)
    else if (standsAlone(message)) sendable.push(message)
  }
  return sendable
}

function standsAlone(message: Message): boolean {
  if (message.role === 'assistant') return /\S/.test(message.content ?? '')
  if (message.role === 'reasoning') return Boolean(message.content || message.encryptedValue)
  return message.role !== 'tool' && message.role !== 'activity'
}
