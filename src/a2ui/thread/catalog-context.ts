import type { Context } from '../../protocol/types.js'
import { basicCatalog } from '../basic/catalog.js'
import type { Catalog } from '../catalog/catalog.js'
import { catalogSchema } from '../catalog/write-schema.js'

/** Agents find the catalog by this exact text, which is part of the wire convention. */
export const CATALOG_CONTEXT =
  'A2UI Component Schema — available components for generating UI surfaces. Use these component names and properties when creating A2UI operations.'

/** The `context` entry that tells an agent which components it may use. */
export function catalogContext(catalog: Catalog = basicCatalog): Context {
  const { components, functions } = catalogSchema(catalog)
  return {
    description: CATALOG_CONTEXT,
    value: JSON.stringify({ catalogId: catalog.id, components, functions }),
  }
}
