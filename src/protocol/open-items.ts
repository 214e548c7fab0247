import { addTo } from '../json/collections.js'
import { quote, type Slips } from './diagnostics.js'
import { NO_ID } from './event-shapes.js'
import { createId } from './id.js'
import { CALL, type ItemEvent, type ItemKind } from './items.js'
import { ownedBy, type AgentEvent, type Sink } from './types.js'

interface Item {
  owner: string | undefined
  /** The event that started it. */
  start: ItemEvent
  /** A frame was lost while this call was open, so its arguments may have a hole. */
  damaged?: boolean
}

/** Holds one kind of item, in one run, to the order start, content, end. */
export class OpenItems {
  private readonly open = new Map<string, Item>()
  private readonly closed = new Map<string, Item>()
  /** Arguments that came before their call was named. */
  private readonly early = new Map<string, ItemEvent[]>()

  constructor(
    private readonly kind: ItemKind,
    private readonly next: Sink,
    private readonly slips: Slips,
  ) {}

  /** `inherited` is the owner that an untagged item takes from its parent. */
  start(event: ItemEvent, inherited?: string): void {
    const { kind, slips } = this
    if (event[kind.idField] === NO_ID) event = this.withId(event, createId())
    const id = event[kind.idField]!
    const held = this.open.get(id)
    if (held) {
      const problem = `${this.name(id)} is already open`
      if (held.start.toolCallName !== event.toolCallName)
        slips.fail('duplicate-start', `${problem}, for another tool`)
      return slips.repair('duplicate-start', problem, 'skipped')
    }
    this.open.set(id, {
      owner: event.subagentRunId ?? inherited,
      start: event,
      damaged: this.closed.get(id)?.damaged,
    })
    this.next(event as AgentEvent)
    for (const early of this.early.get(id) ?? []) this.next(early as AgentEvent)
    this.early.delete(id)
  }

  content(event: ItemEvent, id: string): void {
    const item = this.open.get(id)
    if (item) return this.next(this.sameOwner(event, item, id))
    const { kind, slips } = this
    if (id === NO_ID) {
      const meant = this.onlyOpen() ?? createId()
      return this.content(this.withId(event, meant), meant)
    }
    const earlier = this.closed.get(id)
    if (kind === CALL && !earlier) {
      slips.repair('not-open', `${this.name(id)} is not open`, 'kept for its start')
      addTo(this.early, id, event)
      return
    }
    slips.repair('not-open', `${this.name(id)} is not open`, 'opened')
    const start = earlier?.start ?? { type: kind.start, ...kind.startFields, ...ownedBy(event.subagentRunId) }
    this.start(this.withId(start as ItemEvent, id), earlier?.owner)
    this.content(event, id)
  }

  end(event: ItemEvent): void {
    if (event[this.kind.idField] === NO_ID) event = this.withId(event, this.onlyOpen() ?? NO_ID)
    const id = event[this.kind.idField]!
    const item = this.open.get(id)
    if (!item) return this.slips.repair('not-open', `${this.name(id)} is not open`, 'skipped')
    const checked = this.sameOwner(event, item, id)
    this.open.delete(id)
    this.closed.set(id, item)
    if (!item.damaged) this.next(checked)
  }

  /** Ends what is still open at `RUN_FINISHED`. A call gets no end, which would say that its arguments are whole. */
  finish(): void {
    const { kind } = this
    for (const [id, item] of this.open) {
      this.slips.repair(
        'open-at-finish',
        `${this.name(id)} is open`,
        kind === CALL ? 'it will not run' : 'closed',
      )
      this.open.delete(id)
      this.closed.set(id, item)
      if (kind !== CALL)
        this.next({ type: kind.end, [kind.idField]: id, ...ownedBy(item.owner) } as AgentEvent)
    }
  }

  markDamaged(): void {
    for (const item of this.open.values()) item.damaged = true
  }

  private onlyOpen(): string | undefined {
    const { size } = this.open
    if (size > 1)
      this.slips.fail('missing-field', `with no ${this.kind.idField} it could belong to ${size} items`)
    return this.open.keys().next().value
  }

  private sameOwner(event: ItemEvent, { owner }: Item, id: string): AgentEvent {
    if (event.subagentRunId !== undefined && event.subagentRunId !== owner) {
      this.slips.repair('wrong-owner', `${this.name(id)} changes its owner`, 'the first stays')
    }
    return event as AgentEvent
  }

  private withId(event: ItemEvent, id: string): ItemEvent {
    return { ...event, [this.kind.idField]: id } as ItemEvent
  }

  private name(id: string): string {
    return `${this.kind.noun} ${quote(id)}`
  }
}
