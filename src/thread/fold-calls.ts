import { isEqual, member, parseJson } from '../json/value.js'
import { quote, type Slips } from '../protocol/diagnostics.js'
import { createId } from '../protocol/id.js'
import { ownedBy, type EventOf } from '../protocol/types.js'
import type { Call } from './calls.js'
import type { Conversation } from './conversation.js'
import { mergeMetadata, type MessageFold } from './fold-messages.js'

type StartEvent = EventOf<'TOOL_CALL_START'>

/** Applies one run's events about tool calls. */
export class CallFold {
  /** The calls that this run streamed. */
  readonly started = new Set<string>()
  /** `replay` collects the arguments of a call from an earlier run, which are not appended. */
  private readonly open = new Map<string, { start: StartEvent; replay?: string }>()
  private readonly aliases = new Map<string, string>()
  private predictions: unknown[] = []

  constructor(
    private readonly conversation: Conversation,
    private readonly slips: Slips,
    private readonly messages: MessageFold,
  ) {}

  /** The id under which a call of this run is held. */
  idFor(id: string): string {
    return this.aliases.get(id) ?? id
  }

  /** Takes the value of a `PredictState` custom event. */
  predict(value: unknown): void {
    this.predictions = [value].flat()
  }

  start(event: StartEvent): void {
    const { calls } = this.conversation
    const id = this.idFor(event.toolCallId)
    const held = calls.get(id)
    const restated = held && !this.started.has(id)
    this.started.add(id)
    this.open.set(event.toolCallId, { start: event })
    if (restated && !this.slips.strict) {
      this.slips.repair('replayed-call', `the call ${quote(id)} is already held`, 'read as a replay')
      if (held.phase !== 'incomplete')
        return void this.open.set(event.toolCallId, { start: event, replay: '' })
      calls.setArguments(held, '')
    }
    const call = held ?? this.add(event)
    // A call that may have run must never become runnable again.
    if (call.phase !== 'unknown') calls.setPhase(call, 'streaming')
    if (event.metadata) mergeMetadata(calls.edit(call), event.metadata)
  }

  append(event: EventOf<'TOOL_CALL_ARGS'>): void {
    const item = this.open.get(event.toolCallId)!
    if (item.replay !== undefined) return void (item.replay += event.delta)
    const call = this.held(item.start)
    this.conversation.calls.append(call, event.delta)
    if (event.metadata) mergeMetadata(this.conversation.calls.edit(call), event.metadata)
  }

  end(event: EventOf<'TOOL_CALL_END'>): void {
    const { calls } = this.conversation
    const { start, replay } = this.open.get(event.toolCallId)!
    this.open.delete(event.toolCallId)
    if (replay) this.settleReplay(start, replay)
    const call = this.held(start)
    if (call.phase !== 'unknown') calls.setPhase(call, 'pending')
    if (event.metadata) mergeMetadata(calls.edit(call), event.metadata)
  }

  snapshot(event: EventOf<'MESSAGES_SNAPSHOT'>): void {
    const { calls } = this.conversation
    const streaming = [...this.open.values()].map(({ start }) => {
      const { messageId, source } = this.held(start)
      return { start, messageId, text: source.function.arguments }
    })
    this.messages.snapshot(
      event,
      streaming.map(({ messageId }) => messageId),
    )
    if (this.slips.strict) return
    for (const { start, text } of streaming) {
      if (!calls.get(this.idFor(start.toolCallId))) calls.append(this.add(start), text)
    }
  }

  /** An open call, put back if a snapshot deleted it. */
  private held(start: StartEvent): Call {
    const held = this.conversation.calls.get(this.idFor(start.toolCallId))
    if (held) return held
    const call = this.add(start)
    // It has lost the start of its arguments, so it must not run.
    this.conversation.calls.setPhase(call, 'unknown')
    return call
  }

  private add(event: StartEvent): Call {
    const { messages, calls, state } = this.conversation
    const id = this.idFor(event.toolCallId)
    const parent = event.parentMessageId ? this.messages.idFor(event.parentMessageId, 'assistant') : undefined
    const usable = parent !== undefined && (parent === event.parentMessageId || messages.get(parent))
    const messageId = this.messages.ensure({
      id: usable ? parent : id,
      role: 'assistant',
      ...ownedBy(event.subagentRunId),
    })
    for (const prediction of this.predictions) {
      const [tool, key, argument] = ['tool', 'state_key', 'tool_argument'].map((name) =>
        member(prediction, name),
      )
      if (tool !== event.toolCallName || typeof key !== 'string') continue
      state.preview(key, id, typeof argument === 'string' && argument ? argument : undefined)
    }
    return calls.add(id, event.toolCallName, messageId)
  }

  /** Deals with a replay whose name or arguments differ from the call that is held. */
  private settleReplay(start: StartEvent, text: string) {
    const { conversation } = this
    const call = this.held(start)
    const { name, arguments: before } = call.source.function
    const sameName = name === start.toolCallName
    if (sameName && isEqual(parseJson(before) ?? before, parseJson(text) ?? text)) return
    if (conversation.messages.positionOf(call.messageId)! < conversation.turnStart()) {
      // Some models number their calls from zero in every turn.
      const id = `call_${createId().slice(0, 8)}`
      this.slips.warn(
        'reused-id',
        `${quote(call.id)} is another call of an earlier turn; kept as ${quote(id)}`,
      )
      this.aliases.set(start.toolCallId, id)
      this.started.delete(call.id)
      this.started.add(id)
      conversation.calls.append(this.add(start), text)
    } else if (sameName && call.resultId === undefined && call.phase !== 'unknown') {
      // An approval may come with edited arguments.
      conversation.calls.setArguments(call, text)
    }
  }
}
