import { isObject, member, parseJson } from '../../json/value.js'
import type { Context } from '../../protocol/types.js'
import { DEFAULT_CATALOGS } from '../basic/catalog.js'
import { findCatalog, type Catalog } from '../catalog/catalog.js'
import { CATALOG_CONTEXT } from '../thread/catalog-context.js'
import { negotiateCatalog, readSentCatalog, underId } from '../toolkit/negotiate.js'

export const isCatalogContext = ({ description }: Context): boolean => description === CATALOG_CONTEXT

/** Some clients only list their catalogs, one `- <id>` a line. */
function listedIds(context: readonly Context[]): string[] {
  const listing = context.find(({ description }) => description.includes('A2UI catalog'))
  return Array.from(listing?.value.matchAll(/^[ \t]*- (\S+)/gm) ?? [], (match) => match[1]!)
}

/**
 * The catalog that a run's client advertised, or `undefined` if it named none. `known` supplies a catalog that is
 * only named. It throws an `A2uiError` if the client's cannot be read or is not known.
 */
export function advertisedCatalog(
  { context = [] }: { context?: readonly Context[] },
  known: readonly Catalog[] = DEFAULT_CATALOGS,
): Catalog | undefined {
  const entry = context.find(isCatalogContext)
  if (!entry) {
    const supportedCatalogIds = listedIds(context)
    return supportedCatalogIds.length > 0 ? negotiateCatalog(known, { supportedCatalogIds }) : undefined
  }
  const schema = parseJson(entry.value)
  const sent = readSentCatalog(schema)
  if (Object.keys(sent.components).length === 0)
    return negotiateCatalog(known, { supportedCatalogIds: [sent.id] })
  const same = findCatalog(known, sent.id)
  if (!same) return sent
  // The convention has no place for functions, but a renderer of a known catalog has that catalog's.
  const functions = isObject(member(schema, 'functions')) ? sent.functions : same.functions
  return { ...underId(same, sent.id), components: sent.components, functions, schema: undefined }
}
