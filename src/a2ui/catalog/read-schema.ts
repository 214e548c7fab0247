import { listOf } from '../../json/collections.js'
import { parsePointer, valueAt } from '../../json/pointer.js'
import type { JsonSchema } from '../../json/schema.js'
import { isObject, member, type JsonObject } from '../../json/value.js'
import {
  defineCatalog,
  type Catalog,
  type ComponentDefinition,
  type FunctionDefinition,
  type Prop,
  type Props,
} from './catalog.js'

/** A2UI's common types are known by name, so their file is never needed. */
const COMMON: Record<string, Prop> = {
  ComponentId: { type: 'child' },
  Child: { type: 'child' },
  ChildList: { type: 'children' },
  Action: { type: 'action' },
  DynamicString: { type: 'string' },
  DynamicNumber: { type: 'number' },
  DynamicBoolean: { type: 'boolean' },
  DynamicStringList: { type: 'array', items: { type: 'string', literal: true } },
  DynamicValue: { type: 'any' },
}
const SHARED_KEYS = ['id', 'component', 'weight', 'accessibility', 'checks']
const TYPES = ['string', 'number', 'boolean', 'array', 'object']

// Schemas may refer to themselves, and may come from a client.
const MAX_STEPS = 100_000
const MAX_NESTING = 12

const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined)
const refName = (schema: unknown) => textOf(member(schema, '$ref'))?.split('/').at(-1) ?? ''
const isDynamicForm = (schema: unknown) => ['DataBinding', 'FunctionCall'].includes(refName(schema))

function createReader(document: JsonSchema) {
  let steps = 0

  /** A schema with its `allOf` parts and local references merged in. `refs` names all that it referred to. */
  function flatten(schema: unknown) {
    const flat = {
      keywords: {} as JsonObject,
      properties: {},
      required: [] as unknown[],
      refs: [] as string[],
    }
    const parts = new Set([schema])
    for (const part of parts) {
      if (++steps > MAX_STEPS) throw new Error('The catalog schema is too large to read.')
      if (!isObject(part)) continue
      flat.keywords = { ...part, ...flat.keywords }
      if (isObject(part.properties)) flat.properties = { ...flat.properties, ...part.properties }
      flat.required = flat.required.concat(listOf(part.required))
      flat.refs.push(refName(part))
      const ref = textOf(part.$ref)
      if (ref?.startsWith('#')) parts.add(valueAt(document, parsePointer(ref.slice(1))))
      for (const each of listOf(part.allOf)) parts.add(each)
    }
    return flat
  }

  function readProps(schema: unknown, depth = 0): Props {
    const { properties, required } = flatten(schema)
    return Object.fromEntries(
      Object.entries(properties).map(([name, each]) => [
        name,
        { ...readProp(each, depth), required: required.includes(name) },
      ]),
    )
  }

  function readProp(schema: unknown, depth: number): Prop {
    if (depth > MAX_NESTING) return { type: 'any' }
    const { keywords, properties, refs } = flatten(schema)
    const notes = { description: textOf(keywords.description), default: keywords.default }
    const common = refs.map((name) => member(COMMON, name) as Prop | undefined).find(Boolean)
    if (common) return { ...common, ...notes }

    const choices = listOf(keywords.oneOf ?? keywords.anyOf)
    const shapes = choices.filter((each) => !isDynamicForm(each)).map((each) => readProp(each, depth + 1))
    const literal = shapes.length === choices.length && shapes.every((shape) => shape.literal)
    if (shapes.length === 1) return { ...shapes[0]!, ...notes, literal }
    if (shapes.length > 1 && !keywords.type) return { type: 'any', anyOf: shapes, ...notes, literal }

    const values = (keywords.const === undefined ? keywords.enum : [keywords.const]) as Prop['enum']
    const named = keywords.type === 'integer' ? 'number' : (keywords.type ?? typeof listOf(values)[0])
    return {
      ...notes,
      type: TYPES.includes(named as string) ? (named as Prop['type']) : 'any',
      literal,
      enum: Array.isArray(values) ? values : undefined,
      minimum: keywords.minimum as number | undefined,
      minItems: keywords.minItems as number | undefined,
      items: keywords.items ? readProp(keywords.items, depth + 1) : undefined,
      props: Object.keys(properties).length > 0 ? readProps(schema, depth + 1) : undefined,
    }
  }

  function readComponent([name, schema]: [string, unknown]): ComponentDefinition {
    const { keywords, refs, properties } = flatten(schema)
    const own = Object.entries(readProps(schema)).filter(
      ([key]) => !SHARED_KEYS.includes(key) && key[0] !== '@',
    )
    const names = (value: unknown) => (Array.isArray(value) ? value.map(String) : undefined)
    return {
      name,
      description: textOf(keywords.description),
      props: Object.fromEntries(own),
      checkable: refs.includes('Checkable') || 'checks' in properties,
      allowedParents: names(keywords.allowedParents),
      allowedChildren: names(keywords.allowedChildren),
      open:
        (keywords.unevaluatedProperties ?? keywords.additionalProperties) !== false && !isV1Schema(document),
    }
  }

  function readFunction([name, schema]: [string, unknown]): FunctionDefinition {
    const { keywords, properties } = flatten(schema)
    const returns = keywords.returnType ?? valueAt(properties, ['returnType', 'const']) ?? 'any'
    return {
      name,
      description: textOf(keywords.description),
      args: readProps(keywords.parameters ?? member(properties, 'args')),
      returns: returns as FunctionDefinition['returns'],
      allowedCallers: keywords.allowedCallers as FunctionDefinition['allowedCallers'],
      requiresUserActivation: keywords.requiresUserActivation === true,
    }
  }

  return { readComponent, readFunction }
}

/** In v1.0 the message schema, and not each component's, forbids other props. */
const isV1Schema = (document: JsonSchema) => document.protocolVersion !== undefined

/**
 * A catalog from its JSON Schema, or from the inline form that capabilities carry. `functions` supplies the
 * code for the functions that it names.
 */
export function readCatalog(schema: JsonSchema, functions: readonly FunctionDefinition[] = []): Catalog {
  const id = textOf(schema.catalogId ?? schema.$id)
  if (!id) throw new Error('A catalog schema needs a catalogId.')
  const { readComponent, readFunction } = createReader(schema)
  const entries = (value: unknown): [string, unknown][] =>
    isObject(value)
      ? Object.entries(value)
      : listOf(value).map((each) => [String(member(each, 'name')), each])
  const catalog = defineCatalog({
    id,
    instructions: textOf(schema.instructions),
    components: entries(schema.components).map(readComponent),
    functions: entries(schema.functions).map(
      (entry) => functions.find(({ name }) => name === entry[0]) ?? readFunction(entry),
    ),
  })
  return { ...catalog, schema }
}
