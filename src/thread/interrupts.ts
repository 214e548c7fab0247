import { reuse, type JsonObject } from '../json/value.js'
import type { ResumeEntry } from '../protocol/types.js'
import { toCommand } from './dialects.js'
import type { OpenInterrupt } from './saved.js'
import type { Answer, Interrupt } from './types.js'

const DAY_MS = 86_400_000

export const expiryOf = ({ expiresAt }: Interrupt): number => Date.parse(expiresAt ?? '') || Infinity

const isResolved = ({ answer }: OpenInterrupt): boolean => answer?.status === 'resolved'

/** The parts of a request that answer interrupts. */
export interface Resumption {
  resume?: ResumeEntry[]
  parentRunId?: string
  command?: JsonObject
}

/** The interrupts at the tip of the conversation. Answered ones stay until the agent has received the answers. */
export class Interrupts {
  all: readonly OpenInterrupt[] = []
  private sealed: readonly Interrupt[] = []
  private timer: ReturnType<typeof setTimeout> | undefined

  constructor(private readonly onExpiry: () => void) {}

  get unanswered(): OpenInterrupt[] {
    return this.all.filter(({ answer, via }) => !answer && via !== 'result')
  }

  /** Adds interrupts, each in place of any that has its id. */
  add(interrupts: readonly OpenInterrupt[]): void {
    this.all = [...new Map([...this.all, ...interrupts].map((item) => [item.id, item])).values()]
  }

  remove(test: (interrupt: OpenInterrupt) => boolean): void {
    this.all = this.all.filter((interrupt) => !test(interrupt))
  }

  answer(id: string, answer: Answer): void {
    this.all = this.all.map((interrupt) => (interrupt.id === id ? { ...interrupt, answer } : interrupt))
  }

  /** Cancels what has no answer or has expired, since a request must cover every interrupt. Gives answers lost. */
  close(): OpenInterrupt[] {
    this.remove(({ via }) => via === 'tool')
    const expired = this.all.filter((item) => isResolved(item) && expiryOf(item) <= Date.now())
    this.cancel([...expired, ...this.all.filter(({ answer, refused }) => !answer || refused)])
    return expired
  }

  /** Takes back answers that Stop kept from going out, so that no approval rides on a later message. */
  withdraw(): void {
    if (this.unanswered.length === 0) this.cancel(this.all)
  }

  /**
   * The agent refused a request with these answers, and would refuse them again. It may also refuse a request that
   * leaves its questions open, so they go once more as cancels, unless the person retries.
   */
  refused(answered: readonly OpenInterrupt[]): void {
    this.remove((interrupt) => answered.includes(interrupt))
    if (answered.some(isResolved)) this.add(answered.map((interrupt) => ({ ...interrupt, refused: true })))
  }

  /** Lets refused answers go again as they were given. */
  insist(): void {
    this.all = this.all.map(({ refused: _refused, ...interrupt }) => interrupt)
  }

  private cancel(interrupts: readonly OpenInterrupt[]) {
    this.add(interrupts.map((interrupt) => ({ ...interrupt, answer: { status: 'cancelled' } })))
  }

  resumption(): Resumption {
    const legacy = this.all.find(({ via }) => via === 'command')
    if (legacy) return { command: toCommand(legacy) }
    if (this.all.length === 0) return {}
    const resume = this.all.map(({ id, answer }): ResumeEntry => {
      const { status, payload, metadata } = answer!
      // A backend that reads only the payload must not find a yes in a cancel.
      const hasPayload = status === 'resolved' && payload !== undefined && payload !== null
      return { interruptId: id, status, ...(hasPayload && { payload }), ...(metadata && { metadata }) }
    })
    return { resume, parentRunId: this.all[0]!.runId }
  }

  seal(): readonly Interrupt[] {
    const shown = this.unanswered.map(({ via: _via, event: _event, runId: _runId, ...interrupt }) =>
      expiryOf(interrupt) <= Date.now() ? { ...interrupt, expired: true } : interrupt,
    )
    const wait = Math.min(...shown.map((item) => expiryOf(item) - Date.now()).filter((ms) => ms > 0))
    clearTimeout(this.timer)
    this.timer = wait < Infinity ? setTimeout(this.onExpiry, Math.min(wait, DAY_MS)) : undefined
    // A script must be able to exit while a question is open.
    this.timer?.unref?.()
    return (this.sealed = reuse(this.sealed, shown))
  }
}
