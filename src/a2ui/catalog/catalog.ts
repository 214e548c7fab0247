import type { JsonSchema } from '../../json/schema.js'
import { member, type JsonObject } from '../../json/value.js'
import { quote } from '../wire/issues.js'
import type { Version } from '../wire/messages.js'

/** One prop of a component, or one argument of a function. It gives both the TypeScript type and the JSON Schema. */
export interface Prop {
  type: 'string' | 'number' | 'boolean' | 'array' | 'object' | 'any' | 'child' | 'children' | 'action'
  description?: string
  required?: boolean
  default?: unknown
  /** Tells the agent to write a plain value here, and no binding or call. */
  literal?: boolean
  enum?: readonly (string | number)[]
  minimum?: number
  items?: Prop
  minItems?: number
  props?: Props
  /** For `any`: the shapes that the agent may choose from. */
  anyOf?: readonly Prop[]
  /** How the prop differs in a version, or `false` where that version lacks it. Renderers take it in both. */
  versions?: { 'v0.9'?: Partial<Prop> | false; '1.0'?: Partial<Prop> | false }
}

export type Props = Readonly<Record<string, Prop>>

export interface ComponentDefinition {
  name: string
  description?: string
  props: Props
  /** Whether the agent may attach checks. */
  checkable?: boolean
  /** Component names. `Surface` is the parent of the root. */
  allowedParents?: readonly string[]
  allowedChildren?: readonly string[]
  /** Whether props that are not listed are ignored without a report. */
  open?: boolean
}

export interface FunctionContext {
  locale: string
  version: Version
  /** Fills in the `${…}` expressions of a text, in the caller's scope. */
  interpolate: (template: string) => string
}

export interface FunctionDefinition {
  name: string
  description?: string
  args: Props
  /** Arguments of which at least one must be given. */
  needsOneOf?: readonly string[]
  returns: 'string' | 'number' | 'boolean' | 'array' | 'object' | 'any' | 'void' | 'validationResult'
  allowedCallers?: 'rendererOnly' | 'agentOnly' | 'rendererOrAgent'
  /** Whether it runs only in an action that a person set off. */
  requiresUserActivation?: boolean
  /** May be async. The arguments are the agent's, with bindings resolved. Without it, v1.0 asks the agent. */
  run?: (args: JsonObject, context: FunctionContext) => unknown
}

export interface Catalog {
  id: string
  /** Other catalog ids whose surfaces this one can draw. */
  aliases: readonly string[]
  instructions?: string
  components: Readonly<Record<string, ComponentDefinition>>
  functions: Readonly<Record<string, FunctionDefinition>>
  /** The JSON Schema that it was read from, if any. */
  schema?: JsonSchema
}

type ByName<Item extends { name: string }> = { readonly [Each in Item as Each['name']]: Each }

/** A catalog whose type knows its components. */
export type CatalogOf<Components> = Omit<Catalog, 'components'> & { components: Components }

const byName = <Item extends { name: string }>(items: readonly Item[] = []) =>
  Object.fromEntries(items.map((item) => [item.name, item]))

/** A catalog of the given components. One that `extends` another also draws that one's surfaces. */
export function defineCatalog<
  const Component extends ComponentDefinition = never,
  Inherited extends Catalog['components'] = Record<never, never>,
>(options: {
  id: string
  aliases?: readonly string[]
  instructions?: string
  extends?: CatalogOf<Inherited>
  components?: readonly Component[]
  functions?: readonly FunctionDefinition[]
}): CatalogOf<Omit<Inherited, Component['name']> & ByName<Component>> {
  const { id, instructions, aliases = [], extends: base } = options
  return {
    id,
    instructions,
    aliases: base ? [...aliases, base.id, ...base.aliases] : aliases,
    components: { ...base?.components, ...byName(options.components) } as Inherited & ByName<Component>,
    functions: { ...base?.functions, ...byName(options.functions) },
  }
}

/** The catalog that an id names. With no id, the first. */
export function findCatalog(catalogs: readonly Catalog[], id: string | undefined): Catalog | undefined {
  for (const catalog of catalogs) if (id === undefined || catalog.id === id) return catalog
  for (const catalog of catalogs) if (catalog.aliases.includes(id!)) return catalog
  return undefined
}

export const unknownCatalog = (id: unknown, catalogs: readonly Catalog[]): string =>
  `The catalog ${quote(id)} is unknown. Use ${catalogs.map((each) => each.id).join(' or ')}.`

export const findFunction = (catalogs: readonly Catalog[], catalogId: string | undefined, name: string) =>
  member(findCatalog(catalogs, catalogId)?.functions, name) as FunctionDefinition | undefined

/** What a function gives, in the terms of a prop. */
export const returnTypeOf = ({ returns }: FunctionDefinition) =>
  returns === 'validationResult' ? 'boolean' : returns

/** Whether a prop is, or has inside it, a child or an action. Such a prop cannot come from data. */
export const holdsLinks = ({ type, items, props = {} }: Prop): boolean =>
  ['child', 'children', 'action'].includes(type) || (items ? [items] : Object.values(props)).some(holdsLinks)

/** Why a component may not sit where it does, if so. The root has no `parent`. */
export function findMisplacement(child: ComponentDefinition, parent: ComponentDefinition | undefined) {
  const parentName = parent?.name ?? 'Surface'
  let code: string | undefined
  if (child.allowedParents?.includes(parentName) === false) code = 'UNALLOWED_PARENT'
  else if (parent?.allowedChildren?.includes(child.name) === false) code = 'UNALLOWED_CHILD'
  return code ? { code, message: `${child.name} is not allowed inside ${parentName}.` } : undefined
}
