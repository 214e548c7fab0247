import { quote, type Slips } from '../protocol/diagnostics.js'
import { AgentError } from '../protocol/error.js'
import type { AgentEvent, EventOf, ReasoningMessage } from '../protocol/types.js'
import type { Conversation } from './conversation.js'
import { CallFold } from './fold-calls.js'
import { MessageFold } from './fold-messages.js'
import { StateFold } from './fold-state.js'
import { fromCustomEvent } from './dialects.js'
import { RunRecord } from './run-record.js'
import type { OpenInterrupt } from './saved.js'
import type { Outcome, Run } from './types.js'

/** Applies the verified events of one run to a conversation. It does no I/O. */
export class RunFold {
  readonly record: RunRecord
  readonly calls: CallFold
  /** What the latest terminal event said. It is not final until the response ends, since an error may follow. */
  verdict: Outcome | undefined
  /** Without this, an error is the agent's refusal of the request. */
  started = false
  private readonly messages: MessageFold
  private readonly state: StateFold
  private readonly legacyInterrupts: OpenInterrupt[] = []

  constructor(
    private readonly conversation: Conversation,
    private readonly slips: Slips,
    runId: string,
  ) {
    this.record = new RunRecord(runId)
    this.messages = new MessageFold(conversation, slips, this.record)
    this.calls = new CallFold(conversation, slips, this.messages)
    this.state = new StateFold(conversation.state, slips)
  }

  apply(event: AgentEvent): void {
    const { messages, calls, state, record } = this
    switch (event.type) {
      case 'TEXT_MESSAGE_CONTENT':
        return messages.append(messages.text, event)
      case 'TOOL_CALL_ARGS':
        return calls.append(event)
      case 'REASONING_MESSAGE_CONTENT':
        return messages.append(messages.reasoning, event)
      case 'STATE_DELTA':
        return state.delta(event)
      case 'STATE_SNAPSHOT':
        return state.snapshot(event)
      case 'TEXT_MESSAGE_START':
        return messages.start(messages.text, event)
      case 'TEXT_MESSAGE_END':
        return messages.end(messages.text, event)
      case 'REASONING_MESSAGE_START':
        return messages.start(messages.reasoning, event)
      case 'REASONING_MESSAGE_END':
        return messages.end(messages.reasoning, event)
      case 'REASONING_ENCRYPTED_VALUE':
        return this.setEncryptedValue(event)
      case 'TOOL_CALL_START':
        return calls.start(event)
      case 'TOOL_CALL_END':
        return calls.end(event)
      case 'TOOL_CALL_RESULT':
        return messages.result(event, calls.idFor(event.toolCallId, event))
      case 'MESSAGES_SNAPSHOT':
        return calls.snapshot(event)
      case 'ACTIVITY_SNAPSHOT':
        return messages.activitySnapshot(event)
      case 'ACTIVITY_DELTA':
        return messages.activityDelta(event)
      case 'STEP_STARTED':
      case 'STEP_FINISHED':
      case 'SUBAGENT_STARTED':
      case 'SUBAGENT_FINISHED':
      case 'SUBAGENT_ERROR':
        return record.apply(event)
      case 'CUSTOM':
        if (event.name === 'PredictState') calls.predict(event.value)
        if (event.name === 'on_interrupt') this.legacyInterrupts.push(fromCustomEvent(event.value))
        return
      case 'RUN_STARTED':
        return this.begin(event)
      case 'RUN_FINISHED':
      case 'RUN_ERROR':
        return this.terminate(event)
    }
  }

  /** The run's outcome by its events, or `undefined` if it has no terminal one. */
  outcome(): Outcome | undefined {
    const { verdict, legacyInterrupts: legacy } = this
    if (verdict?.type !== 'success' || legacy.length === 0) return verdict
    // These backends end a pause as if it were a success. `command` holds one answer, so the rest are raised again.
    return { type: 'interrupt', interrupts: legacy[0]!.via ? legacy.slice(0, 1) : legacy }
  }

  /** Closes whatever is open, and marks the reply if it ended early. */
  end(outcome: Outcome): Run {
    const { messages, calls } = this.conversation
    const run = this.record.end(outcome)
    const open = this.messages.openIds()
    for (const id of open) messages.setStreaming(id, false)
    for (const call of calls.unanswered('streaming')) calls.setPhase(call, 'incomplete')

    const isLength = run.metadata?.finishReason === 'length'
    const ending =
      outcome.type === 'cancelled' ? 'stopped' : outcome.type === 'error' ? 'cut' : isLength && 'length'
    if (!ending) return run
    const last = messages.current
      .slice(this.conversation.turnStart())
      .findLast(({ id, role }) => role !== 'tool' && messages.noteOf(id)?.runId === run.id)
    for (const id of last ? [...open, last.id] : open) if (messages.get(id)) messages.annotate(id, { ending })
    return run
  }

  private begin({ runId, input }: EventOf<'RUN_STARTED'>) {
    const { messages } = this.conversation
    this.started = true
    const question = messages.current.at(-1)
    if (question && messages.noteOf(question.id)?.runId === this.record.id)
      messages.annotate(question.id, { runId })
    this.record.update({ id: runId })
    if (input) this.messages.echo(input.messages)
  }

  private terminate(event: EventOf<'RUN_FINISHED' | 'RUN_ERROR'>) {
    const { usage, metadata } = event
    this.record.update({ ...(usage && { usage }), ...(metadata && { metadata }) })
    if (event.type === 'RUN_ERROR') {
      this.verdict = {
        type: 'error',
        error: new AgentError('agent', event.message, { agentCode: event.code }),
      }
      return
    }
    this.state.settle()
    if (event.result !== undefined) this.record.update({ result: event.result })
    this.verdict = event.outcome ?? { type: 'success' }
  }

  private setEncryptedValue({ subtype, entityId, encryptedValue }: EventOf<'REASONING_ENCRYPTED_VALUE'>) {
    const { messages, calls } = this.conversation
    const call = subtype === 'tool-call' && calls.get(this.calls.idFor(entityId))
    const message = subtype === 'message' && this.messages.named(entityId)
    if (call) calls.edit(call).encryptedValue = encryptedValue
    else if (message && message.role !== 'activity')
      messages.edit<ReasoningMessage>(message.id).encryptedValue = encryptedValue
    else
      this.slips.warn(
        'unknown-target',
        `there is no ${subtype} ${quote(entityId)}; its encrypted value is lost`,
      )
  }
}
