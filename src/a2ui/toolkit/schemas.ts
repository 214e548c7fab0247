import type { JsonSchema } from '../../json/schema.js'
import { isContainer, isObject, member, type JsonObject } from '../../json/value.js'
import type { Catalog } from '../catalog/catalog.js'
import { catalogSchema } from '../catalog/write-schema.js'
import { quote } from '../wire/issues.js'
import { A2uiError } from './error.js'
import { catalogIdIn, type WriteVersion } from './operations.js'
import { commonTypesSchema, messagesSchema } from './protocol-schemas.js'

/** The three JSON Schemas that together say what a model may write. */
export interface SchemaBundle {
  catalog: JsonSchema
  messages?: JsonSchema
  commonTypes?: JsonSchema
}

export function schemaBundle(
  catalog: Catalog,
  { version = 'v0.9' }: { version?: WriteVersion } = {},
): SchemaBundle {
  return {
    catalog: { ...catalogSchema(catalog, { version }), catalogId: catalogIdIn(catalog, version) },
    messages: messagesSchema(version),
    commonTypes: commonTypesSchema(version),
  }
}

const pick = <Item>(items: Readonly<Record<string, Item>>, keeps: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(items).filter(([name]) => keeps(name)))

const refOf = (schema: unknown) => {
  const ref = member(schema, '$ref')
  return typeof ref === 'string' ? ref : ''
}

/** The names of the `$defs` that `schema` refers to: its own document's, or with `file` that one's. */
function defsUsedBy(schema: unknown, file = ''): string[] {
  if (!isContainer(schema)) return []
  const [document = '', name] = refOf(schema).split('#/$defs/')
  const own = name && (file ? document.endsWith(file) : !document) ? name.split('/', 1) : []
  return own.concat(Object.values(schema).flatMap((each) => defsUsedBy(each, file)))
}

/** `document` with only the `$defs` that `used` or the rest of the document leads to. */
function dropUnusedDefs({ $defs, ...rest }: JsonSchema, used: string[] = []): JsonSchema {
  if (!isObject($defs)) return rest
  const kept = new Set([...used, ...defsUsedBy(rest)])
  for (const name of kept) for (const next of defsUsedBy(member($defs, name))) kept.add(next)
  return { ...rest, $defs: pick($defs, (name) => kept.has(name)) }
}

/** A union with only the choices that refer to `names`. */
function narrow(union: JsonSchema, keeps: (name: string) => boolean): JsonObject {
  if (!Array.isArray(union.oneOf)) return union
  return { ...union, oneOf: union.oneOf.filter((choice) => keeps(refOf(choice).split('/').at(-1)!)) }
}

function keeper(names: readonly string[], all: unknown, kind: string) {
  const unknown = names.find((name) => member(all, name) === undefined)
  if (unknown !== undefined) throw new A2uiError('catalog', `There is no ${kind} ${quote(unknown)} to keep.`)
  return (name: string) => names.includes(name)
}

function keepComponents(schema: JsonSchema, names: readonly string[]): JsonSchema {
  const keeps = keeper(names, schema.components, 'component')
  const union = member(schema.$defs, 'anyComponent')
  return {
    ...schema,
    components: pick((schema.components ?? {}) as JsonObject, keeps),
    ...(isObject(union) && { $defs: { ...(schema.$defs as object), anyComponent: narrow(union, keeps) } }),
  }
}

/** A catalog with only the named components, for both the prompt and the validator. */
export function pruneCatalog(catalog: Catalog, components: readonly string[]): Catalog {
  return {
    ...catalog,
    components: pick(catalog.components, keeper(components, catalog.components, 'component')),
    schema: catalog.schema && keepComponents(catalog.schema, components),
  }
}

/** Keeps the named components and messages (such as `UpdateComponentsMessage`), and the types that they use. */
export function pruneSchemas(
  bundle: SchemaBundle,
  keep: { components?: readonly string[]; messages?: readonly string[] } = {},
): SchemaBundle {
  const catalog = keep.components ? keepComponents(bundle.catalog, keep.components) : bundle.catalog
  let { messages, commonTypes } = bundle
  if (messages && keep.messages)
    messages = dropUnusedDefs(narrow(messages, keeper(keep.messages, messages.$defs, 'message')))
  commonTypes &&= dropUnusedDefs(commonTypes, defsUsedBy([catalog, messages], 'common_types.json'))
  return { catalog, messages, commonTypes }
}

const STRICT = ['additionalProperties', 'unevaluatedProperties']

/** A schema, or a bundle, without the keywords that forbid other properties. Some providers refuse them. */
export function loosenSchema<Schema>(schema: Schema): Schema {
  if (!isContainer(schema)) return schema
  if (Array.isArray(schema)) return schema.map(loosenSchema) as Schema
  const kept = Object.entries(schema).filter(([key, value]) => value !== false || !STRICT.includes(key))
  return Object.fromEntries(kept.map(([key, value]) => [key, loosenSchema(value)])) as Schema
}

/** A bundle as a section of a prompt, under the markers that other A2UI toolkits use. */
export function renderSchemas({ catalog, messages, commonTypes }: SchemaBundle): string {
  const hasTypes = Object.keys(commonTypes?.$defs ?? {}).length > 0
  const sections = [
    '---BEGIN A2UI JSON SCHEMA---',
    messages && `### Server To Client Schema:\n${JSON.stringify(messages)}`,
    hasTypes && `### Common Types Schema:\n${JSON.stringify(commonTypes)}`,
    `### Catalog Schema:\n${JSON.stringify(catalog)}`,
    '---END A2UI JSON SCHEMA---',
  ]
  return sections.filter(Boolean).join('\n\n')
}
