import type { EventOf } from '../protocol/types.js'
import { ownedBy } from '../protocol/types.js'
import type { Outcome, Run, Step, Subagent } from './types.js'

/** Items that a run starts and ends, with the list copied only when it is read after a change. */
class Spans<Item extends Step | Subagent> {
  private readonly items: Item[] = []
  private readonly running = new Map<string, number>()
  private sealed: readonly Item[] | undefined

  start(key: string, item: Omit<Item, 'status' | 'startedAt'>) {
    this.running.set(key, this.items.push({ ...item, status: 'running', startedAt: Date.now() } as Item) - 1)
    this.sealed = undefined
  }

  end(key: string, change: Partial<Item>) {
    const position = this.running.get(key)!
    this.running.delete(key)
    this.items[position] = { ...this.items[position]!, ...change, endedAt: Date.now() }
    this.sealed = undefined
  }

  abandon() {
    for (const key of this.running.keys()) this.end(key, { status: 'incomplete' } as Partial<Item>)
  }

  seal(): readonly Item[] {
    return (this.sealed ??= this.items.slice())
  }
}

type SpanEvent = EventOf<
  'STEP_STARTED' | 'STEP_FINISHED' | 'SUBAGENT_STARTED' | 'SUBAGENT_FINISHED' | 'SUBAGENT_ERROR'
>

/** Builds one `Run`. */
export class RunRecord {
  private readonly steps = new Spans<Step>()
  private readonly subagents = new Spans<Subagent>()
  private run: Run

  constructor(id: string) {
    const lists = { steps: this.steps.seal(), subagents: this.subagents.seal(), usage: [] }
    this.run = { id, outcome: undefined, result: undefined, ...lists, startedAt: Date.now() }
  }

  get id(): string {
    return this.run.id
  }

  update(change: Partial<Run>): void {
    this.run = { ...this.run, ...change }
  }

  apply(event: SpanEvent): void {
    if (event.type === 'STEP_STARTED' || event.type === 'STEP_FINISHED') {
      const { stepName: name, subagentRunId: owner } = event
      const key = JSON.stringify([name, owner])
      if (event.type === 'STEP_STARTED') this.steps.start(key, { name, ...ownedBy(owner) })
      else this.steps.end(key, { status: 'complete' })
      return
    }
    const { subagentRunId: id } = event
    if (event.type === 'SUBAGENT_STARTED') {
      const { name, description, parentSubagentRunId, parentToolCallId, parentMessageId } = event
      this.subagents.start(id, {
        id,
        name,
        description,
        parentSubagentRunId,
        parentToolCallId,
        parentMessageId,
      })
    } else if (event.type === 'SUBAGENT_ERROR') {
      this.subagents.end(id, { status: 'error', error: { message: event.message, code: event.code } })
    } else {
      this.subagents.end(id, {
        status: event.outcome?.type === 'suspended' ? 'suspended' : 'complete',
        result: event.result,
      })
    }
  }

  end(outcome: Outcome): Run {
    this.steps.abandon()
    this.subagents.abandon()
    this.update({ outcome, endedAt: Date.now() })
    return this.seal()
  }

  seal(): Run {
    const steps = this.steps.seal()
    const subagents = this.subagents.seal()
    if (steps !== this.run.steps || subagents !== this.run.subagents) this.update({ steps, subagents })
    return this.run
  }
}
