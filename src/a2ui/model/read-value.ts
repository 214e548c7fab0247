import { isContainer, isObject, member, type JsonObject } from '../../json/value.js'
import { findFunction, holdsLinks, propsIn, type Catalog, type Prop, type Props } from '../catalog/catalog.js'
import { quote, type Report } from '../wire/issues.js'
import { isV1, messageOf, type Version } from '../wire/messages.js'
import { Binding, Call, Expression, Link, Mixed, Trigger } from './expression.js'
import { parseTemplate } from './template.js'

export interface ReadOptions {
  catalogs: readonly Catalog[]
  /** The surface's catalog. */
  catalogId: string | undefined
  /** Also report what only the validator minds, such as a prop from another version. */
  strict: boolean
  report: Report
}

const ANY: Prop = { type: 'any' }
const TEXT: Prop = { type: 'string' }
const EVENT: Props = {
  name: { type: 'string', required: true },
  context: { type: 'object' },
  userMessage: { type: 'string', versions: { 'v0.9': false } },
}

const mix = (parts: JsonObject | unknown[]) =>
  Object.values(parts).some((part) => part instanceof Expression) ? new Mixed(parts) : parts

/**
 * Reads the values of one component into plain values and expressions, whatever the version, and reports each
 * fault. A value that cannot be used is read as `undefined`.
 */
export class ValueReader {
  readonly links: Link[] = []
  /** Every binding, with its issue path. */
  readonly bindings: [Binding, string][] = []
  private readonly mark: string

  constructor(
    private readonly version: Version,
    private readonly options: ReadOptions,
  ) {
    this.mark = isV1(version) ? '@' : ''
  }

  /** The members of `raw` that `props` lists. Others are reported, unless `ignores` them. */
  members(raw: JsonObject, all: Props, at: string, ignores?: (key: string) => boolean): JsonObject {
    const { report, strict } = this.options
    const props = strict ? propsIn(all, this.version) : all
    for (const key of Object.keys(raw)) {
      if (Object.hasOwn(props, key) || raw[key] === undefined || ignores?.(key)) continue
      report(
        'invalid_value',
        `${at}.${key}`,
        `${quote(key)} is not one of: ${Object.keys(props).join(', ')}.`,
      )
    }
    return Object.fromEntries(
      Object.entries(props).flatMap(([key, prop]) => {
        const given = member(raw, key) ?? undefined
        if (given !== undefined) return [[key, this.value(given, prop, `${at}.${key}`)]]
        if (prop.required) report('missing_required_prop', `${at}.${key}`, `${quote(key)} is required.`)
        return []
      }),
    )
  }

  value(raw: unknown, prop: Prop, at: string): unknown {
    if (prop.type === 'child' || prop.type === 'children') return this.link(raw, prop.type === 'child', at)
    if (prop.type === 'action') return this.trigger(raw, at)
    if (isObject(raw) && !holdsLinks(prop)) {
      const path = raw[`${this.mark}path`]
      // In v0.9, data may have a `path` of its own among other keys.
      if (typeof path === 'string' && (this.mark || Object.keys(raw).length === 1))
        return this.binding(path, at)
      if (typeof raw[`${this.mark}call`] === 'string') return this.call(raw, prop, at)
    }
    return this.literal(raw, prop, at)
  }

  private mismatch(raw: unknown, wanted: string, at: string): undefined {
    this.options.report('type_mismatch', at, `Expected ${wanted}, not ${quote(raw)}.`)
  }

  private literal(raw: unknown, prop: Prop, at: string): unknown {
    const { report } = this.options
    const type = Array.isArray(raw) ? 'array' : raw === null ? 'null' : typeof raw
    if (prop.anyOf) {
      const fitting = prop.anyOf.filter((shape) => shape.type === type || shape.type === 'any')
      if (fitting.length === 0) this.mismatch(raw, prop.anyOf.map((shape) => shape.type).join(' or '), at)
      return this.literal(raw, fitting.length === 1 ? fitting[0]! : ANY, at) ?? raw
    }
    if (prop.type !== 'any' && prop.type !== type) {
      this.mismatch(raw, `${prop.type}${prop.literal ? '' : ` or {"${this.mark}path": …}`}`, at)
      // A number where text belongs, or the reverse, still has one plain meaning.
      return isContainer(raw) || prop.type === 'object' || prop.enum || holdsLinks(prop) ? undefined : raw
    }
    if (prop.enum && !prop.enum.includes(raw as string))
      return report('invalid_value', at, `${quote(raw)} is not one of: ${prop.enum.join(', ')}.`)
    if (typeof raw === 'number' && raw < (prop.minimum ?? -Infinity))
      return report('invalid_value', at, `The value must be at least ${prop.minimum}.`)
    if (Array.isArray(raw)) {
      if (raw.length < (prop.minItems ?? 0))
        return report('invalid_value', at, `The array needs at least ${prop.minItems} item(s).`)
      return mix(raw.map((item, index) => this.value(item, prop.items ?? ANY, `${at}[${index}]`)))
    }
    if (!isObject(raw)) return raw
    if (prop.props) return mix(this.members(raw, prop.props, at))
    const entries = Object.entries(raw).map(([key, item]) => {
      const isMarked = key[0] === this.mark
      if (isMarked && key[1] !== '@')
        report('invalid_value', `${at}.${key}`, `${quote(key)} is reserved. Write a literal "@" as "@@".`)
      return [isMarked && key[1] === '@' ? key.slice(1) : key, this.value(item, ANY, `${at}.${key}`)]
    })
    return mix(Object.fromEntries(entries) as JsonObject)
  }

  private attempt<Value>(at: string, read: () => Value): Value | undefined {
    try {
      return read()
    } catch (error) {
      this.options.report('invalid_value', at, messageOf(error))
      return undefined
    }
  }

  private binding(path: string, at: string): Binding | undefined {
    const binding = this.attempt(at, () => new Binding(path))
    if (binding) this.bindings.push([binding, at])
    return binding
  }

  private call(raw: JsonObject, prop: Prop, at: string): Call | undefined {
    const { catalogs, strict, report } = this.options
    const name = raw[`${this.mark}call`] as string
    const catalogId = typeof raw.catalogId === 'string' ? raw.catalogId : undefined
    const args = raw.args ?? {}
    if (!isObject(args)) return this.mismatch(args, 'an object of named arguments', `${at}.args`)
    const definition = findFunction(catalogs, catalogId ?? this.options.catalogId, name)
    if (!strict || !definition) {
      if (strict && name !== '@index')
        report('invalid_value', at, `The catalog has no function ${quote(name)}.`)
      return new Call(name, this.literal(args, ANY, `${at}.args`), catalogId)
    }
    const returns = definition.returns === 'validationResult' ? 'boolean' : definition.returns
    if (raw.returnType !== undefined && raw.returnType !== returns)
      report('type_mismatch', `${at}.returnType`, `${name} returns ${returns}, not ${quote(raw.returnType)}.`)
    else if (raw.returnType !== undefined && ![returns, 'any', 'action'].includes(prop.type))
      report('type_mismatch', at, `Expected ${prop.type}, but ${name} returns ${returns}.`)
    else if (returns === 'void' && prop.type !== 'action')
      report('type_mismatch', at, `${name} returns nothing, so it belongs in an action.`)
    if (definition.needsOneOf?.every((key) => args[key] === undefined))
      report('missing_required_prop', `${at}.args`, `${name} needs ${definition.needsOneOf.join(' or ')}.`)
    if (name === 'formatString' && typeof args.value === 'string') {
      const parts = this.attempt(`${at}.args.value`, () => parseTemplate(args.value as string)) ?? []
      for (const part of parts) if (part instanceof Binding) this.bindings.push([part, `${at}.args.value`])
    }
    return new Call(name, mix(this.members(args, definition.args, `${at}.args`)), catalogId)
  }

  /** v1.0 marks children and actions with `@` keys. Its first release did not, and both forms are read. */
  private marked(raw: unknown, name: string): unknown {
    return this.mark ? member(raw, `@${name}`) : undefined
  }

  private link(given: unknown, single: boolean, at: string): Link | undefined {
    const child = this.marked(given, 'child')
    const path = this.marked(given, 'path') ?? member(given, 'path')
    const raw = path === undefined ? (child ?? given) : given
    const componentId = child ?? member(given, 'componentId')
    let link: Link | undefined
    if (single) {
      if (typeof raw !== 'string') return this.mismatch(raw, 'the id of a component', at)
      link = new Link([raw], at, true)
    } else if (Array.isArray(raw)) {
      const isId = (id: unknown, index: number): id is string =>
        typeof id === 'string' || Boolean(this.mismatch(id, 'the id of a component', `${at}[${index}]`))
      link = new Link(raw.filter(isId), at, false)
    } else if (typeof componentId === 'string' && typeof path === 'string') {
      const template = this.binding(path, `${at}.path`)
      link = template && new Link([componentId], at, false, template)
    } else this.mismatch(raw, 'an array of ids or {"componentId": …, "path": …}', at)
    if (link) this.links.push(link)
    return link
  }

  private trigger(raw: unknown, at: string): Trigger | undefined {
    const event = this.marked(raw, 'action') ?? member(raw, 'event')
    const called = this.marked(raw, 'functionCall') ?? member(raw, 'functionCall')
    if (isObject(event)) {
      // The context's own keys are names, even one called `path` or `call`.
      const { context, ...rest } = event
      const parts = this.members(rest, EVENT, `${at}.event`)
      if (isContainer(context)) parts.context = this.literal(context, EVENT.context!, `${at}.event.context`)
      return parts.name === undefined ? undefined : new Trigger(undefined, mix(parts))
    }
    if (isObject(called) && typeof called[`${this.mark}call`] === 'string') {
      const call = this.call(called, { type: 'action' }, `${at}.functionCall`)
      return call && new Trigger(call)
    }
    return this.mismatch(raw, '{"event": {"name": …}} or {"functionCall": …}', at)
  }

  /** The rules of a `checks` list. A rule that is a bare call is its own condition. */
  checks(raw: unknown, at: string): { condition: unknown; message: unknown }[] {
    if (!Array.isArray(raw)) return this.mismatch(raw, 'an array of checks', at) ?? []
    const condition: Prop = { type: 'boolean', required: true }
    const rule = { condition, message: { ...TEXT, versions: { 'v0.9': { required: true } } } }
    return raw.flatMap((given: unknown, index) => {
      if (!isObject(given)) return this.mismatch(given, 'a check', `${at}[${index}]`) ?? []
      const { message, ...bare } = given
      const whole = this.options.strict || 'condition' in given ? given : { condition: bare, message }
      const parts = this.members(whole, rule, `${at}[${index}]`)
      return parts.condition === undefined ? [] : { condition: parts.condition, message: parts.message }
    })
  }
}
