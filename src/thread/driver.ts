import { AgentError } from '../protocol/error.js'
import { createId } from '../protocol/id.js'
import { abortReason } from '../protocol/transport.js'
import { Attempt, planQueued, startOfCutReply, type Plan } from './attempt.js'
import type { Call } from './calls.js'
import { isAnsweredAlone } from './dialects.js'
import { handToApp, handToPerson, needsPerson } from './handover.js'
import { nextStep, type Step } from './next-step.js'
import type { Keeper, Parts } from './parts.js'
import { guard } from './publisher.js'
import { ResponseReader } from './response-reader.js'
import { unstartedRun } from './run-history.js'
import type { SavedRun } from './saved.js'
import { Stream } from './stream.js'
import { Tools } from './tools.js'
import type { Outcome, Run, ThreadStatus } from './types.js'

const CANCELLED: Outcome = { type: 'cancelled' }

/** Moves a thread on: it starts runs and tools as `nextStep` says, and deals with how they end. */
export class Driver {
  readonly tools: Tools
  stream: Stream | undefined
  error: AgentError | undefined
  /** The person sent something while the thread was theirs, which cancels what they have not answered. */
  movingOn = false
  /** Input from the person that is still being checked or gathered. Nothing starts meanwhile. */
  holds = 0
  /** How often the thread was stopped. */
  stops = 0
  private attempt: Attempt | undefined
  private newCalls: Call[] = []
  private followUpDue = false
  private rounds = 0
  private publishing = false
  private waiters: ((run: Run) => void)[] = []

  constructor(
    private readonly parts: Parts,
    private readonly keeper: Keeper | undefined,
  ) {
    this.tools = new Tools({
      conversation: parts.conversation,
      given: () => parts.options.tools ?? [],
      checkpoint: () => this.toolChanged(),
      onSettled: (answered) => {
        this.followUpDue ||= answered
        if (!this.tools.busy) return this.advance()
        void this.toolChanged()
      },
    })
  }

  get busy(): boolean {
    return this.stream !== undefined || this.tools.busy || this.newCalls.length > 0
  }

  get status(): ThreadStatus {
    if (this.stream) return this.stream.received ? 'streaming' : 'submitted'
    if (this.busy) return 'streaming'
    const step = this.nextStep(false)
    return step === 'wait' ? 'waiting' : step !== 'rest' ? 'submitted' : this.error ? 'error' : 'ready'
  }

  /** Resolves when the present run and its follow-ups have ended or wait on the person. */
  settled(): Promise<Run> {
    return new Promise((resolve) => this.waiters.push(resolve))
  }

  /** The person gave an answer or a result. */
  heard(): void {
    this.followUpDue = true
    // The run that carries it is the person's, not an automatic round.
    if (!this.busy) this.rounds = -1
    this.error = undefined
  }

  /** Finds the calls that wait for the person, which depends on the tools that are registered. */
  review(): void {
    if (!this.busy && !this.error) handToPerson(this.parts.conversation, this.tools)
  }

  advance(): void {
    const { parts } = this
    const { conversation, queue } = parts
    const step = this.nextStep(this.holds > 0)
    if (step === 'run-tools') {
      for (const call of this.newCalls.splice(0)) if (call.resultId === undefined) this.tools.start(call)
      // The app has answered them all itself.
      if (!this.tools.busy) return this.advance()
    } else if (step === 'give-up') return this.giveUp()
    else if (step === 'follow-up') {
      this.rounds++
      this.begin({ options: { context: this.attempt?.plan.options?.context } })
    } else if (step === 'send-answers') {
      this.rounds = 0
      this.begin({ options: { context: queue.items[0]!.options?.context } })
    } else if (step !== 'busy') this.settle()

    if (step === 'send') {
      const item = queue.remove(queue.items[0]!.id)!
      const plan = planQueued(conversation, item)
      this.rounds = 0
      if (plan) this.begin(plan)
      if (item.resolve) this.waiters.push(item.resolve)
      if (!plan) {
        parts.report({ code: 'command-failed', message: 'The message to regenerate from is gone.' })
        return this.advance()
      }
    } else if (step === 'wait' || step === 'rest') {
      queue.settle(() => this.lastRun())
      conversation.state.commit()
      if (step === 'rest') {
        queue.released = false
        conversation.state.endPreviews()
      }
      this.keeper?.rest()
    }
    void this.changed(true)
  }

  /** Ends the run and its tools. Follow it with `advance`. */
  halt(): void {
    const { stream, parts } = this
    const { calls, interrupts } = parts.conversation
    const wasWorking = this.tools.busy || this.newCalls.length > 0
    this.stops++
    parts.queue.released = this.movingOn = false
    if (this.busy || this.followUpDue) interrupts.withdraw()
    this.followUpDue = false
    for (const call of this.newCalls.splice(0)) calls.setPhase(call, 'cancelled')
    if (wasWorking) this.overrule(CANCELLED)
    this.tools.stop(abortReason('stop'))
    if (!stream || stream !== this.stream) return
    const outcome = stream.reader.fold.outcome()
    stream.abort('stop')
    this.finish(stream, outcome && outcome.type !== 'success' ? outcome : CANCELLED)
  }

  /** Forgets the last attempt, once the conversation that it belongs to is no longer the one shown. */
  forget(): void {
    this.error = this.attempt = undefined
    this.tools.forgetStopped()
  }

  /** Starts the last run again if it broke off or never went. */
  retry(): void {
    const { conversation, runs } = this.parts
    const { last } = runs
    const brokeOff = last?.outcome?.type === 'error' || last?.outcome?.type === 'cancelled'
    if (this.busy || !(brokeOff || conversation.messages.current.at(-1)?.role === 'user')) return
    const position = startOfCutReply(conversation, brokeOff ? last.id : '')
    this.rounds = 0
    conversation.interrupts.insist()
    this.begin(this.attempt?.again(position) ?? { branch: { position, state: conversation.state.value } })
  }

  /** Takes over a run that was in progress when its page closed. */
  recover({ id = createId(), rejoin, edits }: SavedRun): void {
    const { conversation, threadId } = this.parts
    conversation.state.edits ??= edits
    this.forget()
    const stream = this.open(id, rejoin)
    if (rejoin) {
      this.parts.queue.released = true
      void stream.run(() => ({ threadId, runId: id, messages: [], tools: [], context: [] }))
    } else {
      const error = new AgentError('truncated', 'The page was closed before the run ended.')
      this.finish(stream, { type: 'error', error })
    }
  }

  private nextStep(held: boolean): Step {
    const { conversation, queue, options } = this.parts
    const [next] = queue.items
    return nextStep({
      busy: held || this.stream !== undefined || this.tools.busy,
      hasNewCalls: this.newCalls.length > 0,
      followUpDue: this.followUpDue,
      atRoundLimit: this.rounds >= (options.maxToolRounds ?? 20),
      needsPerson: needsPerson(conversation),
      hasQueued: queue.released && next !== undefined,
      movingOn: this.movingOn,
      answersFirst:
        next?.message !== undefined &&
        next.from === undefined &&
        conversation.interrupts.all.some(isAnsweredAlone),
    })
  }

  private begin(plan: Plan) {
    this.forget()
    this.followUpDue = this.movingOn = false
    const attempt = (this.attempt = new Attempt(this.parts, plan))
    void this.open(attempt.runId).run(() => attempt.request(this.tools.all()))
  }

  private open(runId: string, rejoin?: SavedRun['rejoin']): Stream {
    const { parts } = this
    const { conversation, threadId, report } = parts
    const reader = new ResponseReader(conversation, {
      ids: { threadId, runId },
      strict: parts.options.strict,
      maxDepth: parts.options.maxDepth,
      report,
      onEvent: (event) => parts.options.onEvent && guard(() => parts.options.onEvent!(event)),
      onEarlierRun: (run) => {
        parts.runs.add(run)
        this.announce(run)
      },
    })
    const stream: Stream = new Stream(parts, reader, rejoin, {
      onChange: (urgent) => void this.changed(urgent),
      onEnd: (outcome) => {
        this.finish(stream, outcome)
        this.advance()
      },
    })
    return (this.stream = stream)
  }

  private finish({ reader }: Stream, outcome: Outcome) {
    const { conversation, queue, runs } = this.parts
    const run = reader.end(outcome)
    this.stream = undefined
    runs.add(run)
    const acted = reader.unknownOutcome ? CANCELLED : outcome
    this.newCalls = handToApp(conversation, this.tools, reader.fold.calls, acted)
    if (acted.type === 'error' || acted.type === 'cancelled') {
      this.followUpDue = queue.released = false
      if (acted === outcome) this.attempt?.brokeOff(run.id)
    }
    if (outcome.type === 'error') {
      const { code, retryable, status } = (this.error = outcome.error)
      const isRefusal =
        code === 'http'
          ? !retryable && status !== 401 && status !== 403
          : code === 'agent' && !reader.fold.started
      if (isRefusal) conversation.interrupts.refused(this.attempt?.answers ?? [])
    }
    if (conversation.interrupts.unanswered.length > 0 || acted.type === 'success')
      handToPerson(conversation, this.tools)
    // Settled before the app hears of it, since a callback may start the next run.
    if (!this.busy && !this.followUpDue) this.settle()
    this.parts.publish(true)
    this.announce(run)
  }

  private giveUp() {
    const message = `Tools were called for ${this.rounds} rounds in a row. Retry to go on, or raise maxToolRounds.`
    const error = new AgentError('limit', message, { retryable: true })
    this.halt()
    this.overrule({ type: 'error', error })
    this.error = error
    this.advance()
    guard(() => this.parts.options.onError?.(error))
  }

  /** Changes the last run's outcome, when what should have followed it does not. */
  private overrule(outcome: Outcome) {
    this.attempt = undefined
    this.parts.runs.add({ ...this.lastRun(), outcome })
  }

  private announce(run: Run) {
    const { options, inspect } = this.parts
    const { outcome } = run
    inspect({ type: 'end', run })
    if (outcome?.type === 'error') guard(() => options.onError?.(outcome.error))
    guard(() => options.onFinish?.(run))
  }

  private lastRun(): Run {
    return this.parts.runs.last ?? unstartedRun(CANCELLED)
  }

  private settle() {
    for (const resolve of this.waiters.splice(0)) resolve(this.lastRun())
  }

  /** Many calls may start or settle in one tick, so they are published together. */
  private toolChanged() {
    if (!this.publishing)
      queueMicrotask(() => {
        this.publishing = false
        this.parts.publish(true)
      })
    this.publishing = true
    return this.keeper?.save(true)
  }

  private changed(urgent: boolean) {
    const saved = this.keeper?.save(urgent)
    this.parts.publish(urgent)
    return saved
  }
}
