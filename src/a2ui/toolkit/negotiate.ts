import { listOf } from '../../json/collections.js'
import type { JsonSchema } from '../../json/schema.js'
import { isObject, member, type JsonObject } from '../../json/value.js'
import { findCatalog, type Catalog } from '../catalog/catalog.js'
import { readCatalog } from '../catalog/read-schema.js'
import { quote } from '../wire/issues.js'
import { STAMPS, messageOf } from '../wire/messages.js'
import { A2uiError } from './error.js'
import { catalogIds, type WriteVersion } from './operations.js'

export interface NegotiationOptions {
  version?: WriteVersion
  /** Whether a renderer may send catalogs of its own. Their text reaches the prompt, so the default is `false`. */
  acceptInline?: boolean
}

/** What an agent with these catalogs tells a renderer, keyed by version. */
export function agentCapabilities(
  catalogs: readonly Catalog[],
  options: NegotiationOptions = {},
): JsonObject {
  const { version = 'v0.9', acceptInline = false } = options
  return {
    [version]: { supportedCatalogIds: catalogIds(catalogs, version), acceptsInlineCatalogs: acceptInline },
  }
}

/** The same catalog, under the id by which a renderer knows it. */
export function underId(catalog: Catalog, id: string): Catalog {
  if (id === catalog.id) return catalog
  const schema = catalog.schema && { ...catalog.schema, catalogId: id }
  return { ...catalog, id, aliases: [catalog.id, ...catalog.aliases], schema }
}

/** `readCatalog` for a schema that a renderer sent. */
export function readSentCatalog(schema: unknown): Catalog {
  try {
    if (!isObject(schema)) throw new Error('It is not a JSON object.')
    return readCatalog(schema)
  } catch (error) {
    throw new A2uiError('catalog', `The renderer's catalog cannot be read. ${messageOf(error)}`)
  }
}

function addInline(base: Catalog, sent: unknown): Catalog {
  const inline = readSentCatalog(isObject(sent) ? { catalogId: base.id, ...sent } : sent)
  const components = { ...base.components, ...inline.components }
  const functions = { ...base.functions, ...inline.functions }
  const merged = { ...base, components, functions, schema: undefined }
  const [own, theirs] = [base.schema, inline.schema as JsonSchema]
  // Where either has more than components, the schema is written afresh, so that its unions list everything.
  if (!own || own.$defs || theirs.$defs || theirs.functions || !isObject(theirs.components)) return merged
  return {
    ...merged,
    schema: { ...own, components: { ...(own.components as object), ...theirs.components } },
  }
}

/**
 * The catalog to write for: the renderer's first that the agent has, or with no preference the agent's first.
 * Inline catalogs are merged into it. `capabilities` is the renderer's, with or without the version as a key.
 */
export function negotiateCatalog(
  catalogs: readonly Catalog[],
  capabilities?: unknown,
  { version = 'v0.9', acceptInline = false }: NegotiationOptions = {},
): Catalog {
  if (!catalogs[0]) throw new A2uiError('catalog', 'The agent has no catalog.')
  const stamps = [version, ...STAMPS]
  const offer = stamps.map((stamp) => member(capabilities, stamp)).find(isObject) ?? capabilities
  const ids = listOf(member(offer, 'supportedCatalogIds')).filter((id) => typeof id === 'string')
  const inline = listOf(member(offer, 'inlineCatalogs'))
  if (inline.length > 0 && !acceptInline)
    throw new A2uiError('catalog', 'The renderer sent inline catalogs, which this agent does not accept.')
  const id = ids.find((each) => findCatalog(catalogs, each))
  if (id === undefined && ids.length > 0 && inline.length === 0) {
    const own = catalogs.map((each) => each.id).join(', ')
    throw new A2uiError(
      'catalog',
      `No catalog is shared. The renderer has ${quote(ids)}, and the agent ${own}.`,
    )
  }
  return inline.reduce(addInline, id === undefined ? catalogs[0] : underId(findCatalog(catalogs, id)!, id))
}
