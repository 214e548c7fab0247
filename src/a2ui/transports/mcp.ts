import { valueAt } from '../../json/pointer.js'
import { isObject, type JsonObject } from '../../json/value.js'
import type { SurfaceStore } from '../create-store.js'
import { isV1, type RendererMessage } from '../wire/messages.js'
import { listMessages } from '../wire/operations.js'
import { isA2uiType, rendererState, type MetadataOptions } from './metadata.js'

const META_KEY = 'org.a2ui/ui'

const decode = (base64: string) =>
  new TextDecoder().decode(Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)))

/** The A2UI messages in the result of MCP's `resources/read` or `tools/call`, other than those for a model alone. */
export function readMcp(result: unknown): unknown[] {
  if (Array.isArray(result)) return result.flatMap(readMcp)
  if (!isObject(result)) return []
  const audience = valueAt(result, ['annotations', 'audience'])
  if (Array.isArray(audience) && audience.length > 0 && !audience.includes('user')) return []
  if (isA2uiType(result.mimeType)) {
    const text = typeof result.blob === 'string' ? decode(result.blob) : result.text
    return text === undefined ? [] : listMessages(text)
  }
  const hidden = listMessages(valueAt(result, ['_meta', META_KEY, 'messages']) ?? [])
  return [...readMcp([result.contents, result.content, result.resource]), ...hidden]
}

/** The `a2ui://` resource that holds the layout for a tool or for its result. Read and apply that first. */
export function mcpLayoutUri(toolOrResult: unknown): string | undefined {
  const [own, older] = [META_KEY, 'ui'].map((key) => valueAt(toolOrResult, ['_meta', key, 'resourceUri']))
  if (typeof own === 'string') return own
  return typeof older === 'string' && older.startsWith('a2ui:') ? older : undefined
}

/** The `_meta` for an MCP request: capabilities and, where a surface asked for it, the data model. */
export function mcpMeta(store: SurfaceStore, options: MetadataOptions = {}): JsonObject {
  const { version, capabilities, dataModel } = rendererState(store, options)
  const side = isV1(version) ? 'renderer' : 'client'
  const a2ui = {
    [`${side}Capabilities`]: capabilities,
    ...(dataModel && { [`${side}DataModel`]: dataModel }),
  }
  if (!isV1(version)) return { a2ui }
  // A2UI's MCP guide and its v1.0 extension for MCP Apps name different keys, and a server may follow either.
  return { a2ui, [META_KEY]: { rendererCapabilities: capabilities, ...(dataModel && { dataModel }) } }
}

/** An action or an error as the params of `tools/call`. MCP has no tool for any other message. */
export function toMcpCall(message: RendererMessage): { name: string; arguments: JsonObject } | undefined {
  const action = message.action ?? message.userAction
  if (action) return { name: 'a2ui_action', arguments: { ...action } }
  return message.error && { name: 'a2ui_error', arguments: { ...message.error } }
}
