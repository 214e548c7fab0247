import { isContainer, isObject, member, setMember, type JsonObject } from '../../json/value.js'
import { holdsLinks, type Prop, type Props } from '../catalog/catalog.js'
import { notOneOf, quote, type Report } from '../wire/issues.js'
import { isV1, messageOf, type Version } from '../wire/messages.js'
import { Binding, Call, Expression, Link, Mixed, Trigger } from './expression.js'

export interface RawCall {
  name: string
  catalogId: string | undefined
  args: JsonObject
  returnType: unknown
}

export interface Check {
  condition: unknown
  message: unknown
}

const ANY: Prop = { type: 'any' }
const RULE: Props = {
  condition: { type: 'boolean', required: true },
  message: { type: 'string', versions: { 'v0.9': { required: true } } },
}
const EVENT: Props = {
  name: { type: 'string', required: true },
  context: { type: 'object' },
  userMessage: { type: 'string', versions: { 'v0.9': false } },
}

const typeOf = (raw: unknown) => (Array.isArray(raw) ? 'array' : raw === null ? 'null' : typeof raw)

export const mix = (parts: JsonObject | unknown[]) =>
  Object.values(parts).some((part) => part instanceof Expression) ? new Mixed(parts) : parts

/**
 * Reads the values of one component into plain values and expressions, whatever the version, and reports each
 * fault. A value that cannot be used is read as `undefined`.
 */
export class ValueReader {
  links: Link[] | undefined
  /** Every binding, with its issue path. */
  bindings: [Binding, string][] | undefined
  readonly #mark: string

  constructor(
    protected readonly version: Version,
    protected readonly report: Report,
  ) {
    this.#mark = isV1(version) ? '@' : ''
  }

  /** The members of `raw` that `props` lists. Others are reported, unless they match `ignored`. */
  members(raw: JsonObject, props: Props, at: string, ignored?: RegExp): JsonObject {
    for (const key in raw) {
      if (Object.hasOwn(props, key) || raw[key] === undefined || ignored?.test(key)) continue
      this.report('invalid_value', `${at}.${key}`, notOneOf(key, Object.keys(props)))
    }
    const members: JsonObject = {}
    for (const key in props) {
      const given = member(raw, key) ?? undefined
      if (given !== undefined) setMember(members, key, this.value(given, props[key]!, `${at}.${key}`))
      else if (props[key]!.required)
        this.report('missing_required_prop', `${at}.${key}`, `${quote(key)} is required.`)
    }
    return members
  }

  value(raw: unknown, prop: Prop, at: string): unknown {
    if (prop.type === 'child' || prop.type === 'children') return this.#link(raw, prop.type === 'child', at)
    if (prop.type === 'action') return this.#trigger(raw, at)
    if (isObject(raw) && !holdsLinks(prop)) {
      const path = raw[`${this.#mark}path`]
      // In v0.9, data may have a `path` of its own among other keys.
      if (typeof path === 'string' && (this.#mark || Object.keys(raw).length === 1))
        return this.#binding(path, at)
      if (typeof raw[`${this.#mark}call`] === 'string') return this.#call(raw, prop, at)
    }
    return this.#literal(raw, prop, at)
  }

  #mismatch(raw: unknown, wanted: string, at: string): undefined {
    this.report('type_mismatch', at, `Expected ${wanted}, not ${quote(raw)}.`)
  }

  #literal(raw: unknown, prop: Prop, at: string): unknown {
    const { report } = this
    const type = typeOf(raw)
    if (prop.anyOf) return this.#literal(raw, this.#choose(raw, prop.anyOf, at), at) ?? raw
    if (prop.type !== 'any' && prop.type !== type) {
      this.#mismatch(raw, `${prop.type}${prop.literal ? '' : ` or {"${this.#mark}path": …}`}`, at)
      // A number where text belongs, or the reverse, still has one plain meaning.
      return isContainer(raw) || prop.type === 'object' || prop.enum || holdsLinks(prop) ? undefined : raw
    }
    if (prop.enum && !prop.enum.includes(raw as string))
      return report('invalid_value', at, notOneOf(raw, prop.enum))
    if (typeof raw === 'number' && raw < (prop.minimum ?? -Infinity))
      return report('invalid_value', at, `The value must be at least ${prop.minimum}.`)
    return isContainer(raw) ? this.#container(raw, prop, at) : raw
  }

  #container(raw: JsonObject, prop: Prop, at: string): unknown {
    const { report } = this
    if (Array.isArray(raw)) {
      if (raw.length < (prop.minItems ?? 0))
        return report('invalid_value', at, `The array needs at least ${prop.minItems} item(s).`)
      return mix(raw.map((item, index) => this.value(item, prop.items ?? ANY, `${at}[${index}]`)))
    }
    if (prop.props) return mix(this.members(raw, prop.props, at))
    const entries = Object.entries(raw).map(([key, item]) => {
      const isMarked = key[0] === this.#mark
      if (isMarked && key[1] !== '@')
        report('invalid_value', `${at}.${key}`, `${quote(key)} is reserved. Write a literal "@" as "@@".`)
      return [isMarked && key[1] === '@' ? key.slice(1) : key, this.value(item, ANY, `${at}.${key}`)]
    })
    return mix(Object.fromEntries(entries) as JsonObject)
  }

  #choose(raw: unknown, shapes: readonly Prop[], at: string): Prop {
    const fitting = shapes.filter(({ type }) => type === typeOf(raw) || type === 'any')
    if (fitting.length === 0) this.#mismatch(raw, shapes.map(({ type }) => type).join(' or '), at)
    return fitting.length === 1 ? fitting[0]! : ANY
  }

  #binding(path: string, at: string): Binding | undefined {
    try {
      const binding = new Binding(path)
      ;(this.bindings ??= []).push([binding, at])
      return binding
    } catch (error) {
      this.report('invalid_value', at, messageOf(error))
      return undefined
    }
  }

  #call(raw: JsonObject, prop: Prop, at: string): Call | undefined {
    const args = raw.args ?? {}
    if (!isObject(args)) return this.#mismatch(args, 'an object of named arguments', `${at}.args`)
    const name = raw[`${this.#mark}call`] as string
    const catalogId = typeof raw.catalogId === 'string' ? raw.catalogId : undefined
    return new Call(
      name,
      this.args({ name, catalogId, args, returnType: raw.returnType }, prop, at),
      catalogId,
    )
  }

  /** The arguments of a call that stands where `prop` is wanted. */
  protected args({ args }: RawCall, _prop: Prop, at: string): unknown {
    return this.#literal(args, ANY, `${at}.args`)
  }

  /** v1.0 marks children and actions with `@` keys. Its first release did not, and both forms are read. */
  #marked(raw: unknown, name: string): unknown {
    return this.#mark ? member(raw, `@${name}`) : undefined
  }

  #link(given: unknown, single: boolean, at: string): Link | undefined {
    const child = this.#marked(given, 'child')
    const path = this.#marked(given, 'path') ?? member(given, 'path')
    const raw = path === undefined ? (child ?? given) : given
    const componentId = child ?? member(given, 'componentId')
    let link: Link | undefined
    if (single) {
      if (typeof raw !== 'string') return this.#mismatch(raw, 'the id of a component', at)
      link = new Link([raw], at, true)
    } else if (Array.isArray(raw)) {
      const isId = (id: unknown, index: number): id is string =>
        typeof id === 'string' || Boolean(this.#mismatch(id, 'the id of a component', `${at}[${index}]`))
      link = new Link(raw.filter(isId), at, false)
    } else if (typeof componentId === 'string' && typeof path === 'string') {
      const template = this.#binding(path, `${at}.path`)
      link = template && new Link([componentId], at, false, template)
    } else this.#mismatch(raw, 'an array of ids or {"componentId": …, "path": …}', at)
    if (link) link.slot = (this.links ??= []).push(link) - 1
    return link
  }

  #trigger(raw: unknown, at: string): Trigger | undefined {
    const event = this.#marked(raw, 'action') ?? member(raw, 'event')
    const called = this.#marked(raw, 'functionCall') ?? member(raw, 'functionCall')
    if (isObject(event)) {
      // The context's own keys are names, even one called `path` or `call`.
      const { context, ...rest } = event
      const parts = this.members(rest, EVENT, `${at}.event`)
      if (isContainer(context)) parts.context = this.#literal(context, EVENT.context!, `${at}.event.context`)
      return parts.name === undefined ? undefined : new Trigger(undefined, mix(parts))
    }
    if (isObject(called) && typeof called[`${this.#mark}call`] === 'string') {
      const call = this.#call(called, { type: 'action' }, `${at}.functionCall`)
      return call && new Trigger(call)
    }
    return this.#mismatch(raw, '{"event": {"name": …}} or {"functionCall": …}', at)
  }

  checks(raw: unknown, at: string): Check[] {
    if (!Array.isArray(raw)) return this.#mismatch(raw, 'an array of checks', at) ?? []
    return raw.flatMap((given: unknown, index) => {
      if (!isObject(given)) return this.#mismatch(given, 'a check', `${at}[${index}]`) ?? []
      const { condition, message } = this.members(this.rule(given), RULE, `${at}[${index}]`)
      return condition === undefined ? [] : { condition, message }
    })
  }

  /** A rule that is a bare call is its own condition. */
  protected rule(given: JsonObject): JsonObject {
    const { message, ...condition } = given
    return 'condition' in given ? given : { condition, message }
  }
}
