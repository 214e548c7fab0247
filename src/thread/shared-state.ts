import { merge } from '../json/merge.js'
import { PatchedDocument, type Operation } from '../json/patch.js'
import { formatPointer } from '../json/pointer.js'
import { applyRecipe } from '../json/recipe.js'
import { isObject, member, reuse, type JsonObject } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import type { StateEdits } from './saved.js'
import type { ToolCall } from './types.js'

interface Preview {
  toolCallId: string
  argument: string | undefined
  /** The agent's value when the call last streamed. Once that changes, the real value has come. */
  replaces: unknown
}

/** The agent's state, kept apart so that its deltas always apply, with the person's edits laid over it. */
export class SharedState {
  /** A delta failed since the last snapshot. */
  stale = false
  edits: StateEdits | undefined
  /** The person has had a hand in the state, at any time. */
  touched = false
  private readonly agent: PatchedDocument
  private readonly conflicts = new Set<string>()
  private readonly previews = new Map<string, Preview>()
  private merged: { agent: unknown; edits: StateEdits; value: unknown } | undefined
  private shown: unknown

  constructor(
    initial: unknown,
    private readonly report: (diagnostic: Diagnostic) => void,
  ) {
    this.agent = new PatchedDocument(initial)
  }

  get agentValue(): unknown {
    return this.agent.seal()
  }

  /** The state with the person's edits. */
  get value(): unknown {
    const { edits, merged, agentValue: agent } = this
    if (!edits) return agent
    if (merged?.edits === edits && merged.agent === agent) return merged.value
    const value = reuse(
      merged?.value,
      merge(edits.base, edits.mine, agent, (path) => this.conflict(formatPointer(path))),
    )
    this.merged = { agent, edits, value }
    return value
  }

  snapshot(value: unknown): void {
    this.agent.set(value)
    this.stale = false
  }

  /** Gives the problem if the delta does not apply. */
  delta(operations: readonly Operation[]): string | undefined {
    const problem = this.agent.apply(operations)
    if (problem) this.stale = true
    return problem
  }

  edit(update: unknown): void {
    const { value } = this
    this.edits = { base: this.agentValue, mine: reuse(value, applyRecipe(value, update)) }
    this.touched = true
  }

  /** Takes the edits into the state, once no delta can come that is based on the agent's own. */
  commit(): void {
    this.agent.set(this.value)
    this.edits = this.merged = undefined
    this.conflicts.clear()
  }

  /** Makes `value` the state of both sides, as when a request carries it to the agent. */
  reset(value: unknown): void {
    this.commit()
    this.snapshot(value)
    this.endPreviews()
  }

  /** Shows a call's argument (or all of them) at `key` while it streams. */
  preview(key: string, toolCallId: string, argument: string | undefined): void {
    this.previews.set(key, { toolCallId, argument, replaces: member(this.agentValue, key) })
  }

  endPreviews(): void {
    this.previews.clear()
  }

  /** The state to show: `value` with the previews. */
  seal(calls: ReadonlyMap<string, ToolCall>): unknown {
    const { value } = this
    const predicted: [string, unknown][] = []
    for (const [key, preview] of this.previews) {
      const call = calls.get(preview.toolCallId)
      const real = member(this.agentValue, key)
      if (call?.status === 'streaming') preview.replaces = real
      const guess = preview.argument === undefined ? call?.args : member(call?.args, preview.argument)
      const edited = member(value, key) !== real
      if (guess !== undefined && real === preview.replaces && !edited) predicted.push([key, guess])
    }
    if (predicted.length === 0) return (this.shown = value)
    const previewed: JsonObject = { ...(isObject(value) ? value : {}), ...Object.fromEntries(predicted) }
    return (this.shown = reuse(this.shown, previewed))
  }

  private conflict(path: string) {
    if (this.conflicts.has(path)) return
    this.conflicts.add(path)
    const message = `The person and the agent both changed the state at "${path}". The person's value stays.`
    this.report({ code: 'state-conflict', message })
  }
}
