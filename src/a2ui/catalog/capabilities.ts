import type { JsonObject } from '../../json/value.js'
import { isV1, type Version } from '../wire/messages.js'
import type { Catalog } from './catalog.js'
import { catalogSchema } from './write-schema.js'

const SPECIFICATION = 'https://a2ui.org/specification/'

export interface CapabilityOptions {
  /** `v0.9` unless given. */
  version?: Version
  /** Catalogs to send whole, for an agent that accepts inline catalogs. */
  inline?: readonly Catalog[]
}

/** What a renderer with these catalogs tells an agent, keyed by version. */
export function capabilities(catalogs: readonly Catalog[], options: CapabilityOptions = {}): JsonObject {
  const { version = 'v0.9', inline } = options
  const ids = [...new Set(catalogs.flatMap(({ id, aliases }) => [id, ...aliases]))]
  // An agent takes the first id that it knows, so the specification's ids for other versions are left out.
  const folder = isV1(version) ? 'v1_0' : version === 'v0.8' ? 'v0_8' : 'v0_9'
  const isForVersion = (id: string) => !id.startsWith(SPECIFICATION) || id.startsWith(SPECIFICATION + folder)
  const body = {
    supportedCatalogIds: ids.filter(isForVersion),
    ...(inline && { inlineCatalogs: inline.map((each) => catalogSchema(each, { version, inline: true })) }),
  }
  return version === 'v0.8' ? body : { [version]: body }
}
