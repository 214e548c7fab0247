import { addTo } from '../json/collections.js'
import { member, reuse } from '../json/value.js'
import { quote, type Slips } from '../protocol/diagnostics.js'
import { callsOf, type EventOf, type Message } from '../protocol/types.js'
import { byId, likeness, undoOverwrites, type Aliases } from './message-ids.js'
import { separateTwins } from './twins.js'

export interface Reconciled {
  messages: Message[]
  /** The new id of each held message that the snapshot restates under another. */
  renamed: Map<string, string>
}

/** Whether a held message stays although the snapshot lacks it, by the protocol's own rule. */
function exemption({ messages, metadata }: EventOf<'MESSAGES_SNAPSHOT'>): (message: Message) => boolean {
  const roles = new Set(messages.map(({ role }) => role))
  const types = member(metadata?.['@ag-ui/client'], 'authoritativeActivityTypes')
  return (message) => {
    if (message.role !== 'activity') return message.role === 'reasoning' && !roles.has('reasoning')
    return Array.isArray(types)
      ? !types.includes(message.activityType)
      : types !== null && !roles.has('activity')
  }
}

/** Applies a `MESSAGES_SNAPSHOT` to the `held` messages, of which `open` are still streaming. */
export function reconcile(
  held: readonly Message[],
  event: EventOf<'MESSAGES_SNAPSHOT'>,
  open: ReadonlySet<string>,
  aliases: Aliases,
  slips: Slips,
): Reconciled {
  const listed = byId(slips.strict ? event.messages : separateTwins(event.messages, held), slips)
  const slots = new Map(held.map(({ id }, slot) => [id, slot]))
  if (!slips.strict) undoOverwrites(listed, aliases, held)
  const isExempt = exemption(event)
  const missing = held.filter((message) => !listed.has(message.id) && !isExempt(message))
  const renamed = findRenamed(missing, listed, slots)
  const dropped = new Set(missing.map(({ id }) => id))
  const note = (problem: string, repair: string) => slips.repair('snapshot-conflict', problem, repair)

  const added = [...listed.values()].filter(({ id }) => !slots.has(id))
  const staying = () =>
    held
      .filter(({ id }) => !dropped.has(id))
      .map((message) => reuse(message, listed.get(message.id) ?? message))
  if (slips.strict) return { messages: [...staying(), ...added], renamed }

  // What is still streaming is newer than the snapshot, so nothing that the snapshot adds goes after it.
  let limit = Infinity
  const unanswered = unansweredCalls(listed.values())
  for (const message of missing) {
    const isOpen = open.has(message.id) && !renamed.has(message.id)
    // It may be one of the messages that could not be read.
    if (slips.lostMessages && !renamed.has(message.id)) dropped.delete(message.id)
    if (!isOpen && !(message.role === 'tool' && unanswered.has(message.toolCallId))) continue
    note(`it lacks ${isOpen ? 'the open message' : 'the tool result'} ${quote(message.id)}`, 'kept')
    dropped.delete(message.id)
    if (isOpen) limit = Math.min(limit, slots.get(message.id)!)
    if (message.role === 'assistant') for (const id of unansweredCalls([message])) unanswered.add(id)
  }

  for (const id of open) {
    const [streamed, restated] = [held[slots.get(id)!]?.content, listed.get(id)]
    const text = restated?.content ?? ''
    if (
      !restated ||
      typeof streamed !== 'string' ||
      typeof text !== 'string' ||
      text === streamed ||
      !streamed.startsWith(text)
    )
      continue
    note(`it lacks the end of the open message ${quote(id)}`, 'kept')
    listed.set(id, { ...restated, content: streamed } as Message)
  }

  const appended = [...staying(), ...added]
  const places = placeNew([...listed.keys()], slots, renamed, limit)
  const placeOf = ({ id }: Message) => slots.get(id) ?? places.get(id)!
  const messages = appended.toSorted((a, b) => placeOf(a) - placeOf(b) || 0)
  if (messages.some((message, position) => message !== appended[position])) {
    note('it adds messages that belong before others', 'put in order')
  }
  return { messages, renamed }
}

function unansweredCalls(messages: Iterable<Message>): Set<string> {
  const ids = new Set<string>()
  for (const message of messages) {
    for (const call of callsOf(message)) ids.add(call.id)
    if (message.role === 'tool') ids.delete(message.toolCallId)
  }
  return ids
}

function findRenamed(missing: Message[], listed: Map<string, Message>, held: Map<string, number>) {
  const renamed = new Map<string, string>()
  const lookalikes = new Map<string, string[]>()
  for (const message of missing.toReversed()) addTo(lookalikes, likeness(message), message.id)
  for (const message of missing.length > 0 ? listed.values() : []) {
    const id = held.has(message.id) ? undefined : lookalikes.get(likeness(message))?.pop()
    if (id !== undefined) renamed.set(id, message.id)
  }
  return renamed
}

/** A place for each new id: that of the message it restates, or else just before the next one that is held. */
function placeNew(listed: string[], slots: Map<string, number>, renamed: Map<string, string>, limit: number) {
  const former = new Map([...renamed].map(([before, after]) => [after, slots.get(before)!]))
  const floors: number[] = [-1]
  for (const id of listed) floors.push(Math.max(floors.at(-1)!, slots.get(id) ?? -1))

  const places = new Map<string, number>()
  let ceiling = limit - 0.5
  for (let index = listed.length - 1; index >= 0; index--) {
    const id = listed[index]!
    const slot = slots.get(id)
    const own = slot === undefined ? (former.get(id) ?? -1) : slot - 0.5
    if (slot !== undefined || own > floors[index]!) ceiling = Math.min(ceiling, own)
    places.set(id, ceiling)
  }
  return places
}
