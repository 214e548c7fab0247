import { merge } from '../json/merge.js'
import { createId } from '../protocol/id.js'
import type { AnyTool } from '../protocol/tool.js'
import type { Message, RunAgentInput, UserMessage } from '../protocol/types.js'
import type { Conversation } from './conversation.js'
import { handToAgent } from './handover.js'
import type { Parts } from './parts.js'
import { buildRequest } from './request.js'
import type { OpenInterrupt, SavedQueueItem } from './saved.js'
import type { RunOptions } from './types.js'

/** What to send. */
export interface Plan {
  message?: UserMessage
  options?: RunOptions
  /** Where a new branch starts, and its state. */
  branch?: { position: number; state: unknown }
  /** Answers to send again. */
  answers?: readonly OpenInterrupt[]
}

/** The plan for a queued run, or `undefined` if the message that it answers again is gone. */
export function planQueued(
  conversation: Conversation,
  { message, options, from }: SavedQueueItem,
): Plan | undefined {
  if (from === undefined) return { message, options }
  const { messages, state } = conversation
  const id = from === null ? null : conversation.currentId(from)
  const found = id === null ? -1 : messages.positionOf(id)
  // What the person wrote still goes, as a new message.
  if (found === undefined) return message && { message, options }
  const note = id === null ? undefined : messages.noteOf(id)
  return {
    message,
    options,
    branch: {
      position: found + (message ? 0 : 1),
      state: note && 'state' in note ? note.state : state.value,
    },
  }
}

/** Where the output of a run that broke off begins. Whole calls and results stay before it, since they may have acted. */
export function startOfCutReply({ messages, calls }: Conversation, runId: string): number {
  return (
    messages.current.findLastIndex(
      (message) =>
        message.role === 'user' ||
        message.role === 'tool' ||
        messages.noteOf(message.id)?.runId !== runId ||
        (message.role === 'assistant' &&
          message.toolCalls?.some(({ id }) => calls.get(id)?.phase !== 'incomplete')),
    ) + 1
  )
}

/** One request: how the conversation is readied for it, and what it takes to send it again. */
export class Attempt {
  readonly runId = createId()
  readonly answers: readonly OpenInterrupt[]
  private readonly undoBranch: (() => boolean) | undefined
  private readonly sentState: unknown
  private readonly sentCount: number
  private ending: { state: unknown; undone: boolean; firstOutput: number } | undefined

  constructor(
    private readonly parts: Parts,
    readonly plan: Plan,
  ) {
    const { conversation } = parts
    const { messages, state, interrupts } = conversation
    const { message, options, branch, answers } = plan
    this.undoBranch = branch && conversation.fork(branch.position, branch.state)
    if (answers) interrupts.all = answers
    for (const { id } of interrupts.close()) {
      parts.report({
        code: 'interrupt-expired',
        message: `Interrupt "${id}" expired before its answer went; cancelled.`,
      })
    }
    handToAgent(conversation)
    this.answers = interrupts.all
    state.reset(options?.state !== undefined ? options.state : branch ? branch.state : state.value)
    this.sentState = state.value
    if (message) messages.insert(message, { runId: this.runId, state: this.sentState })
    this.sentCount = messages.current.length
  }

  request(tools: readonly AnyTool[]): RunAgentInput {
    const { threadId, options, conversation, context, report } = this.parts
    const { messages, calls, interrupts, state } = conversation
    const resumption = interrupts.resumption()
    const named = new Set(
      (resumption.resume ?? resumption.command) && this.answers.map(({ toolCallId }) => toolCallId),
    )
    const own = this.plan.options
    state.commit()
    return buildRequest(
      {
        threadId,
        runId: this.runId,
        ...resumption,
        messages: messages.seal(),
        state: state.value,
        tools,
        context: [
          ...(options.context ?? []),
          ...[...context].flatMap((read) => read() ?? []),
          ...(own?.context ?? []),
        ],
        forwardedProps: { ...options.forwardedProps, ...own?.forwardedProps },
        sendReasoning: options.sendReasoning ?? true,
        phaseOf: (id) => (named.has(id) ? undefined : calls.get(id)?.phase),
      },
      report,
    )
  }

  /** The run failed or was stopped. A branch that got no reply gives way to the version before it. */
  brokeOff(runId: string): void {
    const { conversation } = this.parts
    const undone = this.undoBranch?.() ?? false
    const { messages, state } = conversation
    const isEarlier = ({ id, role }: Message) => role === 'user' || messages.noteOf(id)?.runId !== runId
    // The count as well, since some backends give every run the same id.
    const firstOutput = Math.max(messages.current.findLastIndex(isEarlier) + 1, this.sentCount)
    this.ending = {
      state: state.agentValue,
      undone,
      firstOutput,
    }
  }

  /** The plan that tries again, from `position`, with the same answers and the person's edits since. */
  again(position: number): Plan {
    const { ending, plan, answers, sentState } = this
    const now = this.parts.conversation.state.value
    const options = { ...plan.options, state: undefined }
    if (ending) position = ending.undone ? plan.branch!.position : Math.max(position, ending.firstOutput)
    // If none of its output stays, neither do its changes to the state.
    const rewinds = ending && (ending.undone || position <= ending.firstOutput)
    const state = rewinds ? merge(ending.state, now, sentState, () => {}) : now
    // Once the agent has acted on the answers, sending them again could act twice.
    return { options, branch: { position, state }, answers: rewinds ? answers : undefined }
  }
}
