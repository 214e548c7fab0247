import { isFiller } from '../../protocol/sendable.js'
import { readApproval } from '../../protocol/tool.js'
import { callsOf, type Message } from '../../protocol/types.js'
import { callIdsOf } from '../turns.js'
import { callIdIn, type Call } from './approvals.js'
import type { ToolRunner } from './tool-runner.js'

const DECLINED = 'The user did not approve the call, so it did not run.'
const USED = 'This approval was already answered, so the tool did not run now. It may have run then.'
const UNVERIFIED =
  'The approval is missing, has expired or cannot be verified, so the tool did not run now. Call it again to ask anew.'

function openCalls(messages: readonly Message[]): Map<string, Call> {
  const open = new Map<string, Call>()
  for (const message of messages) {
    if (message.role === 'tool' && !isFiller(message)) open.delete(message.toolCallId)
    for (const { id, function: written } of callsOf(message))
      open.set(id, { id, name: written.name, arguments: written.arguments })
  }
  return open
}

/** Where the reply that ends `messages` begins. Its results may follow it. */
function lastReplyAt(messages: readonly Message[]): number {
  const end = messages.findLastIndex(({ role }) => role !== 'tool' && role !== 'activity') + 1
  return messages.slice(0, end).findLastIndex(({ role }) => role === 'user' || role === 'tool') + 1
}

/**
 * Acts on the answers to an earlier run's approvals. This is the only way for a call in the client's history to run,
 * and it takes a signature that was made when the model wrote that call.
 */
export async function resumeApprovals(runner: ToolRunner): Promise<void> {
  const { run, messages } = runner.context
  const { threadId, resume, messages: sent } = run.input
  const answers = new Map(resume.map((entry) => [callIdIn(entry.interruptId), entry]))
  const lastCalls = new Set(callIdsOf(sent.slice(lastReplyAt(sent))))
  const approved: Call[] = []
  const unverified = new Set<string>()
  for (const call of openCalls(sent).values()) {
    const answer = answers.get(call.id)
    if (!answer && !(lastCalls.has(call.id) && runner.tools.get(call.name)?.needsApproval)) continue
    // A refusal uses the approval up too, so that it cannot become a yes later.
    const standing = answer ? await runner.approvals.redeem(threadId, call, answer.interruptId) : 'invalid'
    const verdict = answer && answer.status === 'resolved' && readApproval(answer.payload) === true
    if (standing === 'used') await runner.refuse(call, USED)
    else if (verdict === false) await runner.refuse(call, DECLINED)
    else if (standing === 'valid') approved.push(call)
    else {
      unverified.add(call.id)
      await runner.refuse(call, UNVERIFIED)
    }
  }
  await runner.runAll(approved, { approved: true })

  // The person is asked again only about a call that the model makes again, as it will if it has not seen this reply.
  const start = lastReplyAt(messages)
  const made = callIdsOf(messages.slice(start))
  if (start > 0 && made.length > 0 && made.every((id) => unverified.has(id))) messages.length = start
}
