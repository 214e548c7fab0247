import { formatPointer } from '../json/pointer.js'
import { parseJson } from '../json/value.js'
import { callsOf, type AgentEvent, type Message } from '../protocol/types.js'
import type { RunInput, Transformer } from './types.js'

/** Knows which tool each call is for: those of earlier runs, and those that it is shown. */
function watchCalls(input: RunInput) {
  const names = new Map<string, string>()
  function learn(messages: readonly Message[]) {
    for (const call of messages.flatMap(callsOf)) names.set(call.id, call.function.name)
  }
  learn(input.messages)
  return {
    toolOf: (toolCallId: string) => names.get(toolCallId),
    see(event: AgentEvent) {
      if (event.type === 'TOOL_CALL_START') names.set(event.toolCallId, event.toolCallName)
      if (event.type === 'MESSAGES_SNAPSHOT') learn(event.messages)
    },
  }
}

/** Keeps tools' calls and results from the client: all but those in `allow`, and all in `deny`. */
export function filterTools({
  allow,
  deny,
}: {
  allow?: readonly string[]
  deny?: readonly string[]
}): Transformer {
  return (input) => {
    const calls = watchCalls(input)

    function shows(toolCallId: string) {
      const name = calls.toolOf(toolCallId)
      return name === undefined ? !allow : (allow?.includes(name) ?? true) && !deny?.includes(name)
    }

    function filterMessage(message: Message): Message[] {
      if (message.role === 'tool') return shows(message.toolCallId) ? [message] : []
      if (message.role !== 'assistant' || !message.toolCalls?.length) return [message]
      const toolCalls = message.toolCalls.filter((call) => shows(call.id))
      if (toolCalls.length > 0) return [{ ...message, toolCalls }]
      return message.content ? [{ ...message, toolCalls: undefined }] : []
    }

    return (event) => {
      calls.see(event)
      switch (event.type) {
        case 'TOOL_CALL_START':
        case 'TOOL_CALL_ARGS':
        case 'TOOL_CALL_END':
        case 'TOOL_CALL_RESULT':
          return shows(event.toolCallId) ? event : []
        case 'REASONING_ENCRYPTED_VALUE':
          return event.subtype === 'message' || shows(event.entityId) ? event : []
        case 'MESSAGES_SNAPSHOT':
          return { ...event, messages: event.messages.flatMap(filterMessage) }
        default:
          return event
      }
    }
  }
}

/** Copies each result of `tool` into the state under `key`, parsed if it is JSON. */
export function resultToState({ tool, key }: { tool: string; key: string }): Transformer {
  return (input) => {
    const calls = watchCalls(input)
    return (event) => {
      calls.see(event)
      if (event.type !== 'TOOL_CALL_RESULT' || calls.toolOf(event.toolCallId) !== tool) return event
      const parsed = typeof event.content === 'string' ? parseJson(event.content) : undefined
      const value = parsed === undefined ? event.content : parsed
      return [event, { type: 'STATE_DELTA', delta: [{ op: 'add', path: formatPointer([key]), value }] }]
    }
  }
}
