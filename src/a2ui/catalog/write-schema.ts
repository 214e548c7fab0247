import { mapValues } from '../../json/collections.js'
import type { JsonSchema } from '../../json/schema.js'
import { member, type JsonObject } from '../../json/value.js'
import { descriptionOf } from '../basic/descriptions.js'
import { isV1, type Version } from '../wire/messages.js'
import {
  holdsLinks,
  returnTypeOf,
  type Catalog,
  type ComponentDefinition,
  type FunctionDefinition,
  type Prop,
  type Props,
} from './catalog.js'
import { propsIn } from './versions.js'

const LINKS = { child: 'ComponentId', children: 'ChildList', action: 'Action' }
const DYNAMIC = {
  string: 'DynamicString',
  number: 'DynamicNumber',
  boolean: 'DynamicBoolean',
  any: 'DynamicValue',
}

const common = (name: string, version: Version) => ({
  $ref: `https://a2ui.org/specification/${isV1(version) ? 'v1_0' : 'v0_9'}/common_types.json#/$defs/${name}`,
})

function objectSchema(given: Props, version: Version) {
  const props = Object.entries(propsIn(given, version))
  return {
    type: 'object',
    properties: Object.fromEntries(props.map(([name, prop]) => [name, propSchema(prop, version)])),
    required: props.filter(([, prop]) => prop.required).map(([name]) => name),
  }
}

function propSchema(prop: Prop, version: Version): JsonObject {
  const { type, items, props, anyOf, minimum, minItems } = prop
  const notes = { description: prop.description, default: prop.default }
  const isPlain = !prop.literal && !prop.enum && !anyOf
  const name = member(LINKS, type) ?? (isPlain ? member(DYNAMIC, type) : undefined)
  if (name) return { ...common(name as string, version), ...notes }
  const shape = {
    type: type === 'any' ? undefined : type,
    enum: prop.enum,
    minimum,
    minItems,
    items: items && propSchema({ literal: true, ...items }, version),
    ...(props && { ...objectSchema(props, version), additionalProperties: false }),
  }
  const shapes: JsonObject[] = anyOf?.map((each) => propSchema({ literal: true, ...each }, version)) ?? [
    shape,
  ]
  if (!prop.literal && !holdsLinks(prop)) shapes.push(common('DataBinding', version))
  return { ...(shapes.length > 1 ? { anyOf: shapes } : shapes[0]), ...notes }
}

function componentSchema(definition: ComponentDefinition, version: Version) {
  const { name, allowedParents, allowedChildren } = definition
  const { properties, required } = objectSchema(definition.props, version)
  const parts = [!isV1(version) && 'ComponentCommon', definition.checkable && 'Checkable'].filter(Boolean)
  return {
    type: 'object',
    description: descriptionOf(definition),
    allOf: parts.length > 0 ? parts.map((part) => common(part as string, version)) : undefined,
    properties: { component: { const: name }, ...properties, weight: { type: 'number' } },
    required: ['component', ...required],
    ...(isV1(version)
      ? { allowedParents, allowedChildren }
      : { unevaluatedProperties: definition.open ?? false }),
  }
}

function functionSchema(definition: FunctionDefinition, version: Version, inline: boolean) {
  const { name, returns, allowedCallers, requiresUserActivation } = definition
  const description = descriptionOf(definition)
  const args = {
    ...objectSchema(definition.args, version),
    anyOf: definition.needsOneOf?.map((key) => ({ required: [key] })),
    unevaluatedProperties: false,
  }
  const key = isV1(version) ? '@call' : 'call'
  const properties = { [key]: { const: name }, args }
  const schema = { type: 'object', description, properties, required: [key, 'args'] }
  if (isV1(version)) return { ...schema, returnType: returns, allowedCallers, requiresUserActivation }
  const returnType = returnTypeOf(definition)
  if (inline) return { name, description, parameters: args, returnType }
  return { ...schema, properties: { ...properties, returnType: { const: returnType } } }
}

/**
 * A catalog as JSON Schema, for an agent to read. `inline` gives the form that capabilities carry. A catalog
 * that came from `readCatalog` gives the schema that it was read from.
 */
export function catalogSchema(
  catalog: Catalog,
  { version = 'v0.9', inline = false }: { version?: Version; inline?: boolean } = {},
): JsonSchema {
  if (catalog.schema && !inline) return catalog.schema
  const anyOf = (group: 'components' | 'functions') => {
    const oneOf = Object.keys(catalog[group]).map((name) => ({ $ref: `#/${group}/${name}` }))
    return oneOf.length > 0 ? { oneOf } : { not: {} }
  }
  const functions = mapValues(catalog.functions, (each) => functionSchema(each, version, inline))
  const theme = isV1(version) ? undefined : { type: 'object' }
  const schema = {
    catalogId: catalog.id,
    ...(isV1(version) && { protocolVersion: '1.0', instructions: catalog.instructions }),
    components: mapValues(catalog.components, (each) => componentSchema(each, version)),
    functions: inline && !isV1(version) ? Object.values(functions) : functions,
    $defs: inline ? undefined : { anyComponent: anyOf('components'), anyFunction: anyOf('functions'), theme },
  }
  // Through JSON, which drops the keywords that do not apply.
  return JSON.parse(JSON.stringify(schema)) as JsonSchema
}
