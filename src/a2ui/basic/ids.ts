export const BASIC_CATALOG_ID = 'https://a2ui.org/specification/v0_9/catalogs/basic/catalog.json'

/** The basic catalog in the other versions, and by the name that the AG-UI packages give it. */
export const BASIC_CATALOG_ALIASES = [
  'https://a2ui.org/specification/v0_9/basic_catalog.json',
  'https://a2ui.org/specification/v0_9_1/catalogs/basic/catalog.json',
  'https://a2ui.org/specification/v1_0/catalogs/basic/catalog.json',
  'https://a2ui.org/specification/v0_8/standard_catalog_definition.json',
] as const
