import type { Catalog } from '../catalog/catalog.js'
import { foldDocument, groupBySurface, sinceDeletion } from '../model/document.js'
import { validate } from '../validate/validate.js'
import { plainIssue, quote, type Issue } from '../wire/issues.js'
import type { ComponentMessage, Messages, Version } from '../wire/messages.js'
import { listMessages, readOperations } from '../wire/operations.js'

/** A surface as the agent's messages have left it. What a person has typed since is not in it. */
export interface SurfaceState {
  surfaceId: string
  version: Version
  catalogId: string | undefined
  components: ComponentMessage[]
  data: unknown
  deleted: boolean
}

/** Replays messages into the state of each surface that they name. The one that changed last is last. */
export function replaySurfaces(messages: Messages): SurfaceState[] {
  const { operations } = readOperations(messages)
  const lastChange = new Map(operations.map(({ surfaceId }, at) => [surfaceId, at]))
  const states = [...groupBySurface(operations)].map(([surfaceId, all]) => {
    const life = sinceDeletion(all)
    const { version, settings, components, data } = foldDocument(life)
    const list = [...components.values()].map(({ raw }) => raw as ComponentMessage)
    return {
      surfaceId,
      version,
      catalogId: settings?.catalogId,
      components: list,
      data,
      deleted: life.length === 0,
    }
  })
  return states.sort((a, b) => lastChange.get(a.surfaceId)! - lastChange.get(b.surfaceId)!)
}

/** The faults that `messages` bring. Those that `existing` already had are not theirs to mend. */
export function findNewIssues(
  messages: unknown[],
  existing: Messages = [],
  catalogs?: readonly Catalog[],
): Issue[] {
  const before = listMessages(existing)
  const own = readOperations(messages, true).issues
  if (own.length > 0 && before.length > 0) return own.map(plainIssue)
  const old = new Set(validate(before, { catalogs }).map(({ message }) => message))
  return validate([...before, ...messages], { catalogs }).filter(({ message }) => !old.has(message))
}

/** The components that `messages` define and that no one would see. Those that an edit took away are not among them. */
export function findUnattached(
  messages: unknown[],
  existing: Messages = [],
  catalogs?: readonly Catalog[],
): Issue[] {
  const written = readOperations(messages).operations.flatMap((each) =>
    each.type === 'components' ? each.components : [],
  )
  const names = new Set(written.map(({ id }) => quote(id)))
  return validate([...listMessages(existing), ...messages], { catalogs, warnings: true }).filter(
    ({ code, message }) =>
      code === 'unreachable_component' && names.has(/"(?:[^"\\]|\\.)*"/.exec(message)?.[0] ?? ''),
  )
}
