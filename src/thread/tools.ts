import { messageOf } from '../protocol/error.js'
import { createId } from '../protocol/id.js'
import { checkArguments, needsApproval, toResultContent, type AnyTool } from '../protocol/tool.js'
import type { ToolMessage } from '../protocol/types.js'
import type { Call } from './calls.js'
import type { Conversation } from './conversation.js'
import { toResultAnswer } from './dialects.js'

export interface ToolsHost {
  conversation: Conversation
  /** The tools among the thread's options. */
  given: () => readonly AnyTool[]
  /** Shows and stores the thread. A tool runs only after that, so that a reload cannot run it again. */
  checkpoint: () => Promise<void> | void
  /** A call has its result, or waits for the person. */
  onSettled: (answered: boolean) => void
}

type Result = Pick<ToolMessage, 'content' | 'error'>

export const failure = (error: string): Result => ({ content: error, error })

/** The app's frontend tools, and the calls that they are working on. */
export class Tools {
  readonly added = new Set<{ tool: AnyTool }>()
  private readonly working = new Map<Call, AbortController>()
  /** Calls that Stop cut off, whose result is still wanted until the conversation moves on. */
  private readonly stopped = new Set<Call>()

  constructor(private readonly host: ToolsHost) {}

  get busy(): boolean {
    return this.working.size > 0
  }

  all(): AnyTool[] {
    const tools = [...this.host.given(), ...[...this.added].map(({ tool }) => tool)]
    return [...new Map(tools.map((tool) => [tool.name, tool])).values()]
  }

  find(call: Call): AnyTool | undefined {
    return this.all().find(({ name }) => name === call.source.function.name)
  }

  isWorkingOn(call: Call): boolean {
    return this.working.has(call)
  }

  start(call: Call, approved = false): void {
    const controller = new AbortController()
    this.working.set(call, controller)
    this.host.conversation.calls.setPhase(call, 'pending')
    void this.work(call, approved, controller.signal)
      .catch((error: unknown) =>
        controller.signal.aborted ? undefined : failure(messageOf(error) || 'The tool failed.'),
      )
      .then((result) => {
        if (!controller.signal.aborted) {
          this.working.delete(call)
          if (result) this.record(call, result)
          this.host.onSettled(result !== undefined)
        } else if (result && !result.error && this.stopped.delete(call)) {
          this.record(call, result)
          void this.host.checkpoint()
        }
      })
  }

  record(call: Call, result: Result): void {
    const { conversation } = this.host
    if (call.resultId !== undefined || conversation.calls.get(call.id) !== call) return
    conversation.interrupts.remove(({ via, toolCallId }) => via === 'tool' && toolCallId === call.id)
    const request = conversation.interrupts.all.find(
      ({ via, toolCallId }) => via === 'result' && toolCallId === call.id,
    )
    if (request) conversation.interrupts.answer(request.id, toResultAnswer(result))
    const { runId } = conversation.messages.noteOf(call.messageId) ?? {}
    conversation.addResult({ id: createId(), role: 'tool', toolCallId: call.id, ...result }, { runId })
  }

  stop(reason: unknown): void {
    const working = [...this.working]
    this.working.clear()
    for (const [call, controller] of working) {
      this.host.conversation.calls.setPhase(call, call.phase === 'running' ? 'unknown' : 'cancelled')
      this.stopped.add(call)
      controller.abort(reason)
    }
  }

  forgetStopped(): void {
    this.stopped.clear()
  }

  /** Gives the result, or `undefined` if the call now waits for the person or was stopped. */
  private async work(call: Call, approved: boolean, signal: AbortSignal): Promise<Result | undefined> {
    const { calls, interrupts } = this.host.conversation
    const { id: toolCallId } = call
    const tool = this.find(call)
    if (!tool) return failure('The tool is no longer available, so it did not run.')
    const checked = await checkArguments(tool, call.source.function.arguments)
    if (checked.problem !== undefined) return failure(checked.problem)
    const asks = tool.execute && !approved && (await needsApproval(tool, checked.value))
    if (signal.aborted) return undefined
    if (asks) interrupts.add([{ id: createId(), reason: 'tool_approval', toolCallId, via: 'tool' }])
    if (asks || !tool.execute) {
      calls.setPhase(call, 'waiting')
      return undefined
    }

    calls.setPhase(call, 'running')
    await this.host.checkpoint()
    if (signal.aborted) return undefined
    return { content: toResultContent(await tool.execute(checked.value, { signal, toolCallId })) }
  }
}
