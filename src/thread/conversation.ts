import { reuse } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import { isPrompt, type Message, type ToolMessage } from '../protocol/types.js'
import { Calls } from './calls.js'
import { Interrupts } from './interrupts.js'
import { Messages } from './messages.js'
import type { Fork, MessageNote, SavedBranch } from './saved.js'
import { SharedState } from './shared-state.js'
import type { MessageInfo, ToolCallStatus } from './types.js'

/**
 * History as a tree. The active path is held flat, for speed. Each fork on it keeps its other versions as plain
 * data, which hold their own forks in turn.
 */
export class Conversation {
  readonly messages = new Messages()
  readonly interrupts: Interrupts
  readonly calls: Calls
  readonly state: SharedState
  private forks = new Map<Fork['after'], Fork['versions']>()

  private readonly renames = new Map<string, string>()

  constructor(state: unknown, report: (diagnostic: Diagnostic) => void, onChange: () => void) {
    this.calls = new Calls(this.messages, onChange)
    this.interrupts = new Interrupts(onChange)
    this.state = new SharedState(state, report)
  }

  /** A message's id now, if a snapshot has given it another. */
  currentId(id: string): string {
    return this.messages.get(id) ? id : (this.renames.get(id) ?? id)
  }

  /** Where the turn that holds `position` begins: just after its user message. */
  turnStart(position = this.messages.current.length): number {
    while (position > 0 && !isPrompt(this.messages.current[position - 1]!)) position--
    return position
  }

  /** The last turn's user message, if the message `id` is held before it. */
  promptAfter(id: string): Message | undefined {
    const position = this.messages.positionOf(id)
    if (position === undefined) return undefined
    const start = this.turnStart()
    return position < start ? this.messages.current[start - 1] : undefined
  }

  /** Adds a result directly after its call's message and the results there, or last if the call is unknown. */
  addResult(result: ToolMessage, note?: MessageNote): void {
    const { messages, calls } = this
    const list = messages.current
    const parent = calls.get(result.toolCallId)?.messageId
    const last = list.at(-1)
    let position = list.length
    if (
      parent !== undefined &&
      !(last?.role === 'tool' && calls.get(last.toolCallId)?.messageId === parent)
    ) {
      position = messages.positionOf(parent)! + 1
      while (list[position]?.role === 'tool') position++
    }
    // A result belongs with its call, and so to every version that follows it.
    if (position > 0 && position < list.length) this.moveFork(list[position - 1]!.id, result.id)
    messages.insert(result, note, position)
    calls.link(result)
  }

  /** Replaces the active path. Forks and notes follow a renamed message, and a deleted one's fork moves up. */
  replace(
    next: readonly Message[],
    renamed = new Map<string, string>(),
    newCalls: ToolCallStatus = 'unknown',
  ): void {
    const { messages } = this
    const before = messages.seal()
    const notes = [...renamed].map(([from, to]) => [to, messages.noteOf(from)] as const)
    messages.replace(next)
    for (const [from, to] of renamed) this.renames.set(from, to)
    for (const [id, note] of notes) if (note) messages.annotate(id, note)
    let survivor: string | null = null
    for (const { id } of before) {
      if (messages.get(renamed.get(id) ?? id)) survivor = renamed.get(id) ?? id
      if (survivor !== id) this.moveFork(id, survivor)
    }
    this.calls.reindex(newCalls)
  }

  /** The conversation from `position` on, as plain data. By default it is all of it. */
  describe(position = -1): SavedBranch {
    const { messages } = this
    const tail = position > 0 ? messages.seal().slice(position) : messages.seal()
    const inTail = (id: string | null) => (id === null ? -1 : messages.positionOf(id)!) >= position
    return {
      messages: tail,
      state: this.state.value,
      interrupts: this.interrupts.all,
      notes: tail.filter(({ id }) => messages.noteOf(id)).map(({ id }) => [id, messages.noteOf(id)!]),
      calls: this.calls
        .toSave()
        .filter((call) => inTail(call.messageId))
        .map((call) => [call.id, call.phase]),
      forks: [...this.forks]
        .filter(([after]) => inTail(after))
        .map(([after, versions]) => ({ after, versions })),
    }
  }

  /** Puts `branch` in place of everything from `position` on, or by default of the whole tree. */
  restore(branch: SavedBranch, position = -1): void {
    const { messages, calls } = this
    for (const { after } of this.describe(position).forks!) this.forks.delete(after)
    const start = Math.max(position, 0)
    const incoming = branch.messages.map((message) => reuse(messages.get(message.id), message))
    // Two versions may use one id for different messages and calls, so nothing is carried from one to the other.
    messages.replace([], start)
    calls.reindex('unknown')
    messages.replace(incoming, start)
    calls.reindex('unknown')
    for (const [id, note] of branch.notes ?? []) messages.annotate(id, note)
    for (const [id, phase] of branch.calls ?? []) if (calls.get(id)) calls.setPhase(calls.get(id)!, phase)
    for (const { after, versions } of branch.forks ?? []) this.forks.set(after, versions)
    this.interrupts.all = branch.interrupts ?? []
    if (branch.state !== undefined) this.state.reset(branch.state)
  }

  /**
   * Keeps everything from `position` on as a version, and starts an empty one with `state`.
   * Gives the function that goes back if the new version is still empty, and says whether it did.
   */
  fork(position: number, state: unknown): () => boolean {
    const { current } = this.messages
    if (position >= current.length) return () => false
    const after = current[position - 1]?.id ?? null
    const shown = this.versionsAfter(after).indexOf(null)
    this.show(after, this.versionsAfter(after).length, { messages: [], state })
    return () => {
      if ((this.messages.current.at(-1)?.id ?? null) !== after || !this.forks.has(after)) return false
      const { edits } = this.state
      this.show(after, shown)
      this.state.edits = edits
      return true
    }
  }

  /** Whether version `index` of the fork at `messageId` is another than the one shown. Throws if there is none. */
  hasVersion(messageId: string, index: number): boolean {
    const version = this.forks.get(this.forkBefore(messageId)!)?.[index]
    if (version === undefined) throw new RangeError(`Message "${messageId}" has no version ${index}.`)
    return version !== null
  }

  switchTo(messageId: string, index: number): void {
    if (this.hasVersion(messageId, index)) this.show(this.forkBefore(messageId)!, index)
  }

  /** The first message of each version that is shown, and its place among the versions. */
  heads(): Map<string, MessageInfo['branch']> {
    const heads = new Map<string, MessageInfo['branch']>()
    for (const [after, versions] of this.forks) {
      const head = this.messages.current[this.startOf(after)]
      if (head) heads.set(head.id, { index: versions.indexOf(null), count: versions.length })
    }
    return heads
  }

  /** The fork that a message starts, or else the one that its turn starts. */
  private forkBefore(id: string): Fork['after'] | undefined {
    const position = this.messages.positionOf(id)
    if (position === undefined) return undefined
    const anchors = [position, this.turnStart(position)].map(
      (at) => this.messages.current[at - 1]?.id ?? null,
    )
    return anchors.find((after) => this.forks.has(after))
  }

  private startOf(after: Fork['after']): number {
    return after === null ? 0 : this.messages.positionOf(after)! + 1
  }

  private versionsAfter(after: Fork['after']): Fork['versions'] {
    return this.forks.get(after) ?? [null]
  }

  private show(after: Fork['after'], index: number, fresh?: SavedBranch) {
    const position = this.startOf(after)
    const versions = [...this.versionsAfter(after)]
    const incoming = fresh ?? versions[index]!
    versions[versions.indexOf(null)] = this.describe(position)
    versions[index] = null
    this.restore(incoming, position)
    // An empty version has no message to switch back from.
    const kept = versions.filter((version) => version?.messages.length !== 0)
    if (kept.length > 1) this.forks.set(after, kept)
    else this.forks.delete(after)
  }

  private moveFork(from: string, to: Fork['after']) {
    const versions = this.forks.get(from)
    if (!versions) return
    this.forks.delete(from)
    const there = this.forks.get(to)
    this.forks.set(to, there ? [...there, ...versions.filter(Boolean)] : versions)
  }
}
