import { isEqual, member } from '../json/value.js'
import { quote, type Slips } from '../protocol/diagnostics.js'
import { parseArguments } from '../protocol/tool.js'
import { ownedBy, type EventOf } from '../protocol/types.js'
import type { Call } from './calls.js'
import type { Conversation } from './conversation.js'
import { mergeMetadata, type MessageFold } from './fold-messages.js'
import { backendId, twinId } from './twins.js'
import type { ToolCallStatus } from './types.js'

type StartEvent = EventOf<'TOOL_CALL_START'>

/** Whether a call may have run, or was refused. Streaming it again must not make it runnable. */
const isSpent = ({ phase }: Call) => phase === 'unknown' || phase === 'declined'

const keyOf = (id: string, owner = '') => `${owner}\n${id}`

/** Applies one run's events about tool calls. */
export class CallFold {
  /** The calls that this run streamed. */
  readonly started = new Set<string>()
  private readonly open = new Map<string, StartEvent>()
  /** The arguments of each call that is being restated. They are compared with the held ones, not appended. */
  private readonly replays = new Map<string, string>()
  private readonly aliases = new Map<string, string>()
  /** As `aliases`, by `keyOf`, since subagents may use the same ids as each other. */
  private readonly ownAliases = new Map<string, string>()
  /** Who first streamed each call of this run. */
  private readonly owners = new Map<string, string | undefined>()
  private predictions: unknown[] = []

  constructor(
    private readonly conversation: Conversation,
    private readonly slips: Slips,
    private readonly messages: MessageFold,
  ) {
    // The calls that this run may go on with, after an approval or a refusal.
    for (const { id, messageId } of conversation.calls.unanswered('pending', 'declined'))
      this.alias(backendId(id), conversation.messages.get(messageId)?.subagentRunId, id)
  }

  /** The id under which a call of this run is held: the latest with that id, or the latest of `from`'s owner. */
  idFor(id: string, from?: { subagentRunId?: string }): string {
    return (from && this.ownAliases.get(keyOf(id, from.subagentRunId))) ?? this.aliases.get(id) ?? id
  }

  /** Takes the value of a `PredictState` custom event. */
  predict(value: unknown): void {
    this.predictions = [value].flat()
  }

  start(event: StartEvent): void {
    const { calls } = this.conversation
    const { toolCallId } = event
    this.open.set(toolCallId, event)
    this.alias(toolCallId, event.subagentRunId, this.idFor(toolCallId, event))
    let call = calls.get(this.idFor(toolCallId))
    if (call && !this.slips.strict) {
      const isCut = call.phase === 'incomplete'
      if (call.source.function.name !== event.toolCallName || (isCut && this.isOfEarlierTurn(call))) {
        call = this.addAnother(event)
      } else if (
        !this.started.has(call.id) ||
        call.resultId !== undefined ||
        this.isOfAnotherAgent(call, event)
      ) {
        if (!this.started.has(call.id)) {
          this.slips.repair('replayed-call', `the call ${quote(call.id)} is already held`, 'read as a replay')
        }
        if (isCut) calls.setArguments(call, '')
        else if (!this.replays.has(toolCallId)) this.replays.set(toolCallId, '')
      }
    }
    call ??= this.add(event)
    this.started.add(call.id)
    if (!this.replays.has(toolCallId)) this.update(call, 'streaming', event)
  }

  append(event: EventOf<'TOOL_CALL_ARGS'>): void {
    const { toolCallId, delta, metadata } = event
    const replay = this.replays.get(toolCallId)
    if (replay !== undefined) return void this.replays.set(toolCallId, replay + delta)
    const call = this.held(this.open.get(toolCallId)!)
    this.conversation.calls.append(call, delta)
    if (metadata) mergeMetadata(this.conversation.calls.edit(call), metadata)
  }

  end(event: EventOf<'TOOL_CALL_END'>): void {
    const start = this.open.get(event.toolCallId)!
    this.open.delete(event.toolCallId)
    const call = this.replays.has(event.toolCallId) ? this.settleReplay(start) : this.held(start)
    if (call) this.update(call, 'pending', event)
  }

  snapshot(event: EventOf<'MESSAGES_SNAPSHOT'>): void {
    const { calls } = this.conversation
    const streaming = [...this.open.values()].map((start) => {
      const { id, messageId, source } = this.held(start)
      return { start, id, messageId, text: source.function.arguments }
    })
    this.messages.snapshot(
      event,
      streaming.map(({ messageId }) => messageId),
    )
    // A snapshot that is behind the stream must not cut the arguments that are still arriving.
    for (const { start, id, text } of streaming) {
      const listed = calls.get(id)?.source.function.arguments
      if (listed?.startsWith(text)) continue
      if (!this.slips.strict) {
        this.slips.repair('snapshot-conflict', `it lacks arguments of the open call ${quote(id)}`, 'kept')
        calls.setArguments(calls.get(id) ?? this.add(start), text)
      } else if (listed !== undefined) calls.setPhase(calls.get(id)!, 'unknown')
    }
  }

  private update(call: Call, phase: ToolCallStatus, { metadata }: Pick<StartEvent, 'metadata'>) {
    const { calls } = this.conversation
    if (!isSpent(call)) calls.setPhase(call, phase)
    if (metadata) mergeMetadata(calls.edit(call), metadata)
  }

  private alias(id: string, owner: string | undefined, heldId: string) {
    this.aliases.set(id, heldId)
    this.ownAliases.set(keyOf(id, owner), heldId)
  }

  private isOfAnotherAgent({ id }: Call, { subagentRunId }: StartEvent): boolean {
    return this.owners.has(id) && this.owners.get(id) !== subagentRunId
  }

  private isOfEarlierTurn({ messageId }: Call): boolean {
    return this.conversation.promptAfter(messageId) !== undefined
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
    const { parentMessageId, toolCallName, subagentRunId } = event
    const id = this.idFor(event.toolCallId)
    this.owners.set(id, subagentRunId)
    let named = parentMessageId && this.messages.replyId(parentMessageId, 'assistant')
    // A call with no owner of its own has its message's.
    if (named && subagentRunId) named = this.messages.ownedId(named, 'assistant', subagentRunId)
    const parent = named && this.messages.idFor(named, 'assistant')
    const usable = parent && (parent === named || messages.get(parent))
    const messageId = this.messages.ensure({
      id: usable ? parent : id,
      role: 'assistant',
      ...ownedBy(subagentRunId),
    })
    for (const prediction of this.predictions) {
      const [tool, key, argument] = ['tool', 'state_key', 'tool_argument'].map((name) =>
        member(prediction, name),
      )
      if (tool !== toolCallName || typeof key !== 'string') continue
      state.preview(key, id, typeof argument === 'string' && argument ? argument : undefined)
    }
    return calls.add(id, toolCallName, messageId)
  }

  /** Adds a call whose id is taken by a different one. */
  private addAnother(start: StartEvent): Call {
    const id = twinId(start.toolCallId)
    this.slips.warn('reused-id', `${quote(start.toolCallId)} is already another call; kept as ${quote(id)}`)
    this.alias(start.toolCallId, start.subagentRunId, id)
    this.replays.delete(start.toolCallId)
    this.started.add(id)
    return this.add(start)
  }

  /** The call that a restatement turns out to be, or `undefined` while its arguments are not whole. */
  private settleReplay(start: StartEvent): Call | undefined {
    const { calls } = this.conversation
    const text = this.replays.get(start.toolCallId)!
    const args = parseArguments(text)
    let call = this.held(start)
    const isSame = args && isEqual(parseArguments(call.source.function.arguments), args)
    if (!isSame && !(args && text)) return undefined
    if (text) this.replays.delete(start.toolCallId)
    if (isSame) return call
    // Otherwise it is an approval that came with edited arguments.
    if (
      call.resultId !== undefined ||
      isSpent(call) ||
      this.isOfEarlierTurn(call) ||
      this.isOfAnotherAgent(call, start)
    )
      call = this.addAnother(start)
    calls.setArguments(call, text)
    return call
  }
}
