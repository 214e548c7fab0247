import { quote, type Slips } from '../protocol/diagnostics.js'
import { isFiller } from '../protocol/sendable.js'
import { isPrompt, type Message } from '../protocol/types.js'

// Keeps messages apart when a backend gives several of them one id.

/** Each reply that a run has named, with its new id if it needed one. */
export type Aliases = Map<string, string | undefined>

/** What makes two messages the same one, ids aside. */
export function likeness(message: Message): string {
  const { role, content = '' } = message
  const call = role === 'tool' ? message.toolCallId : role === 'assistant' && message.toolCalls?.[0]?.id
  return `${role} ${call || (typeof content === 'string' ? content : JSON.stringify(content))}`
}

/** The id of a reply to `promptId`, from a backend that gave an earlier turn's reply the same `id`. */
export function renameReply(id: string, promptId: string, slips: Slips): string {
  slips.repair('reused-id', `${quote(id)} is a message of an earlier turn`, 'read as a new one')
  return `${id}:${promptId}`
}

/** The id of a reply by `owner`, where another agent has written one with the same `id`. */
export const idForOwner = (id: string, owner: string | undefined): string => `${id}:${owner ?? 'agent'}`

/** A message that is listed again. If it lacks the calls that it had, it is the next step of one reply. */
function listedAgain(first: Message, next: Message): Message {
  if (first.role !== 'assistant' || next.role !== 'assistant') return next
  const later = next.toolCalls ?? []
  const earlier = first.toolCalls?.filter(({ id }) => !later.some((call) => call.id === id)) ?? []
  if (earlier.length === 0) return next
  const content = first.content === next.content ? next.content : (first.content ?? '') + (next.content ?? '')
  return { ...next, content, toolCalls: [...earlier, ...later] }
}

/** Each of a snapshot's messages once. Different messages with one id get the ids that they were given as they streamed. */
export function byId(messages: readonly Message[], slips: Slips): Map<string, Message> {
  const listed = new Map<string, Message>()
  const prompts = new Map<string, string>()
  let prompt = ''

  function ownId(message: Message, id: string): string {
    const { role } = message
    const first = listed.get(id)
    if (!first || slips.strict) return id
    if (role === 'tool')
      return likeness(first) === likeness(message) ? id : ownId(message, `${id}:${message.toolCallId}`)
    if (first.role !== role) return ownId(message, `${id}:${role}`)
    const isLaterReply = role !== 'user' && role !== 'activity' && prompts.get(id) !== prompt
    if (isLaterReply) return ownId(message, renameReply(id, prompt, slips))
    const { subagentRunId: owner } = message
    return first.subagentRunId === owner ? id : ownId(message, idForOwner(id, owner))
  }

  for (const message of messages) {
    const id = ownId(message, message.id)
    if (isPrompt(message)) prompt = id
    const first = listed.get(id)
    const own = id === message.id ? message : { ...message, id }
    if (first) slips.warn('reused-id', `message ${quote(id)} is listed twice; kept once`)
    else prompts.set(id, prompt)
    if (!isFiller(message)) listed.set(id, first && !slips.strict ? listedAgain(first, own) : own)
  }
  return listed
}

/** A backend that keeps messages by id writes each reply over the earlier one of that id. All of them stay. */
export function undoOverwrites(
  listed: Map<string, Message>,
  aliases: Aliases,
  held: readonly Message[],
): void {
  let suffix = ''
  for (const reply of held) {
    if (isPrompt(reply)) suffix = listed.has(reply.id) ? `:${reply.id}` : ''
    if (!suffix || listed.has(reply.id) || !reply.id.endsWith(suffix)) continue
    const id = reply.id.slice(0, -suffix.length)
    const restated = listed.get(id)
    if (!restated) continue
    const isRestated = aliases.get(id) === reply.id && likeness(restated) === likeness(reply)
    listed.set(reply.id, isRestated ? { ...restated, id: reply.id } : reply)
    if (isRestated) listed.set(id, held.find((earlier) => earlier.id === id) ?? restated)
  }
}
