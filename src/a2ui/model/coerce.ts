import { mapValues } from '../../json/collections.js'
import { isContainer, isObject, member } from '../../json/value.js'
import type { Prop } from '../catalog/catalog.js'

export function toText(value: unknown): string {
  if (typeof value === 'string') return value
  return value === undefined || value === null ? '' : JSON.stringify(value)
}

export function toBoolean(value: unknown): boolean {
  if (typeof value === 'string') return value.toLowerCase() === 'true'
  return isContainer(value) ? value.valid === true : Boolean(value)
}

/** A number, or the number that a string spells; otherwise `NaN`. */
export function toNumber(value: unknown): number {
  if (typeof value === 'number') return value
  return typeof value === 'string' && value.trim() ? Number(value) : NaN
}

const doNothing = () => {}

/** A value in the type that its prop declares, so that a component never meets data of another shape. */
export function coerce(given: unknown, prop: Prop): unknown {
  const isAllowed = !prop.enum || prop.enum.includes(given as string)
  const value =
    (isAllowed ? given : undefined) ?? prop.default ?? (prop.required ? prop.enum?.[0] : undefined)
  if (value === undefined && !prop.required) return undefined
  switch (prop.type) {
    case 'string':
      return toText(value)
    case 'number':
      return toNumber(value) || 0
    case 'boolean':
      return toBoolean(value)
    case 'array': {
      const list = Array.isArray(value) ? value : value === undefined || value === '' ? [] : [value]
      const item = prop.items && { ...prop.items, required: true }
      return item ? Array.from(list, (each) => coerce(each, item)) : list
    }
    case 'object': {
      const object = isObject(value) ? value : {}
      return prop.props ? mapValues(prop.props, (each, key) => coerce(member(object, key), each)) : object
    }
    case 'children':
      return value ?? []
    case 'action':
      return value ?? doNothing
    default:
      return value
  }
}
