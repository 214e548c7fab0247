import { member, type JsonObject } from '../../json/value.js'
import {
  findCatalog,
  unknownCatalog,
  type Catalog,
  type ComponentDefinition,
  type Prop,
  type Props,
} from '../catalog/catalog.js'
import { notOneOf, quote, type Report } from '../wire/issues.js'
import type { Version } from '../wire/messages.js'
import type { ComponentSource } from '../wire/operations.js'
import { Call, Mixed, type Binding, type Link } from './expression.js'
import { ValueReader, type Check } from './read-value.js'

export interface CatalogChoice {
  catalogs: readonly Catalog[]
  /** The surface's catalog. */
  catalogId: string | undefined
}

export interface ReadOptions extends CatalogChoice {
  report: Report
  /** A stricter reader than the renderer's. It is passed in so that a renderer does not carry it. */
  Reader?: new (version: Version, report: Report, choice: CatalogChoice) => ValueReader
}

/** A component read against its catalog. It has no `definition` when it cannot be drawn, and `failure` says why. */
export interface Component {
  source: ComponentSource
  definition?: ComponentDefinition
  failure?: string
  props: JsonObject
  checks: readonly Check[]
  accessibility?: unknown
  weight?: number
  links: readonly Link[]
  bindings: readonly [Binding, string][]
}

export const ACCESSIBILITY: Prop = {
  type: 'object',
  props: {
    label: { type: 'string' },
    description: { type: 'string' },
    live: { type: 'string', enum: ['off', 'polite', 'assertive'], versions: { 'v0.9': false } },
    hidden: { type: 'boolean', versions: { 'v0.9': false } },
  },
}

/** Most components have no children, bindings or checks, and share this. */
const NONE: readonly never[] = []

const WEIGHT: Prop = { type: 'number', literal: true }

const ANY_KEY = /^/
const SHARED = /^(id|component|weight|@?(checks|accessibility|catalogId|metadata))$/

/** v0.9's `validationRegexp` as the check that it stands for. As with HTML's `pattern`, an empty field passes. */
function patternCheck({ value, validationRegexp: pattern }: JsonObject) {
  const call = (name: string, args: JsonObject) => new Call(name, new Mixed(args))
  const isEmpty = call('not', { value: call('required', { value }) })
  const condition = call('or', { values: new Mixed([isEmpty, call('regex', { value, pattern })]) })
  return { condition, message: 'This is not in the expected form.' }
}

const findDefinition = (catalogs: readonly Catalog[], catalogId: unknown, name: string) =>
  member(findCatalog(catalogs, catalogId as string | undefined)?.components, name) as
    ComponentDefinition | undefined

/** A component that is not drawn, for the reason given or because it has no catalog yet. */
export function unread(source: ComponentSource, failure?: string, links: readonly Link[] = NONE): Component {
  return { source, failure, props: {}, checks: NONE, links, bindings: NONE }
}

/** The key under which a component has what every one may: `name` with or without its `@`, unless it is a prop. */
function sharedKey(raw: JsonObject, props: Props, name: string, marked: string, report: Report, at: string) {
  const hasBare = !Object.hasOwn(props, name) && (raw[name] ?? undefined) !== undefined
  if ((raw[marked] ?? undefined) === undefined) return hasBare ? name : undefined
  if (hasBare) report('invalid_value', `${at}.${name}`, `Give "${marked}" or "${name}", not both.`)
  return marked
}

/** A control with no action is still worth showing: it may be the trigger of a Modal. */
function findLacking(wanted: Props, props: JsonObject): string | undefined {
  for (const name in wanted)
    if (wanted[name]!.required && wanted[name]!.type !== 'action' && props[name] === undefined) return name
  return undefined
}

const inWords = ({ id }: ComponentSource, path: string, message: string) =>
  `Component ${quote(id)}, ${path.slice(path.indexOf('.') + 1)}: ${message}`

export function readComponent(source: ComponentSource, options: ReadOptions): Component {
  const { id, raw, version, index } = source
  const { catalogs, Reader = ValueReader } = options
  const at = `components[${index}]`
  const report: Report = (code, path, message) => options.report(code, path, inWords(source, path, message))

  const name = raw.component
  if (typeof name !== 'string') {
    const advice = 'It must be the name of a component, such as "Text".'
    report('missing_component_type', `${at}.component`, advice)
    return unread(source, inWords(source, `${at}.component`, advice))
  }
  const isOwnId =
    raw.catalogId !== undefined && !findDefinition(catalogs, options.catalogId, name)?.props.catalogId
  const catalogId = raw['@catalogId'] ?? (isOwnId ? raw.catalogId : undefined) ?? options.catalogId
  const definition = findDefinition(catalogs, catalogId, name)
  if (!definition) {
    const catalog = findCatalog(catalogs, catalogId as string | undefined)
    const advice = catalog
      ? notOneOf(name, Object.keys(catalog.components))
      : unknownCatalog(catalogId, catalogs)
    report('unknown_component', `${at}.component`, advice)
    return unread(
      source,
      `There is no ${catalog ? `component ${quote(name)}` : `catalog ${quote(catalogId)}`}.`,
    )
  }

  const reader = new Reader(version, report, options)
  const props = reader.members(raw, definition.props, at, definition.open ? ANY_KEY : SHARED)
  let key = sharedKey(raw, definition.props, 'checks', '@checks', report, at)
  let checks: readonly Check[] = key ? reader.checks(raw[key], `${at}.${key}`) : NONE
  if (options.Reader && checks.length > 0 && !definition.checkable)
    report('invalid_value', `${at}.checks`, `${name} takes no checks.`)
  if (name === 'TextField' && props.validationRegexp) checks = [...checks, patternCheck(props)]
  key = sharedKey(raw, definition.props, 'accessibility', '@accessibility', report, at)
  const accessibility = key && reader.value(raw[key], ACCESSIBILITY, `${at}.${key}`)
  key = sharedKey(raw, definition.props, 'weight', '@weight', report, at)
  const flex = key && reader.value(raw[key], WEIGHT, `${at}.${key}`)

  const { links = NONE, bindings = NONE } = reader
  const lacking = findLacking(definition.props, props)
  if (lacking) return unread(source, `Component ${quote(id)} has no usable ${quote(lacking)}.`, links)
  const weight = typeof flex === 'number' ? flex : undefined
  return { source, definition, props, checks, accessibility, weight, links, bindings }
}
