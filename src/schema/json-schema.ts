import * as schemas from '@ag-ui/core/schemas'
import { z } from 'zod/v4'
import { isContainer, type JsonObject } from '../json/value.js'

type NameOf<Export> = Export extends `${infer Name}Schema` ? Name : never

/** A type of the protocol, such as `Event`, `Message` or `RunAgentInput`. */
export type TypeName = NameOf<keyof typeof schemas>

/** Each schema's names. One that has several is defined under the shortest, which is its name in 1.0. */
function nameSchemas(): Map<z.ZodType, string[]> {
  const names = new Map<z.ZodType, string[]>()
  for (const [name, schema] of Object.entries(schemas).sort(([a], [b]) => a.length - b.length)) {
    if (!name.endsWith('Schema')) continue
    const type = schema as unknown as z.ZodType
    names.set(type, [...(names.get(type) ?? []), name.slice(0, -'Schema'.length)])
  }
  return names
}

/** Says what zod cannot: the rules that upstream writes as functions, found by asking them. */
function describeRefinement({ zodSchema, jsonSchema }: { zodSchema: unknown; jsonSchema: JsonObject }) {
  const schema = zodSchema as z.ZodType
  const accepts = (value: unknown) => schema.safeParse(value).success
  delete jsonSchema.specOpen
  if (schema.def.type === 'custom' && accepts({}) && !accepts([])) jsonSchema.type = 'object'
  if (schema.def.type === 'any' && !accepts(null)) jsonSchema.not = { type: 'null' }
  if (schema.def.type !== 'object') return
  const fields = Object.entries((schema as z.ZodObject).shape as Record<string, z.ZodType>)
  const required = fields.filter(([, field]) => !field.safeParse(undefined).success).map(([name]) => name)
  if (required.length > 0) jsonSchema.required = required
}

/** The definitions of `roots` and of all that they refer to, with references that begin with `base`. */
export function define(roots: readonly TypeName[] | undefined, base: string): Record<string, JsonObject> {
  const names = nameSchemas()
  const registry = z.registry<{ id: string }>()
  for (const [schema, [id]] of names) registry.add(schema, { id: id! })
  const all = z.toJSONSchema(registry, {
    io: 'input',
    unrepresentable: 'any',
    uri: (id) => base + id,
    override: describeRefinement,
  }).schemas as Record<string, JsonObject>
  for (const [id, ...aliases] of names.values()) for (const alias of aliases) all[alias] = { $ref: base + id }

  const used: Record<string, JsonObject> = {}
  function include(name: string) {
    if (Object.hasOwn(used, name)) return
    if (!Object.hasOwn(all, name)) throw new TypeError(`AG-UI has no type "${name}".`)
    const { $schema: _dialect, $id: _id, id: _name, ...definition } = all[name]!
    follow((used[name] = definition))
  }
  function follow(node: unknown) {
    if (!isContainer(node)) return
    if (typeof node.$ref === 'string') include(node.$ref.slice(base.length))
    Object.values(node).forEach(follow)
  }
  for (const name of roots ?? Object.keys(all)) include(name)
  return used
}

/** The JSON Schema (2020-12) of one of the protocol's types, or with no name, one that defines them all. */
export function jsonSchema(name?: TypeName): JsonObject & { $defs: Record<string, JsonObject> } {
  return {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    ...(name && { $ref: `#/$defs/${name}` }),
    $defs: define(name && [name], '#/$defs/'),
  }
}
