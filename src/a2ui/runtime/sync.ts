import { isEqual } from '../../json/value.js'
import { foldDocument, groupBySurface, sinceDeletion } from '../model/document.js'
import type { Messages } from '../wire/messages.js'
import { readOperations, type MessageIssue, type Operation } from '../wire/operations.js'
import type { LiveSurface } from './surface.js'

export interface SyncOptions {
  /** With `false`, the agent's function calls wait for a later `sync`. */
  calls?: boolean
  /** The surfaces that the messages are the whole account of. Others are left alone. */
  surfaceIds?: readonly string[]
}

const countDeletions = (operations: readonly Operation[]) =>
  operations.filter(({ type }) => type === 'delete').length

const isCreation = ({ type }: Operation) => type === 'create'

/** The operations that made a surface as it is now. Those before its creation were refused, other than in v0.8. */
function effective(operations: readonly Operation[]): Operation[] {
  const life = sinceDeletion(operations)
  const start = life.findIndex(isCreation)
  return life.filter(({ version }, at) => version === 'v0.8' || (start >= 0 && at >= start))
}

/** Turns each list of every message so far into the changes that it makes to the last one. */
export function createSync(
  surfaces: ReadonlyMap<string, LiveSurface>,
  apply: (operation: Operation, cumulative?: boolean) => void,
  remove: (surfaceId: string) => void,
  report: (issue: MessageIssue) => void,
) {
  const synced = new Map<string, Operation[]>()
  const answered = new Set<string>()
  const reported = new Set<string>()

  function syncSurface(surfaceId: string, after: Operation[]): void {
    const before = synced.get(surfaceId) ?? []
    const surface = surfaces.get(surfaceId)
    const life = effective(after)
    synced.set(surfaceId, after)
    if (before.every((operation, index) => isEqual(operation, after[index]))) {
      for (const operation of after.slice(before.length)) apply(operation, true)
    } else if (surface && life.length > 0 && countDeletions(before) === countDeletions(after)) {
      const refuse = (message: string) => surface.reportOnce('VALIDATION_FAILED', message, '/path')
      surface.revise(foldDocument(effective(before)), foldDocument(life, refuse))
    } else {
      remove(surfaceId)
      for (const operation of sinceDeletion(after)) apply(operation)
    }
  }

  return (messages: Messages, { calls = true, surfaceIds }: SyncOptions = {}): void => {
    const { operations, issues } = readOperations(messages)
    const keyOf = ({ surfaceId, message }: MessageIssue) => surfaceId + message
    for (const issue of issues) if (!reported.has(keyOf(issue))) report(issue)
    if (!surfaceIds) reported.clear()
    for (const issue of issues) reported.add(keyOf(issue))
    const groups = groupBySurface(operations)
    for (const id of surfaceIds ?? synced.keys()) if (!groups.has(id) && synced.delete(id)) remove(id)
    for (const [id, after] of groups) syncSurface(id, after)
    for (const operation of operations) {
      if (operation.type === 'response') apply(operation)
      if (operation.type !== 'call' || !calls || answered.has(operation.id)) continue
      answered.add(operation.id)
      apply(operation)
    }
  }
}
