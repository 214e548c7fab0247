import { readApproval } from '../protocol/tool.js'
import type { Call } from './calls.js'
import type { Conversation } from './conversation.js'
import { asksForResult } from './dialects.js'
import type { CallFold } from './fold-calls.js'
import type { OpenInterrupt } from './saved.js'
import type { Tools } from './tools.js'
import type { Outcome } from './types.js'

// Where each call stands when the turn passes between the agent, the app and the person.

const isRefusal = ({ answer, via }: OpenInterrupt) =>
  answer?.status !== 'resolved' || (via !== 'result' && readApproval(answer.payload) === false)

/** As a request goes out: what waited for the person is over, and an approved call is the agent's to run. */
export function handToAgent({ calls, interrupts }: Conversation): void {
  for (const call of calls.unanswered('waiting')) calls.setPhase(call, 'cancelled')
  for (const interrupt of interrupts.all) {
    const call = calls.get(interrupt.toolCallId!)
    if (call) calls.setPhase(call, isRefusal(interrupt) ? 'declined' : 'pending')
  }
}

/** As a response ends: gives the calls that frontend tools should now take, and settles the rest. */
export function handToApp(
  { calls, interrupts }: Conversation,
  tools: Tools,
  fold: CallFold,
  outcome: Outcome,
): Call[] {
  const listed = outcome.type === 'success' && outcome.pendingToolCallIds?.map((id) => fold.idFor(id))
  const handed = new Set(
    outcome.type !== 'success' ? [] : listed && listed.length > 0 ? listed : fold.started,
  )

  for (const interrupt of interrupts.unanswered) {
    const call = calls.get(interrupt.toolCallId!)
    if (!call || !asksForResult(interrupt) || call.phase !== 'pending' || !tools.find(call)) continue
    interrupts.add([{ ...interrupt, via: 'result' }])
    handed.add(call.id)
  }

  const taken: Call[] = []
  for (const call of calls.unanswered('pending', 'running')) {
    const isOurs = call.phase === 'pending' && tools.find(call)
    if (isOurs && handed.has(call.id)) taken.push(call)
    else if (call.phase === 'pending' && handed.has(call.id)) calls.setPhase(call, 'unhandled')
    else calls.setPhase(call, isOurs && fold.started.has(call.id) ? 'cancelled' : 'unknown')
  }
  return taken
}

/** Marks the calls that the person can answer: those that an interrupt is about, and the last turn's human tools. */
export function handToPerson(conversation: Conversation, tools: Tools): void {
  const { calls, interrupts, messages } = conversation
  const asked = new Set(interrupts.unanswered.map(({ toolCallId }) => toolCallId))
  const turnStart = conversation.turnStart()
  for (const call of calls.unanswered('unknown', 'unhandled', 'cancelled', 'declined')) {
    const isOpen =
      (call.phase === 'unknown' || call.phase === 'unhandled') &&
      messages.positionOf(call.messageId)! >= turnStart
    const tool = isOpen && tools.find(call)
    if (asked.has(call.id) || (tool && !tool.execute)) calls.setPhase(call, 'waiting')
  }
}

/** Whether an interrupt is unanswered, or a call that no interrupt is about waits for its result. */
export const needsPerson = ({ calls, interrupts }: Conversation): boolean =>
  interrupts.unanswered.length > 0 ||
  calls
    .unanswered('waiting')
    .some(({ id }) => !interrupts.all.some((open) => open.answer && open.toolCallId === id))
