import { addTo } from '../../json/collections.js'
import type { ComponentSource, Operation, SurfaceSettings } from '../wire/operations.js'
import { messageOf, type Version } from '../wire/messages.js'
import { DataModel } from './data-model.js'

/** What an agent's operations say about one surface, with nothing drawn and nothing typed. */
export interface SurfaceDocument {
  version: Version
  /** `undefined` if the operations only update the surface. */
  settings: SurfaceSettings | undefined
  components: Map<string, ComponentSource>
  data: unknown
}

/** The operations of each surface, in order. Function calls and their answers belong to none. */
export function groupBySurface(operations: readonly Operation[]): Map<string, Operation[]> {
  const groups = new Map<string, Operation[]>()
  for (const operation of operations)
    if (operation.type !== 'call' && operation.type !== 'response')
      addTo(groups, operation.surfaceId, operation)
  return groups
}

/** The operations after the last deletion: those that describe the surface as it is now. */
export const sinceDeletion = (operations: readonly Operation[]): Operation[] =>
  operations.slice(operations.findLastIndex(({ type }) => type === 'delete') + 1)

/** Folds the operations of one life of one surface. `refuse` hears of each write that cannot be made. */
export function foldDocument(
  operations: readonly Operation[],
  refuse?: (message: string, operation: Operation) => void,
): SurfaceDocument {
  const components = new Map<string, ComponentSource>()
  const data = new DataModel()
  let settings: SurfaceSettings | undefined
  for (const operation of operations) {
    if (operation.type === 'create') settings = operation.settings
    if (operation.type === 'components')
      for (const each of operation.components) components.set(each.id, each)
    if (operation.type !== 'data' || (operation.seed && data.get(operation.keys) !== undefined)) continue
    try {
      data.set(operation.keys, operation.value)
    } catch (error) {
      refuse?.(messageOf(error), operation)
    }
  }
  return { version: operations[0]?.version ?? 'v0.9', settings, components, data: data.get([]) }
}
