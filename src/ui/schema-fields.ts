import { listOf } from '../json/collections.js'
import { parsePointer, valueAt } from '../json/pointer.js'
import { isObject, parseJson, type JsonObject } from '../json/value.js'
import { humanize } from './humanize.js'

/** One control, or group of controls, of the form for a JSON Schema. */
export type Field = {
  /** The control's name in the form. */
  name: string
  key: string
  label: string
  required: boolean
  schema: JsonObject
} & (
  | { kind: 'text' | 'number' | 'boolean' | 'lines' | 'json' }
  | { kind: 'choice' | 'choices'; options: Option[] }
  | { kind: 'group'; fields: Field[] }
)

interface Option {
  value: unknown
  label: string
}

/** Deeper objects, and so recursive schemas, are written as JSON. */
const MAX_GROUP_DEPTH = 3

const variantsOf = (schema: JsonObject) => listOf(schema.anyOf ?? schema.oneOf).filter(isObject)

/** Looks through a local `$ref`, and through the "or null" that Pydantic and zod put on optional fields. */
function unwrap(value: unknown, root: JsonObject): JsonObject {
  if (!isObject(value)) return {}
  const [only, other] = variantsOf(value).filter((variant) => variant.type !== 'null')
  const schema = only && !other ? { ...only, ...value } : value
  const target =
    typeof schema.$ref === 'string' &&
    schema.$ref.startsWith('#/') &&
    valueAt(root, parsePointer(schema.$ref.slice(1)))
  return isObject(target) ? { ...target, ...schema } : schema
}

function optionsOf(schema: JsonObject): Option[] | undefined {
  const variants = Array.isArray(schema.enum)
    ? schema.enum.map((value): JsonObject => ({ const: value }))
    : variantsOf(schema)
  if (!variants.length || !variants.every((variant) => 'const' in variant)) return undefined
  return variants.map(({ const: value, title = value }) => ({
    value,
    label: typeof title === 'string' ? title : JSON.stringify(title),
  }))
}

/** The form for a schema. `label` names the field of a schema that is not an object. */
export function toField(root: JsonObject, label: string): Field {
  function read(value: unknown, path: string[], required: boolean): Field {
    const schema = unwrap(value, root)
    const key = path.at(-1) ?? ''
    const title = typeof schema.title === 'string' ? schema.title : humanize(key) || label
    const base = { name: JSON.stringify(path), key, label: title, required, schema }
    const type = [schema.type].flat().find((name) => name !== 'null')
    const options = optionsOf(schema)

    if (options) return { ...base, kind: 'choice', options }
    if (type === 'string') return { ...base, kind: 'text' }
    if (type === 'boolean') return { ...base, kind: 'boolean' }
    if (type === 'number' || type === 'integer') return { ...base, kind: 'number' }
    if (type === 'array') {
      const items = unwrap(schema.items, root)
      const choices = optionsOf(items)
      if (choices) return { ...base, kind: 'choices', options: choices }
      if (items.type === 'string') return { ...base, kind: 'lines' }
    }
    if (isObject(schema.properties) && path.length < MAX_GROUP_DEPTH) {
      const fields = Object.entries(schema.properties).map(([name, child]) =>
        read(child, [...path, name], required && listOf(schema.required).includes(name)),
      )
      return { ...base, kind: 'group', fields }
    }
    return { ...base, kind: 'json' }
  }
  return read(root, [], true)
}

/** The field's value in a submitted form. Undefined when it was left empty. */
export function readField(field: Field, form: FormData, invalidJson: (label: string) => string): unknown {
  const values = form.getAll(field.name).filter((value) => typeof value === 'string')
  const [text = ''] = values
  const list = (items: unknown[]) => (items.length || field.required ? items : undefined)
  switch (field.kind) {
    case 'group': {
      const entries = field.fields
        .map((child) => [child.key, readField(child, form, invalidJson)] as const)
        .filter(([, value]) => value !== undefined)
      // An unticked box does not show that the person meant to fill in an optional group.
      const filled = entries.some(([, value]) => value !== false)
      return filled || field.required ? Object.fromEntries(entries) : undefined
    }
    case 'boolean':
      return values.length > 0
    case 'choices':
      return list(values.map((index) => field.options[Number(index)]?.value))
    case 'lines':
      return list(text.split(/\r?\n/).filter((line) => line.trim()))
    case 'choice':
      return text ? field.options[Number(text)]?.value : undefined
    case 'number':
      return text ? Number(text) : undefined
    case 'text':
      return (field.schema.format === 'date-time' ? new Date(text).toJSON() : text) || undefined
    case 'json': {
      const value = parseJson(text)
      if (text.trim() && value === undefined) throw new Error(invalidJson(field.label))
      return value
    }
  }
}
