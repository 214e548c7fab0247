import { member, type JsonObject } from '../../json/value.js'
import { findCatalog, type ComponentDefinition, type Prop } from '../catalog/catalog.js'
import { quote } from '../wire/issues.js'
import type { Version } from '../wire/messages.js'
import type { ComponentSource } from '../wire/operations.js'
import { Call, Mixed, type Binding, type Link } from './expression.js'
import { ValueReader, type ReadOptions } from './read-value.js'

/** A component read against its catalog. It has no `definition` when it cannot be drawn, and `failure` says why. */
export interface Component {
  source: ComponentSource
  version: Version
  definition?: ComponentDefinition
  failure?: string
  props: JsonObject
  checks: { condition: unknown; message: unknown }[]
  accessibility?: unknown
  weight?: number
  links: Link[]
  bindings: [Binding, string][]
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

const SHARED = /^(id|component|weight|@?(checks|accessibility|catalogId|metadata))$/

/** v0.9's `validationRegexp` as the check that it stands for. As with HTML's `pattern`, an empty field passes. */
function patternCheck({ value, validationRegexp: pattern }: JsonObject) {
  const call = (name: string, args: JsonObject) => new Call(name, new Mixed(args))
  const isEmpty = call('not', { value: call('required', { value }) })
  const condition = call('or', { values: new Mixed([isEmpty, call('regex', { value, pattern })]) })
  return { condition, message: 'This is not in the expected form.' }
}

export function readComponent(source: ComponentSource, options: ReadOptions): Component {
  const { id, raw, version, index } = source
  const at = `components[${index}]`
  let lastMessage = ''
  const report: ReadOptions['report'] = (code, path, message) => {
    lastMessage = `Component ${quote(id)}, ${path.slice(at.length + 1)}: ${message}`
    options.report(code, path, lastMessage)
  }
  const failed = (failure = lastMessage): Component => {
    return { source, version, failure, props: {}, checks: [], links: [], bindings: [] }
  }

  if (typeof raw.component !== 'string') {
    report('missing_component_type', `${at}.component`, 'It must be the name of a component, such as "Text".')
    return failed()
  }
  const definitionIn = (catalogId: unknown) =>
    member(
      findCatalog(options.catalogs, typeof catalogId === 'string' ? catalogId : options.catalogId)
        ?.components,
      raw.component as string,
    ) as ComponentDefinition | undefined
  const declaresCatalogId = definitionIn(raw['@catalogId'])?.props.catalogId
  const catalogId = raw['@catalogId'] ?? (declaresCatalogId ? undefined : raw.catalogId) ?? options.catalogId
  const definition = definitionIn(catalogId)
  if (!definition) {
    const catalog = findCatalog(options.catalogs, catalogId as string | undefined)
    const advice = catalog
      ? `${quote(raw.component)} is not one of: ${Object.keys(catalog.components).join(', ')}.`
      : `The catalog ${quote(catalogId)} is unknown. Use ${options.catalogs.map((each) => each.id).join(' or ')}.`
    report('unknown_component', `${at}.component`, advice)
    return failed(
      catalog ? `There is no component ${quote(raw.component)}.` : `There is no catalog ${quote(catalogId)}.`,
    )
  }

  const reader = new ValueReader(version, { ...options, report })
  const props = reader.members(raw, definition.props, at, (key) => definition.open || SHARED.test(key))
  /** A key that every component has, with or without its `@`, unless this one has a prop of that name. */
  const shared = <Value>(name: string, read: (value: unknown, at: string) => Value): Value | undefined => {
    const bare = Object.hasOwn(definition.props, name) ? undefined : (raw[name] ?? undefined)
    const marked = raw[`@${name}`] ?? undefined
    if (bare !== undefined && marked !== undefined)
      report('invalid_value', `${at}.${name}`, `Give "@${name}" or "${name}", not both.`)
    if (marked !== undefined) return read(marked, `${at}.@${name}`)
    return bare === undefined ? undefined : read(bare, `${at}.${name}`)
  }
  const checks = shared('checks', (value, path) => reader.checks(value, path)) ?? []
  if (options.strict && checks.length > 0 && !definition.checkable)
    report('invalid_value', `${at}.checks`, `${definition.name} takes no checks.`)
  if (definition.name === 'TextField' && props.validationRegexp) checks.push(patternCheck(props))
  const accessibility = shared('accessibility', (value, path) => reader.value(value, ACCESSIBILITY, path))
  const weight = shared('weight', (value, path) =>
    reader.value(value, { type: 'number', literal: true }, path),
  )

  // A control with no action is still worth showing: it may be the trigger of a Modal.
  const lacking = Object.entries(definition.props).find(
    ([name, prop]) => prop.required && prop.type !== 'action' && props[name] === undefined,
  )
  const { links, bindings } = reader
  if (lacking) return { ...failed(`Component ${quote(id)} has no usable ${quote(lacking[0])}.`), links }
  const flex = typeof weight === 'number' ? weight : undefined
  return { source, version, definition, props, checks, accessibility, weight: flex, links, bindings }
}
