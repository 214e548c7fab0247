import { member, type JsonObject } from '../../json/value.js'
import { basicCatalog } from '../basic/catalog.js'
import { findFunction, returnTypeOf, type Catalog } from '../catalog/catalog.js'
import { validate } from '../validate/validate.js'
import { isV1, type AgentMessage, type ComponentMessage } from '../wire/messages.js'
import type { ActionInput, ComponentOf, DataBinding, FunctionCall } from './builder-types.js'
import { refuseIssues } from './error.js'
import {
  catalogIdIn,
  dataMessage,
  surfaceMessages,
  type SurfaceContent,
  type SurfaceSettings,
  type WriteVersion,
} from './operations.js'

export interface Builder<C extends Catalog = typeof basicCatalog, V extends WriteVersion = 'v0.9'> {
  /** A value from the data model. In a template, a path with no leading `/` reads the item. */
  bind(path: string): DataBinding<V>
  /** A call to one of the catalog's functions. */
  call(name: string, args?: JsonObject): FunctionCall<V>
  /** An action that goes to the agent, with the bindings in `context` resolved. */
  event(name: string, context?: JsonObject): ActionInput<V>

  /** All the messages that draw a surface, or that change one. */
  surface(content: SurfaceContent<ComponentOf<C, V>>): AgentMessage[]
  createSurface(surfaceId: string, settings?: SurfaceSettings): AgentMessage
  updateComponents(surfaceId: string, components: readonly ComponentOf<C, V>[]): AgentMessage
  /** Replaces the value at `path`, by default the whole model. `undefined` deletes it. */
  updateDataModel(surfaceId: string, value: unknown, path?: string): AgentMessage
  deleteSurface(surfaceId: string): AgentMessage

  /** v1.0 only: asks the renderer to run a function. */
  callRendererFunction(this: Builder<C, '1.0'>, id: string, name: string, args?: JsonObject): AgentMessage
  /** v1.0 only: answers the renderer's `callAgentFunction`. */
  agentFunctionResponse(
    this: Builder<C, '1.0'>,
    id: string,
    outcome: { value: unknown } | { error: { code: string; message: string } },
  ): AgentMessage
}

/** v1.0 marks the keys that all components share, so that a catalog is free to use their names. */
export function markSharedKeys(component: ComponentMessage, catalog: Catalog): ComponentMessage {
  const props = member(member(catalog.components, component.component), 'props')
  const isShared = (key: string) => (key === 'checks' || key === 'accessibility') && !member(props, key)
  const entries = Object.entries(component).map(([key, value]) => [isShared(key) ? `@${key}` : key, value])
  return Object.fromEntries(entries) as ComponentMessage
}

/**
 * Writes messages for one catalog and version. A wrong component or prop does not compile, and what types cannot
 * see, such as a child that is not defined, throws an `A2uiError`.
 *
 * @example
 * const ui = createBuilder()
 * ui.surface({ components: [{ id: 'root', component: 'Text', text: ui.bind('/name') }], data: { name: 'Ada' } })
 */
export function createBuilder<C extends Catalog = typeof basicCatalog, V extends WriteVersion = 'v0.9'>(
  options: { catalog?: C; version?: V } = {},
): Builder<C, V> {
  const catalog: Catalog = options.catalog ?? basicCatalog
  const version: WriteVersion = options.version ?? 'v0.9'
  const mark = isV1(version) ? '@' : ''
  const marked = (components: readonly unknown[] = []) =>
    (components as ComponentMessage[]).map((each) => (mark ? markSharedKeys(each, catalog) : each))
  const checked = (messages: AgentMessage[], incremental?: boolean) => {
    refuseIssues(validate(messages, { catalogs: [catalog], incremental }))
    return messages
  }
  const one = (message: AgentMessage) => checked([message], true)[0]!
  const create = (content: SurfaceContent) => surfaceMessages(content, catalog, version)

  function call(name: string, args: JsonObject = {}): JsonObject {
    if (mark) return { '@call': name, args }
    const definition = findFunction([catalog], undefined, name)
    const returnType = definition ? returnTypeOf(definition) : 'any'
    return { call: name, args, ...(returnType !== 'any' && { returnType }) }
  }

  return {
    bind: (path) => ({ [`${mark}path`]: path }) as DataBinding<V>,
    call: call as Builder<C, V>['call'],
    event: (name, context) => ({ event: { name, ...(context && { context }) } }),
    surface: (content) => checked(create({ ...content, components: marked(content.components) })),
    createSurface: (surfaceId, settings) => one(create({ ...settings, surfaceId })[0]!),
    updateComponents: (surfaceId, components) =>
      one({ version, updateComponents: { surfaceId, components: marked(components) } }),
    updateDataModel: (surfaceId, value, path = '/') => one(dataMessage(version, surfaceId, path, value)),
    deleteSurface: (surfaceId) => one({ version, deleteSurface: { surfaceId } }),
    callRendererFunction(functionCallId, name, args = {}) {
      const callFunction = { '@call': name, args, catalogId: catalogIdIn(catalog, version) }
      return { version, callRendererFunction: { functionCallId, callFunction } }
    },
    agentFunctionResponse: (functionCallId, outcome) => ({
      version,
      agentFunctionResponse: { functionCallId, ...outcome },
    }),
  }
}
