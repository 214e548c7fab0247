import { Slips, type Diagnostic } from '../protocol/diagnostics.js'
import { createIntake } from '../protocol/intake.js'
import type { RunIds } from '../protocol/order.js'
import type { AgentEvent } from '../protocol/types.js'
import type { Conversation } from './conversation.js'
import { RunFold } from './fold.js'
import type { OpenInterrupt } from './saved.js'
import type { Outcome, Run } from './types.js'

export interface ReaderOptions {
  ids: RunIds
  strict?: boolean
  maxDepth?: number
  report: (diagnostic: Diagnostic) => void
  onEvent?: (event: AgentEvent) => void
  /** Takes a run that another one followed in the same response. */
  onEarlierRun: (run: Run) => void
}

/** Takes one response through intake and the fold. It may hold several runs, of which the last counts. */
export class ResponseReader {
  /** Takes a decoded frame. Throws an `AgentError` for a fault that fails the run. */
  readonly accept: (frame: unknown) => void
  fold: RunFold
  /** The run ended in a way that this version does not know, so no tool may run. */
  unknownOutcome = false
  private ended = false

  constructor(
    private readonly conversation: Conversation,
    { ids, strict = false, maxDepth, report, onEvent, onEarlierRun }: ReaderOptions,
  ) {
    const slips = new Slips(strict, (diagnostic) => report({ ...diagnostic, runId: this.fold.record.id }))
    this.fold = new RunFold(conversation, slips, ids.runId)
    const apply = (event: AgentEvent) => {
      // A listener may stop the run between two events of one frame.
      if (this.ended) return
      if (event.type === 'RUN_STARTED' && this.fold.verdict) {
        onEarlierRun(this.fold.end(this.fold.outcome()!))
        this.fold = new RunFold(conversation, slips, event.runId)
        this.unknownOutcome = false
      }
      this.fold.apply(event)
      onEvent?.(event)
    }
    this.accept = createIntake(apply, {
      slips,
      ids,
      maxDepth,
      onUnknownOutcome: () => (this.unknownOutcome = true),
      onLoss(type) {
        if (type?.startsWith('STATE_')) conversation.state.stale = true
      },
    })
  }

  /** Ends the last run, and opens its interrupts. */
  end(outcome: Outcome): Run {
    const { conversation, fold } = this
    this.ended = true
    if (outcome.type !== 'interrupt') return fold.end(outcome)
    const raised = outcome.interrupts.map(({ toolCallId, ...rest }): OpenInterrupt => {
      const about = toolCallId === undefined ? {} : { toolCallId: fold.calls.idFor(toolCallId, rest) }
      return { ...rest, ...about, runId: fold.record.id }
    })
    conversation.interrupts.add(raised)
    return fold.end({ type: 'interrupt', interrupts: [...conversation.interrupts.seal()] })
  }
}
