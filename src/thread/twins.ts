import { createId } from '../protocol/id.js'
import { parseArguments } from '../protocol/tool.js'
import { callsOf, type Message, type MessageToolCall } from '../protocol/types.js'

// Some models number their calls from zero in every reply. A call whose id is taken by a different one is a twin.

/** A twin's own id. It holds the backend's, which a later run may use, if that fits OpenAI's 40 characters. */
export const twinId = (id: string): string => `${id.length > 30 ? 'call' : id}_re${createId().slice(0, 7)}`

/** The id by which the backend knows a call. */
export const backendId = (id: string): string => id.replace(/_re[\da-f]{7}$/, '')

const describe = ({ id, function: { name, arguments: text } }: MessageToolCall) =>
  JSON.stringify([backendId(id), name, parseArguments(text) ?? text])

/** A snapshot's messages, with each twin and its result under the id that it is `held` by, or else a new one. */
export function separateTwins(listed: readonly Message[], held: readonly Message[]): readonly Message[] {
  const all = listed.flatMap(callsOf)
  const ids = new Set(all.map(({ id }) => id))
  if (ids.size === all.length) return listed

  const unlisted = held.flatMap(callsOf).filter(({ id }) => id !== backendId(id) && !ids.has(id))
  const twins = new Map(unlisted.map((call) => [describe(call), call.id]))
  /** For each of the backend's ids, the last call that had it. */
  const latest = new Map<string, { id: string; description: string }>()

  function separate(call: MessageToolCall): MessageToolCall {
    const description = describe(call)
    const before = latest.get(call.id)
    let id = before?.id ?? call.id
    if (before && before.description !== description) id = twins.get(description) ?? twinId(call.id)
    if (before) twins.delete(description)
    latest.set(call.id, { id, description })
    return { ...call, id }
  }

  return listed.map((message) => {
    if (message.role === 'tool')
      return { ...message, toolCallId: latest.get(message.toolCallId)?.id ?? message.toolCallId }
    return callsOf(message).length > 0 ? { ...message, toolCalls: callsOf(message).map(separate) } : message
  })
}
