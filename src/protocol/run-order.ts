import { quote, type Slips } from './diagnostics.js'
import { CALL, REASONING, SPAN, TEXT, type ItemEvent } from './items.js'
import { OpenItems } from './open-items.js'
import { ownedBy, ownerOf, type AgentEvent, type EventOf, type Sink } from './types.js'

type StepEvent = EventOf<'STEP_STARTED' | 'STEP_FINISHED'>

/** Verifies the events inside one run: what is open, and who owns it. */
export function verifyRun(next: Sink, slips: Slips) {
  const text = new OpenItems(TEXT, next, slips)
  const reasoning = new OpenItems(REASONING, next, slips)
  const spans = new OpenItems(SPAN, next, slips)
  const calls = new OpenItems(CALL, next, slips)
  /** The owners that have a step of each name open. */
  const steps = new Map<string, Set<string | undefined>>()
  /** `tagged` is a subagent that has sent events without being announced. */
  const subagents = new Map<string, 'tagged' | 'active' | 'ended'>()
  const messageOwners = new Map<string, string | undefined>()

  const ownerDiffers = (messageId: string | undefined, tag: string | undefined) =>
    tag !== undefined && messageOwners.has(messageId!) && messageOwners.get(messageId!) !== tag

  function startStep(event: StepEvent) {
    const owners = steps.get(event.stepName) ?? new Set()
    if (owners.has(event.subagentRunId)) {
      return slips.repair('duplicate-start', `step ${quote(event.stepName)} is already open`, 'skipped')
    }
    steps.set(event.stepName, owners.add(event.subagentRunId))
    next(event)
  }

  function finishStep(event: StepEvent) {
    const { subagentRunId, ...untagged } = event
    const owners = steps.get(event.stepName)
    if (owners?.delete(subagentRunId)) return next(event)
    const step = `step ${quote(event.stepName)}`
    if (owners?.size !== 1) return slips.repair('not-open', `${step} is not open`, 'skipped')
    slips.repair('wrong-owner', `${step} changes its owner`, 'the first stays')
    finishStep({ ...untagged, ...ownedBy([...owners][0]) })
  }

  function startSubagent(event: EventOf<'SUBAGENT_STARTED'>) {
    const { subagentRunId: id, parentSubagentRunId: parent } = event
    const state = subagents.get(id)
    if (state === 'tagged') slips.repair('unannounced-subagent', `${quote(id)} is announced late`, 'accepted')
    else if (state)
      return slips.repair('duplicate-start', `subagent ${quote(id)} has already started`, 'skipped')
    if (parent !== undefined && (subagents.get(parent) ?? 'tagged') === 'tagged') {
      slips.repair('unannounced-subagent', `the parent ${quote(parent)} has not started`, 'accepted')
    }
    subagents.set(id, 'active')
    next(event)
  }

  function endSubagent(event: EventOf<'SUBAGENT_FINISHED' | 'SUBAGENT_ERROR'>) {
    const id = event.subagentRunId
    if (subagents.get(id) !== 'active')
      return slips.repair('not-open', `subagent ${quote(id)} is not active`, 'skipped')
    subagents.set(id, 'ended')
    next(event)
  }

  function accept(event: AgentEvent): void {
    const item = event as ItemEvent
    const tag = ownerOf(event)
    if (tag !== undefined && !subagents.has(tag) && !event.type.startsWith('SUBAGENT'))
      subagents.set(tag, 'tagged')

    switch (event.type) {
      case 'TEXT_MESSAGE_CONTENT':
        return text.content(item, event.messageId)
      case 'TOOL_CALL_ARGS':
        return calls.content(item, event.toolCallId)
      case 'REASONING_MESSAGE_CONTENT':
        return reasoning.content(item, event.messageId)
      case 'TEXT_MESSAGE_START':
        if (!messageOwners.has(event.messageId)) messageOwners.set(event.messageId, tag)
        return text.start(item)
      case 'TEXT_MESSAGE_END':
        return text.end(item)
      case 'TOOL_CALL_START':
        if (ownerDiffers(event.parentMessageId, tag)) {
          slips.repair(
            'wrong-owner',
            `tool call ${quote(event.toolCallId)} has another owner's parent`,
            'accepted',
          )
        }
        return calls.start(item, messageOwners.get(event.parentMessageId!))
      case 'TOOL_CALL_END':
        return calls.end(item)
      case 'REASONING_MESSAGE_START':
        return reasoning.start(item)
      case 'REASONING_MESSAGE_END':
        return reasoning.end(item)
      case 'REASONING_START':
        return spans.start(item)
      case 'REASONING_END':
        return spans.end(item)
      case 'STEP_STARTED':
        return startStep(event)
      case 'STEP_FINISHED':
        return finishStep(event)
      case 'SUBAGENT_STARTED':
        return startSubagent(event)
      case 'SUBAGENT_FINISHED':
      case 'SUBAGENT_ERROR':
        return endSubagent(event)
      case 'ACTIVITY_SNAPSHOT':
        if (event.replace !== false || !messageOwners.has(event.messageId))
          messageOwners.set(event.messageId, tag)
        break
      case 'ACTIVITY_DELTA':
        if (ownerDiffers(event.messageId, tag)) {
          slips.repair(
            'wrong-owner',
            `activity ${quote(event.messageId)} changes its owner`,
            'the first stays',
          )
        }
        break
      case 'MESSAGES_SNAPSHOT':
        for (const message of event.messages) messageOwners.set(message.id, message.subagentRunId)
    }
    next(event)
  }

  /** Deals with whatever is open when `RUN_FINISHED` comes. */
  function finish() {
    for (const items of [text, reasoning, spans, calls]) items.finish()
    for (const [stepName, owners] of steps) {
      for (const owner of owners) {
        slips.repair('open-at-finish', `step ${quote(stepName)} is open`, 'closed')
        finishStep({ type: 'STEP_FINISHED', stepName, ...ownedBy(owner) })
      }
    }
    for (const [id, state] of subagents) {
      if (state !== 'active') continue
      slips.repair('open-at-finish', `subagent ${quote(id)} is active`, 'left incomplete')
      subagents.set(id, 'ended')
    }
  }

  return { accept, finish, markCallsDamaged: () => calls.markDamaged() }
}
