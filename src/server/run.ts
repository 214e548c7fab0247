import { aggregateTokenUsage } from '@ag-ui/core'
import { quote } from '../protocol/diagnostics.js'
import { isTerminal, type AgentEvent, type Interrupt, type Sink, type TokenUsage } from '../protocol/types.js'
import { createId } from '../protocol/id.js'
import { SharedDocument } from './document.js'
import { checkEnding, createPipeline } from './pipeline.js'
import type { RunInput, RunOptions, Update } from './types.js'
import type { Wire } from './wire.js'

/** What an agent and its subagents share: the way out, the state, and what the terminal event will say. */
export class Run<State = unknown, User = unknown> {
  readonly controller = new AbortController()
  readonly interrupts = new Map<string, Interrupt>()
  readonly usage: TokenUsage[] = []
  /** The calls that reached the client without a result, in order. */
  readonly unanswered = new Set<string>()
  /** Whether the terminal event is out. */
  ended = false
  /** What the state begins as. It is copied only if the agent uses it. */
  initialState: unknown

  // Short, since OpenAI refuses a call id of over 40 characters.
  private readonly idStem = createId().replaceAll('-', '').slice(-16)
  private idCount = 0
  private pipeline: Sink | undefined
  private document: SharedDocument<State> | undefined
  private settingState = false

  constructor(
    readonly input: RunInput,
    readonly user: User,
    readonly wire: Wire,
    private readonly options: RunOptions<State>,
    /** Ends the run now, as failed. */
    readonly fail: (error: unknown) => void,
  ) {}

  createId(kind: string): string {
    return `${kind}_${this.idStem}_${++this.idCount}`
  }

  send(event: AgentEvent): void {
    this.pipeline ??= createPipeline((each) => this.write(each), this.input, this.options)
    this.pipeline(event)
  }

  /** Goes past the transformers and the verifier. */
  write(event: AgentEvent): void {
    if (this.ended) return
    this.wire.write(event)
    this.observe(event)
  }

  addInterrupt(interrupt: Interrupt): void {
    if (this.interrupts.has(interrupt.id)) {
      throw new TypeError(`The run already has an interrupt ${quote(interrupt.id)}.`)
    }
    if (this.options.verify !== false)
      checkEnding({ outcome: { type: 'interrupt', interrupts: [interrupt] } })
    this.interrupts.set(interrupt.id, interrupt)
  }

  addUsage(usage: TokenUsage): void {
    // Summing drops the nulls that providers give for counts that they lack.
    const entries = aggregateTokenUsage([usage])
    if (this.options.verify !== false) checkEnding({ usage: entries })
    this.usage.push(...entries)
  }

  get state(): SharedDocument<State> {
    return (this.document ??= new SharedDocument(this.initialState))
  }

  setState(update: Update<State>, send: Sink): void {
    this.state.update(update, (change) => {
      this.settingState = true
      try {
        send(
          'patch' in change
            ? { type: 'STATE_DELTA', delta: change.patch }
            : { type: 'STATE_SNAPSHOT', ...change },
        )
      } finally {
        this.settingState = false
      }
    })
  }

  /** Keeps up with what the client was really sent, by helpers, raw events and transformers alike. */
  private observe(event: AgentEvent) {
    switch (event.type) {
      case 'TOOL_CALL_START':
      case 'TOOL_CALL_CHUNK':
        if (event.toolCallId !== undefined) this.unanswered.add(event.toolCallId)
        break
      case 'TOOL_CALL_RESULT':
        this.unanswered.delete(event.toolCallId)
        break
      case 'MESSAGES_SNAPSHOT':
        for (const message of event.messages)
          if (message.role === 'tool') this.unanswered.delete(message.toolCallId)
        break
      case 'STATE_SNAPSHOT':
        if (!this.settingState) this.state.reset(event.snapshot)
        break
      case 'STATE_DELTA':
        if (!this.settingState) this.state.follow(event.delta)
        break
      default:
        this.ended = isTerminal(event.type)
    }
  }
}
