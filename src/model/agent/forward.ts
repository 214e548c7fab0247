import { createPartialJson } from '../../json/partial.js'
import { isObject } from '../../json/value.js'
import type { RunContext, Writer } from '../../server/types.js'
import type { Model, TurnEnd, TurnRequest } from '../types.js'
import type { PartialArguments } from './types.js'

export type ArgumentsListener = (partial: PartialArguments) => unknown

function watchArguments(listener: ArgumentsListener) {
  const reader = createPartialJson()
  let text = ''
  return (delta: string) => {
    text += delta
    reader.push(delta)
    return listener({
      delta,
      text,
      get args() {
        const value = reader.read()
        return isObject(value) ? value : {}
      },
    })
  }
}

/** Streams one reply to the client. It goes through the run's writers, which close themselves if the run ends early. */
export async function forwardReply(
  run: RunContext,
  model: Model,
  request: TurnRequest,
  listenerFor: (name: string, toolCallId: string) => ArgumentsListener | undefined,
): Promise<TurnEnd> {
  const messages = new Map<string, Writer>()
  const calls = new Map<string, { writer: Writer; watch?: (delta: string) => unknown }>()
  for await (const events of model.stream(request)) {
    let room: Promise<void> | undefined
    for (const event of events) {
      switch (event.type) {
        case 'TEXT_MESSAGE_CONTENT':
        case 'REASONING_MESSAGE_CONTENT':
          room = messages.get(event.messageId)!.write(event.delta)
          break
        case 'TOOL_CALL_ARGS': {
          const { writer, watch } = calls.get(event.toolCallId)!
          room = writer.write(event.delta)
          if (watch) await watch(event.delta)
          break
        }
        case 'TEXT_MESSAGE_START':
          messages.set(event.messageId, run.openText({ messageId: event.messageId }))
          break
        case 'REASONING_MESSAGE_START':
          messages.set(event.messageId, run.openReasoning({ messageId: event.messageId }))
          break
        case 'TOOL_CALL_START': {
          const { toolCallId, toolCallName, parentMessageId } = event
          const listener = listenerFor(toolCallName, toolCallId)
          const writer = run.openToolCall(toolCallName, { toolCallId, parentMessageId })
          calls.set(toolCallId, { writer, watch: listener && watchArguments(listener) })
          break
        }
        case 'TEXT_MESSAGE_END':
        case 'REASONING_MESSAGE_END':
          messages.get(event.messageId)!.end()
          break
        case 'TOOL_CALL_END':
          calls.get(event.toolCallId)!.writer.end()
          break
        case 'REASONING_ENCRYPTED_VALUE':
          room = run.setEncryptedValue(
            event.subtype as 'message' | 'tool-call',
            event.entityId,
            event.encryptedValue,
          )
          break
        case 'end':
          return event
      }
    }
    await room
  }
  throw new TypeError("The model's stream has no end.")
}
