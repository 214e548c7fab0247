import { isEqual } from '../json/value.js'
import { quote, type Slips } from '../protocol/diagnostics.js'
import { isFiller } from '../protocol/sendable.js'
import {
  ownedBy,
  type ActivityMessage,
  type EventOf,
  type Message,
  type Metadata,
  type ToolMessage,
  type UserMessage,
} from '../protocol/types.js'
import type { Conversation } from './conversation.js'
import { idForOwner, renameReply, type Aliases } from './message-ids.js'
import { reconcile } from './reconcile.js'

type StartEvent = EventOf<'TEXT_MESSAGE_START' | 'REASONING_MESSAGE_START'>

/** The messages that are streaming, by the id that events use. */
type OpenMessages = Map<string, { id: string; start: StartEvent }>

export function mergeMetadata(target: { metadata?: Metadata }, metadata: Metadata | undefined): void {
  if (metadata) target.metadata = { ...target.metadata, ...metadata }
}

/** Applies one run's events about messages. */
export class MessageFold {
  readonly text: OpenMessages = new Map()
  readonly reasoning: OpenMessages = new Map()
  private readonly aliases: Aliases = new Map()

  constructor(
    private readonly conversation: Conversation,
    private readonly slips: Slips,
    private readonly run: { id: string },
  ) {}

  /** The id under which a message of `role` is held. Some backends give their reasoning and their text one id. */
  idFor(id: string, role: Message['role']): string {
    const held = this.conversation.messages.get(id)
    return !held || held.role === role ? id : this.idFor(`${id}:${role}`, role)
  }

  /** The id that this run writes a reply under. Some backends give every reply the same one. */
  replyId(id: string, role: Message['role']): string {
    const { conversation, slips, aliases } = this
    if (slips.strict || role === 'user') return id
    const own = this.idFor(id, role)
    if (!aliases.has(own)) {
      const prompt = conversation.promptAfter(own)
      aliases.set(own, prompt && renameReply(own, prompt.id, slips))
    }
    return aliases.get(own) ?? id
  }

  /** The id that `owner` writes under. Subagents may number their messages as their parent does. */
  ownedId(id: string, role: Message['role'], owner: string | undefined): string {
    const held = this.conversation.messages.get(this.idFor(id, role))
    if (this.slips.strict || !held?.content || held.subagentRunId === owner) return id
    const own = idForOwner(held.id, owner)
    if (!this.conversation.messages.get(own))
      this.slips.warn('reused-id', `${quote(id)} is another agent's message; kept as ${quote(own)}`)
    return own
  }

  /** The message that this run means by `id`: its reasoning, if that shares the id with its text. */
  named(id: string): Message | undefined {
    const get = (key: string) => this.conversation.messages.get(this.aliases.get(key) ?? key)
    return get(`${id}:reasoning`) ?? get(id)
  }

  /** Adds `message` unless it is held, and gives the id that it is held under. */
  ensure(message: Message): string {
    const id = this.idFor(message.id, message.role)
    if (this.conversation.messages.get(id)) return id
    if (id !== message.id)
      this.slips.warn('reused-id', `${quote(message.id)} has another role; kept as ${quote(id)}`)
    this.conversation.messages.insert({ ...message, id }, { runId: this.run.id })
    return id
  }

  start(open: OpenMessages, event: StartEvent): void {
    const { messages } = this.conversation
    const { messageId, role = 'assistant', name } = event as EventOf<'TEXT_MESSAGE_START'>
    const id = this.ensure({
      id: this.ownedId(this.replyId(messageId, role), role, event.subagentRunId),
      role,
      content: '',
      ...(name && { name }),
      ...ownedBy(event.subagentRunId),
    })
    open.set(messageId, { id, start: event })
    messages.setStreaming(id, true)
    if (messages.noteOf(id)?.ending) messages.annotate(id, { ending: undefined })
    if (event.metadata) mergeMetadata(messages.edit(id), event.metadata)
  }

  append(open: OpenMessages, event: { messageId: string; delta?: string; metadata?: Metadata }): void {
    if (!event.delta && !event.metadata) return
    const { messages } = this.conversation
    let item = open.get(event.messageId)!
    if (!messages.get(item.id)) {
      // In strict mode a snapshot deletes even an open message.
      this.start(open, item.start)
      item = open.get(event.messageId)!
    }
    const message = messages.edit<UserMessage>(item.id)
    const { delta } = event
    const content = (message.content ?? '') as UserMessage['content']
    // A reopened user message may hold parts.
    if (delta)
      message.content =
        typeof content === 'string' ? content + delta : [...content, { type: 'text', text: delta }]
    mergeMetadata(message, event.metadata)
  }

  end(open: OpenMessages, event: { messageId: string; metadata?: Metadata }): void {
    this.append(open, event)
    this.conversation.messages.setStreaming(open.get(event.messageId)!.id, false)
    open.delete(event.messageId)
  }

  openIds(): string[] {
    return [...this.text.values(), ...this.reasoning.values()].map(({ id }) => id)
  }

  result(event: EventOf<'TOOL_CALL_RESULT'>, toolCallId: string): void {
    const { messages, calls } = this.conversation
    const { content, metadata } = event
    const call = calls.get(toolCallId)
    if (!call)
      this.slips.warn('unknown-target', `the call ${quote(toolCallId)} is unknown; its result is kept`)

    let id = event.messageId
    const answers = (message: Message) => message.role === 'tool' && message.toolCallId === toolCallId
    while (messages.get(id) && !answers(messages.get(id)!)) id += `:${toolCallId}`
    // A replay may give the same result a new id.
    if (call?.resultId && isEqual(messages.get(call.resultId)!.content, content)) id = call.resultId
    if (!messages.get(id)) {
      const result: ToolMessage = { id, role: 'tool', toolCallId, content, ...ownedBy(event.subagentRunId) }
      mergeMetadata(result, metadata)
      return this.conversation.addResult(result, { runId: this.run.id })
    }
    const held = messages.edit<ToolMessage>(id)
    held.content = content
    mergeMetadata(held, metadata)
    calls.link(held)
  }

  activitySnapshot(event: EventOf<'ACTIVITY_SNAPSHOT'>): void {
    const { messages } = this.conversation
    const { messageId, activityType, content, subagentRunId } = event
    const id = this.ensure({
      id: messageId,
      role: 'activity',
      activityType,
      content,
      ...ownedBy(subagentRunId),
    })
    if (event.metadata) mergeMetadata(messages.edit(id), event.metadata)
    if (event.replace === false) return
    messages.changeActivity(id, { content })
    const message = messages.edit<ActivityMessage>(id)
    delete message.subagentRunId
    Object.assign(message, { activityType }, ownedBy(subagentRunId))
  }

  activityDelta(event: EventOf<'ACTIVITY_DELTA'>): void {
    const { messages } = this.conversation
    const id = this.idFor(event.messageId, 'activity')
    if (!messages.get(id))
      return this.slips.warn('unknown-target', `there is no activity ${quote(id)}; skipped`)
    const problem = messages.changeActivity(id, event.patch)
    if (problem) return this.slips.warn('patch-failed', `${problem}; the activity is unchanged`)
    const message = messages.edit<ActivityMessage>(id)
    message.activityType = event.activityType
    mergeMetadata(message, event.metadata)
  }

  /** Adds the messages of an echoed input that are not held. */
  echo(input: readonly Message[]): void {
    const { messages } = this.conversation
    const unseen = new Map(
      input.filter((item) => !messages.get(item.id) && !isFiller(item)).map((item) => [item.id, item]),
    )
    if (unseen.size > 0) this.conversation.replace([...messages.seal(), ...unseen.values()])
  }

  /** `withOpenCalls` are the messages that hold a call whose arguments are streaming. */
  snapshot(event: EventOf<'MESSAGES_SNAPSHOT'>, withOpenCalls: string[]): void {
    const { conversation } = this
    const { messages } = conversation
    const held = messages.seal()
    const { messages: next, renamed } = reconcile(
      held,
      event,
      new Set([...this.openIds(), ...withOpenCalls]),
      this.aliases,
      this.slips,
    )
    if (next.length === held.length && next.every((message, position) => message === held[position])) return
    const added = next.filter(({ id }) => !messages.get(id))
    conversation.replace(next, renamed, 'pending')
    const turnStart = conversation.turnStart()
    for (const { id } of added) {
      if (!messages.noteOf(id) && messages.positionOf(id)! >= turnStart)
        messages.annotate(id, { runId: this.run.id })
    }
    for (const item of [...this.text.values(), ...this.reasoning.values()]) {
      messages.setStreaming(item.id, false)
      item.id = this.idFor(renamed.get(item.id) ?? item.id, item.start.role ?? 'assistant')
      messages.setStreaming(item.id, true)
    }
  }
}
