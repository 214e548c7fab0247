import { AgentError } from '../protocol/error.js'
import type { AgentEvent, Metadata } from '../protocol/types.js'
import { noop, quietRejection } from './errors.js'
import type { Run } from './run.js'

/** A promise that knows whether anyone has asked for its outcome. */
class Task<Value> extends Promise<Value> {
  observed = false

  static override get [Symbol.species]() {
    return Promise
  }

  // oxlint-disable-next-line unicorn/no-thenable -- It is a promise.
  override then<A = Value, B = never>(
    onValue?: ((value: Value) => A | PromiseLike<A>) | null,
    onError?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.observed = true
    return super.then(onValue, onError)
  }
}

/** The life of one agent or subagent: what it has open and under way, and whether it may still write. */
export class Scope<State = unknown, User = unknown> {
  /** What its last event will carry. */
  readonly ending: { result?: unknown; metadata?: Metadata } = {}
  readonly interruptIds: string[] = []
  /** The assistant message that the next tool call joins. */
  turnId: string | undefined
  closed = false

  private readonly closers = new Set<() => void>()
  private readonly running = new Set<Promise<void>>()
  private readonly failures: { task: Task<unknown>; error: unknown }[] = []

  constructor(
    readonly run: Run<State, User>,
    readonly subagentRunId?: string,
    readonly parent?: Scope<State, User>,
  ) {}

  /** Sends an event as this agent's. */
  send(event: AgentEvent): void {
    const { subagentRunId } = this
    const untagged = subagentRunId === undefined || event.type === 'MESSAGES_SNAPSHOT'
    this.run.send(untagged ? event : ({ subagentRunId, ...event } as AgentEvent))
  }

  /**
   * Gives a rejection if the agent may write no more. It does not throw, since a write from a timer or a listener
   * would otherwise bring down the process whenever a client left.
   */
  refusal(): Promise<never> | undefined {
    const { wire, controller } = this.run
    const overLimit = this.closed ? undefined : wire.overLimit()
    if (overLimit && !controller.signal.aborted) this.run.fail(overLimit)
    if (!this.closed) return undefined
    return quietRejection(
      controller.signal.reason ?? new AgentError('protocol', 'The agent has ended. Write before it returns.'),
    )
  }

  /** Does a write that the agent asked for, unless it is refused. */
  attempt(write: () => void): Promise<void> {
    const refusal = this.refusal()
    if (refusal) return refusal
    write()
    return this.run.wire.room()
  }

  emit(event: AgentEvent): Promise<void> {
    return this.attempt(() => this.send(event))
  }

  /** Registers how to close something. The function returned withdraws that, and says whether it was still open. */
  hold(close: () => void): () => boolean {
    if (!this.closed) this.closers.add(close)
    return () => this.closers.delete(close)
  }

  /** Runs a helper so that the scope outlasts it, and hears of its failure, even if the agent does not await it. */
  track<Value>(work: () => Promise<Value>): Promise<Value> {
    const task = new Task<Value>((resolve) => resolve(this.closed ? this.attempt(noop).then(work) : work()))
    const settled: Promise<void> = task
      .then(noop, (error) => void this.failures.push({ task, error }))
      .then(() => void this.running.delete(settled))
    task.observed = false
    this.running.add(settled)
    return task
  }

  /** Waits for the helpers under way, and throws the first failure that the agent never looked at. */
  async settle(): Promise<void> {
    for (const settled of this.running) await settled
    const unseen = this.failures.find(({ task }) => !task.observed)
    if (unseen) throw unseen.error
  }

  /** Closes what is open, innermost first. */
  close(): void {
    try {
      for (const close of [...this.closers].reverse()) close()
    } finally {
      this.closed = true
      this.closers.clear()
    }
  }
}
