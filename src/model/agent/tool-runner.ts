import { messageOf } from '../../protocol/error.js'
import { createId } from '../../protocol/id.js'
import { UNKNOWN_OUTCOME } from '../../protocol/sendable.js'
import { checkArguments, needsApproval, toResultContent, type AnyTool } from '../../protocol/tool.js'
import type { ContentPart, Message } from '../../protocol/types.js'
import { publicMessage } from '../../server/private-error.js'
import type { Approvals, Call } from './approvals.js'
import { decide } from './hooks.js'
import type { AgentContext, ModelAgentOptions, ServerTool, ServerToolContext } from './types.js'

interface Outcome {
  content: string | ContentPart[]
  /** Set for a failure: what the model hears in this run, which may say more than `content`. */
  error?: string
}

const failure = (why: string, shown = why): Outcome => ({
  content: `Error: ${shown}`,
  error: `Error: ${why}`,
})

const FAILED = 'The tool failed.'

/** Logs what the client is not shown. */
function logWithheld(error: unknown) {
  if (publicMessage(error, FAILED) !== messageOf(error)) console.error(error)
}

/** Runs the server tools of one run, and gives each result to the client and to the model's history. */
export class ToolRunner {
  constructor(
    readonly context: AgentContext & { messages: Message[] },
    readonly tools: ReadonlyMap<string, ServerTool<unknown>>,
    readonly approvals: Approvals,
    private readonly options: Pick<ModelAgentOptions, 'hooks' | 'onToolError'>,
  ) {}

  contextFor(toolCallId: string): ServerToolContext {
    return { ...this.context, toolCallId, signal: this.context.run.signal }
  }

  refuse({ id }: Call, why: string): Promise<void> {
    return this.answer(id, failure(why))
  }

  /** Answers calls in order, and says whether any waits for approval instead. */
  async runAll(calls: readonly Call[], { approved }: { approved: boolean }): Promise<boolean> {
    const { run } = this.context
    const waiting = [...calls]
    const asking: Call[] = []
    let current: Call | undefined
    const onAbort = () => {
      if (current) void this.refuse(current, UNKNOWN_OUTCOME)
      for (const call of [...asking, ...waiting])
        void this.refuse(call, 'The run was cancelled, so the tool did not run.')
    }
    run.signal.addEventListener('abort', onAbort)
    try {
      for (const call of calls) {
        const plan = await this.plan(call, approved)
        run.signal.throwIfAborted()
        waiting.shift()
        if (plan === 'ask') {
          asking.push(call)
          continue
        }
        current = call
        const outcome = 'args' in plan ? await this.execute(call, plan.args) : plan
        current = undefined
        await this.answer(call.id, outcome)
      }
    } catch (error) {
      // A hook has failed the run, which aborts only after this listener is gone.
      if (!run.signal.aborted) onAbort()
      throw error
    } finally {
      run.signal.removeEventListener('abort', onAbort)
    }
    for (const call of asking) run.interrupt(this.approvals.ask(run.input.threadId, call))
    return asking.length > 0
  }

  /** The arguments to run a call with, or why it does not run now. */
  private async plan(call: Call, approved: boolean): Promise<{ args: unknown } | Outcome | 'ask'> {
    const { id: toolCallId, name } = call
    const tool = this.tools.get(name)
    if (!tool?.execute) return failure(`There is no tool named ${JSON.stringify(name)}.`)
    const checked = await checkArguments(tool as AnyTool, call.arguments)
    if (checked.problem !== undefined) return failure(checked.problem)
    const event = { ...this.context, toolCallId, name, args: checked.value }
    const decision = await decide(this.options.hooks?.beforeTool, 'args', event)
    if (decision && 'block' in decision) return failure(`The call was blocked. ${decision.block}`)
    const { args } = decision ?? event
    return !approved && (await needsApproval(tool as AnyTool, args)) ? 'ask' : { args }
  }

  private async execute({ id: toolCallId, name }: Call, args: unknown): Promise<Outcome> {
    const { hooks, onToolError = logWithheld } = this.options
    const call = { toolCallId, name, args }
    let result: unknown
    let error: unknown
    let outcome: Outcome
    try {
      result = await this.tools.get(name)!.execute!(args, this.contextFor(toolCallId))
      outcome = { content: toResultContent(result) }
    } catch (thrown) {
      this.context.run.signal.throwIfAborted()
      onToolError((error = thrown), call)
      // The model needs the cause to mend its call. The client, as for any error, sees it only if it was meant to.
      outcome = failure(messageOf(error), publicMessage(error, FAILED))
    }
    const decision = await decide(hooks?.afterTool, 'result', { ...this.context, ...call, result, error })
    if (!decision) return outcome
    if ('block' in decision) return failure(`The tool ran, but its result is withheld. ${decision.block}`)
    return { content: toResultContent(decision.result) }
  }

  private answer(toolCallId: string, { content, error }: Outcome): Promise<void> {
    const id = createId()
    // The event has no field for an error.
    const metadata = error === undefined ? undefined : { isError: true }
    this.context.messages.push({ id, role: 'tool', toolCallId, content: error ?? content, metadata })
    return this.context.run.emit({
      type: 'TOOL_CALL_RESULT',
      messageId: id,
      toolCallId,
      content,
      role: 'tool',
      metadata,
    })
  }
}
