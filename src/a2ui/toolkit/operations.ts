import { isObject, member, type JsonObject } from '../../json/value.js'
import { capabilities } from '../catalog/capabilities.js'
import type { Catalog } from '../catalog/catalog.js'
import { ENVELOPE_KEY } from '../wire/envelope.js'
import {
  KINDS,
  isV1,
  type AgentMessage,
  type ComponentMessage,
  type Theme,
  type Version,
} from '../wire/messages.js'
import { isWritable, pathTo } from './data-changes.js'

/** The versions that the toolkit writes. */
export type WriteVersion = 'v0.9' | 'v0.9.1' | '1.0'

/** Models often leave the stamp off. */
export function withVersion(message: unknown, version: Version): unknown {
  const lacks = isObject(message) && message.version === undefined && KINDS.some((kind) => kind in message)
  return lacks ? { version, ...message } : message
}

/** The ids under which catalogs go in a version. The basic catalog has another in each. */
export const catalogIds = (catalogs: readonly Catalog[], version: WriteVersion): string[] =>
  member(capabilities(catalogs, { version })[version], 'supportedCatalogIds') as string[]

export const catalogIdIn = (catalog: Catalog, version: WriteVersion): string =>
  catalogIds([catalog], version)[0] ?? catalog.id

/** `dynamic-surface`, then `dynamic-surface-2` and so on: the first that is not taken, counting from `first`. */
export function nextSurfaceId(taken: Iterable<string> = [], first = 1): string {
  const used = new Set(taken)
  for (let count = first; ; count++) {
    const id = count === 1 ? 'dynamic-surface' : `dynamic-surface-${count}`
    if (!used.has(id)) return id
  }
}

export interface SurfaceSettings {
  /** v1.0 has no theme. */
  theme?: Theme
  sendDataModel?: boolean
}

export interface SurfaceContent<Component = ComponentMessage> extends SurfaceSettings {
  surfaceId?: string
  /** `update` changes a surface that exists. The default is `create`. */
  intent?: 'create' | 'update'
  /** In an update, each replaces the component with its id, and the others stay. */
  components?: readonly Component[]
  /** In an update, each key replaces that key of the data model, and the others stay. */
  data?: JsonObject
}

/** The message that writes `value` at `path`. `undefined` deletes, which each version says in its own way. */
export function dataMessage(version: Version, surfaceId: string, path: string, value: unknown): AgentMessage {
  const given = value === undefined ? isV1(version) && { value: null } : { value }
  return { version, updateDataModel: { surfaceId, path, ...given } } as AgentMessage
}

/** The messages that draw or change one surface. They are not validated. */
export function surfaceMessages(
  content: SurfaceContent,
  catalog: Catalog,
  version: WriteVersion,
): AgentMessage[] {
  const { surfaceId = nextSurfaceId(), intent = 'create', components, data, theme, sendDataModel } = content
  const messages: AgentMessage[] = []
  const write = (path: string, value: unknown) => messages.push(dataMessage(version, surfaceId, path, value))
  if (intent === 'create') {
    const catalogId = catalogIdIn(catalog, version)
    const settings = { ...(theme && !isV1(version) && { theme }), ...(sendDataModel && { sendDataModel }) }
    messages.push({ version, createSurface: { surfaceId, catalogId, ...settings } })
  }
  if (components?.length) messages.push({ version, updateComponents: { surfaceId, components } })
  if (intent === 'create' && data) write('/', data)
  else
    for (const [key, value] of Object.entries(data ?? {})) {
      // No path can name the other keys, so no binding reads them.
      if (value !== undefined && isWritable([key, true])) write(pathTo('/', key), value)
    }
  return messages
}

/** The form in which a tool result or an activity carries messages. */
export const toEnvelope = (messages: readonly AgentMessage[]) => ({ [ENVELOPE_KEY]: messages })
