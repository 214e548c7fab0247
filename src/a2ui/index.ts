export { basicCatalog } from './basic/catalog.js'
export { basicFunctions } from './basic/functions.js'
export { BASIC_CATALOG_ID } from './basic/ids.js'
export { capabilities, type CapabilityOptions } from './catalog/capabilities.js'
export {
  defineCatalog,
  type Catalog,
  type ComponentDefinition,
  type FunctionContext,
  type FunctionDefinition,
  type Prop,
  type Props,
} from './catalog/catalog.js'
export { readCatalog } from './catalog/read-schema.js'
export { catalogSchema } from './catalog/write-schema.js'
export { createSurfaceStore, type SurfaceStore } from './create-store.js'
export type { SurfaceOptions } from './runtime/options.js'
export type { SurfaceInfo } from './runtime/store.js'
export { a2aExtension, readA2a, toA2aPart } from './transports/a2a.js'
export { mcpLayoutUri, mcpMeta, readMcp, toMcpCall } from './transports/mcp.js'
export { A2UI_MIME_TYPE, rendererMetadata, type MetadataOptions } from './transports/metadata.js'
export { validate, type ValidateOptions } from './validate/validate.js'
export type { Issue, IssueCode } from './wire/issues.js'
export type {
  Action,
  AgentMessage,
  ComponentMessage,
  Messages,
  RendererMessage,
  SurfaceError,
  Theme,
  Version,
} from './wire/messages.js'
