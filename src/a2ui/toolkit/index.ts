export { readEnvelope } from '../wire/envelope.js'
export type { ComponentOf } from './builder-types.js'
export { createBuilder, type Builder } from './builder.js'
export { A2uiError, type Part } from './error.js'
export { agentCapabilities, negotiateCatalog, type NegotiationOptions } from './negotiate.js'
export { nextSurfaceId, toEnvelope, type SurfaceContent, type WriteVersion } from './operations.js'
export { hasA2ui, parsePayload, parseReply } from './parse.js'
export { buildPrompt, renderExamples, type PromptOptions, type TranscriptEntry } from './prompt.js'
export { generateWithRecovery, type Attempt, type Recovery, type RecoveryOptions } from './recover.js'
export {
  loosenSchema,
  pruneCatalog,
  pruneSchemas,
  renderSchemas,
  schemaBundle,
  type SchemaBundle,
} from './schemas.js'
export { createStreamParser, type StreamParser, type StreamParserOptions } from './stream-parser.js'
export { replaySurfaces, type SurfaceState } from './surfaces.js'
