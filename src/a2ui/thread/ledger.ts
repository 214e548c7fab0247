import { addTo, haveSameItems } from '../../json/collections.js'
import { reuse } from '../../json/value.js'
import type { Message } from '../../protocol/types.js'
import { listEntries, type SurfaceEntry } from './entries.js'
import { findSources, withoutEchoes, type Source, type Step } from './sources.js'

function bySurface(sources: readonly Source[]): Map<string, Step[]> {
  const groups = new Map<string, Step[]>()
  for (const { steps } of sources) for (const step of steps) addTo(groups, step.surfaceId, step)
  return groups
}

/** All of a source that entries and echoes depend on. Most snapshots of one message agree on it. */
function outlineOf({ messageId, toolCallId, steps, progress }: Source): string {
  const changes = steps
    .map(({ surfaceId, operations, problem }) =>
      JSON.stringify([surfaceId, problem, operations.map(({ type, version }) => [type, version])]),
    )
    .filter((change, at, all) => change !== all[at - 1])
  return JSON.stringify([messageId, toolCallId, changes, progress?.status === 'building' || progress])
}

/** What a thread's messages say of each surface, and what there is to show at each message. */
export class Ledger {
  entries: readonly SurfaceEntry[] = []
  byMessage = new Map<string, SurfaceEntry>()
  running = false
  private messages: readonly Message[] = []
  private steps = new Map<string, Step[]>()
  /** The sources as they were when the thread last rested. Any other is the present run's. */
  private settled = new Set<Source>()
  private hasLive = false

  /** The A2UI messages of these surfaces, in the thread's order for each. */
  messagesOf(surfaceIds: readonly string[]): unknown[] {
    return surfaceIds.flatMap((id) => this.steps.get(id) ?? []).map(({ raw }) => raw)
  }

  /** Gives the surfaces whose messages changed. */
  update(messages: readonly Message[], running: boolean): string[] {
    const before = this.messages
    this.messages = messages
    this.running = running
    if (!running && this.hasLive) return this.rebuild()
    if (messages === before) return []
    let from = 0
    while (from < before.length && before[from] === messages[from]) from++
    const [gone, came] = [findSources(before.slice(from)), findSources(messages.slice(from))]
    if (haveSameItems(gone, came)) return []
    const isNextSnapshot = (old: Source, at: number) =>
      old === came[at] ||
      (old.toolCallId === undefined && !this.settled.has(old) && outlineOf(old) === outlineOf(came[at]!))
    if (gone.length !== came.length || !gone.every(isNextSnapshot)) return this.rebuild()
    return [...new Set(gone.flatMap((old, at) => (old === came[at] ? [] : this.replace(old, came[at]!))))]
  }

  /** Swaps the steps of a source for those of its next snapshot, and looks at no other surface. */
  private replace(old: Source, next: Source): string[] {
    const news = bySurface([next])
    return [...bySurface([old])].map(([surfaceId, olds]) => {
      const all = this.steps.get(surfaceId)!
      const at = all.lastIndexOf(olds[0]!)
      this.steps.set(surfaceId, all.slice(0, at).concat(news.get(surfaceId)!, all.slice(at + olds.length)))
      return surfaceId
    })
  }

  private rebuild(): string[] {
    const sources = findSources(this.messages)
    if (!this.running) this.settled = new Set(sources)
    const distinct = withoutEchoes(sources)
    const live = new Set(sources.filter((each) => !this.settled.has(each)).map(({ messageId }) => messageId))
    this.hasLive = live.size > 0
    this.entries = reuse(this.entries, listEntries(distinct, live))
    this.byMessage = new Map(this.entries.map((entry) => [entry.messageId, entry]))
    const before = this.steps
    const after = (this.steps = bySurface(distinct))
    return [...new Set([...after.keys(), ...before.keys()])].filter(
      (id) => !haveSameItems(before.get(id), after.get(id)),
    )
  }
}
