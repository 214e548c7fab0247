import { formatPointer } from '../json/pointer.js'
import { isObject, isTooDeep, member, type JsonObject } from '../json/value.js'
import { quote, type Rule, type Slips } from './diagnostics.js'
import { AgentError } from './error.js'

/** Where a check is, within one event or run input. */
export interface Walk {
  slips: Slips
  maxDepth: number
  path: (string | number)[]
}

/** Gives the value to use: the same one if it is clean, else a copy, or `UNKNOWN`. Throws `Malformed`. */
export type Check = (value: unknown, walk: Walk) => unknown

/** A union member from a later protocol version. The nearest optional field or list item is removed for it. */
export const UNKNOWN = Symbol()

/** Not an `Error`, since a faulty stream may throw one per event and a stack trace is slow. */
export class Malformed {
  constructor(
    readonly rule: Rule,
    readonly problem: string,
  ) {}
}

export const here = (walk: Walk): string => formatPointer(walk.path) || 'the value'

/** The value was not `expected`: takes `reading` in its place, if there is one and repairs are on. */
export function misread(value: unknown, walk: Walk, expected: string, reading?: unknown): unknown {
  const problem = `${here(walk)} is ${value === undefined ? 'missing' : `${quote(value)}, not ${expected}`}`
  const rule = value === undefined ? 'missing-field' : 'invalid-field'
  if (reading === undefined || walk.slips.strict) throw new Malformed(rule, problem)
  walk.slips.repair(rule, problem, `read as ${quote(reading)}`)
  return reading
}

export const string: Check = (value, walk) =>
  typeof value === 'string'
    ? value
    : misread(value, walk, 'a string', typeof value === 'number' ? String(value) : undefined)

export const boolean: Check = (value, walk) =>
  typeof value === 'boolean'
    ? value
    : misread(value, walk, 'a boolean', member({ true: true, false: false }, value as string))

export const integer =
  (min: number): Check =>
  (value, walk) => {
    const fits = (number: unknown) => Number.isSafeInteger(number) && (number as number) >= min
    if (fits(value)) return value
    const rounded =
      typeof value === 'number' || (typeof value === 'string' && value) ? Math.round(+value) : NaN
    return misread(value, walk, 'a whole number', fits(rounded) ? rounded : undefined)
  }

/** An open payload: any JSON, kept as it is. */
export const json: Check = (value, walk) => {
  if (value === undefined) return misread(value, walk, '')
  if (!isTooDeep(value, walk.maxDepth)) return value
  throw new AgentError(
    'limit',
    `${here(walk)} nests over ${walk.maxDepth} deep. Flatten it or raise maxDepth.`,
  )
}

export const record: Check = (value, walk) =>
  isObject(value) ? json(value, walk) : misread(value, walk, 'an object')

/** A field that can hold one value only. */
export const literal =
  (only: string): Check =>
  (value, walk) =>
    value === only ? value : misread(value, walk, quote(only), only)

/** The one of `known` that `value` is, but for its case or spaces, or else `UNKNOWN`. */
function unknownMember(value: unknown, walk: Walk, known: string[]) {
  if (typeof value !== 'string') return misread(value, walk, 'a string')
  const meant = value.trim().toLowerCase()
  if (!walk.slips.strict && known.includes(meant)) return misread(value, walk, 'a known value', meant)
  walk.slips.warn('unknown-value', `${here(walk)} has the unknown value ${quote(value)}; removed`)
  return UNKNOWN
}

export const oneOf =
  (...values: string[]): Check =>
  (value, walk) =>
    values.includes(value as string) ? value : unknownMember(value, walk, values)

function at(key: string | number, check: Check, value: unknown, walk: Walk) {
  if (check === string && typeof value === 'string') return value
  walk.path.push(key)
  try {
    return check(value, walk)
  } finally {
    walk.path.pop()
  }
}

export const list =
  (item: Check): Check =>
  (value, walk) => {
    if (!Array.isArray(value)) return misread(value, walk, 'a list')
    let copy: unknown[] | undefined
    for (let index = 0; index < value.length; index++) {
      const result = at(index, item, value[index], walk)
      if (result !== value[index]) copy ??= value.slice(0, index)
      if (result !== UNKNOWN) copy?.push(result)
    }
    return copy ?? value
  }

/** Objects told apart by the field `tag`. */
export const union =
  (tag: string, members: Record<string, Check>): Check =>
  (value, walk) => {
    if (!isObject(value)) return misread(value, walk, 'an object')
    const name = value[tag]
    const check = typeof name === 'string' && (member(members, name) as Check | undefined)
    if (check) return check(value, walk)
    const meant = at(tag, (_, inner) => unknownMember(name, inner, Object.keys(members)), name, walk)
    return meant === UNKNOWN ? meant : members[meant as string]!({ ...value, [tag]: meant }, walk)
  }

/** Names that backends give by mistake to the field on the left. */
const MISNAMES: Record<string, string[]> = {
  delta: ['content', 'text', 'args', 'arguments', 'patch'],
  content: ['result'],
  message: ['error'],
  messageId: ['id'],
  patch: ['delta'],
  snapshot: ['state'],
  stepName: ['name'],
  toolCallId: ['id'],
  toolCallName: ['toolName', 'name'],
}

interface Field {
  check: Check
  optional: boolean
  /** Peers from before 1.0 send `null` here, so strict mode reads that as absent too. */
  nullable: boolean
  /** Dropping a malformed value would change what the event says. */
  vital: boolean
}

/**
 * An object with these fields. A name ends in `?` if the field is optional, `??` if it may also be `null`, and then
 * in `!` if a malformed value must not be dropped. `open` keeps unknown fields.
 */
export function object(shape: Record<string, Check>, open = false): Check {
  const fields = new Map<string, Field>()
  const required: string[] = []
  for (const [key, check] of Object.entries(shape)) {
    const name = key.replace(/\W+$/, '')
    fields.set(name, {
      check,
      optional: key.includes('?'),
      nullable: key.includes('??'),
      vital: key.endsWith('!'),
    })
    if (name === key) required.push(name)
  }

  /** The absent field that an unknown key stands for. */
  const meantBy = (key: string, value: JsonObject) => {
    const camelCase = key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())
    const name = fields.has(camelCase)
      ? camelCase
      : [...fields].find(
          ([field, { optional, vital }]) => (vital || !optional) && MISNAMES[field]?.includes(key),
        )?.[0]
    return name && value[name] === undefined ? name : undefined
  }

  const optional = (key: string, field: Field, value: unknown, walk: Walk) => {
    const { slips } = walk
    if (value === null) {
      const problem = `${here(walk)}/${key} is null`.replace('the value', '')
      if (field.nullable) slips.warn('retired-shape', `${problem}; read as absent`)
      else slips.repair('invalid-field', problem, 'read as absent')
      return UNKNOWN
    }
    try {
      return at(key, field.check, value, walk)
    } catch (error) {
      if (!(error instanceof Malformed) || field.vital) throw error
      slips.repair(error.rule, error.problem, `${key} is left out`)
      return UNKNOWN
    }
  }

  return (input, walk) => {
    if (!isObject(input)) return misread(input, walk, 'an object')
    let copy: JsonObject | undefined
    let found = 0
    let unknown = false
    for (let key in input) {
      const value = input[key]
      if (value === undefined) continue
      let field = fields.get(key)
      if (!field) {
        if (open) continue
        const meant = walk.slips.strict ? undefined : meantBy(key, copy ?? input)
        const problem = `${formatPointer([...walk.path, key])} is no field`
        delete (copy ??= { ...input })[key]
        if (!meant) {
          walk.slips.warn('unknown-field', `${problem}; removed`)
          continue
        }
        walk.slips.repair('invalid-field', problem, `read as ${meant}`)
        field = fields.get((key = meant))!
        copy[key] = value
      }
      const result = field.optional ? optional(key, field, value, walk) : at(key, field.check, value, walk)
      if (!field.optional) found++
      if (result === value) continue
      if (result !== UNKNOWN) (copy ??= { ...input })[key] = result
      else if (field.optional) delete (copy ??= { ...input })[key]
      else unknown = true
    }
    if (found < required.length) {
      copy ??= { ...input }
      for (const key of required) {
        if (copy[key] === undefined) copy[key] = at(key, fields.get(key)!.check, undefined, walk)
      }
    }
    return unknown ? UNKNOWN : (copy ?? input)
  }
}
