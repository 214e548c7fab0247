import { valueAt } from '../json/pointer.js'
import { isContainer, isTooDeep } from '../json/value.js'
import { DEFAULT_CATALOGS } from './basic/catalog.js'
import { findCatalog, findMisplacement, type Catalog } from './catalog/catalog.js'
import { readComponent, type Component } from './model/component.js'
import { foldDocument, groupBySurface, sinceDeletion } from './model/document.js'
import { Binding, ROOT_SCOPE, type Scope } from './model/expression.js'
import { quote, type Issue, type Report } from './wire/issues.js'
import { isColor, type Messages } from './wire/messages.js'
import { readOperations, type Operation } from './wire/operations.js'

export interface ValidateOptions {
  catalogs?: readonly Catalog[]
  /** Waives the root and children that are absent. By default, so does a surface with no `createSurface`. */
  incremental?: boolean
  /** Also lists components that the root does not reach, as `unreachable_component`. */
  warnings?: boolean
  /** For components and for data: 50 unless given, which every renderer takes. */
  maxDepth?: number
}

type Components = Map<string, Component>

/** How many items of a template are looked at for a relative path. */
const SAMPLE = 50

const pathOf = ({ source }: Component) => `components[${source.index}]`

const edgesOf = (component: Component) =>
  component.links.flatMap((link) =>
    link.ids.map((id, index) => {
      const at = link.template ? `${link.at}.componentId` : link.single ? link.at : `${link.at}[${index}]`
      return { id, at, link }
    }),
  )

/** Reports each cycle, and gives each component's height. A loop, since a chain may be longer than the stack. */
function measure(components: Components, report: Report): Map<string, number> {
  const heights = new Map<string, number>()
  const open = new Set<string>()
  const enter = (id: string) => {
    open.add(id)
    return { id, edges: edgesOf(components.get(id)!).reverse(), height: 1 }
  }
  for (const start of components.keys()) {
    const stack = heights.has(start) ? [] : [enter(start)]
    for (let top = stack[0]; top; top = stack.at(-1)) {
      const edge = top.edges.at(-1)
      if (!edge) {
        heights.set(top.id, top.height)
        open.delete(stack.pop()!.id)
      } else if (!components.has(edge.id) || edge.link.descends) top.edges.pop()
      else if (open.has(edge.id)) {
        top.edges.pop()
        report(
          'child_cycle',
          edge.at,
          `Component ${quote(edge.id)} contains itself, through ${quote(top.id)}.`,
        )
      } else if (heights.has(edge.id))
        top.height = Math.max(top.height, heights.get(top.edges.pop()!.id)! + 1)
      else stack.push(enter(edge.id))
    }
  }
  return heights
}

/** Each component that the root reaches, with some of the scopes in which it is drawn. */
function reach(components: Components, root: string, data: unknown): Map<string, Scope[]> {
  const reached = new Map(components.has(root) ? [[root, [ROOT_SCOPE]]] : [])
  for (const [id, scopes] of reached) {
    for (const { id: childId, link } of edgesOf(components.get(id)!)) {
      if (reached.has(childId) || !components.has(childId)) continue
      const items = (scope: Scope) => {
        const keys = link.template!.keysIn(scope)
        const list = valueAt(data, keys)
        return (isContainer(list) ? Object.keys(list) : [])
          .slice(0, SAMPLE)
          .map((key) => ({ keys: [...keys, key] }))
      }
      reached.set(childId, link.template ? scopes.flatMap(items).slice(0, SAMPLE) : scopes)
    }
  }
  return reached
}

function checkBindings(components: Components, reached: Map<string, Scope[]>, data: unknown, report: Report) {
  // An input makes its own path, and the objects on the way to it.
  const entered = new Set<string>()
  for (const [id, scopes] of reached) {
    const { definition, props } = components.get(id)!
    if (!definition?.checkable || !(props.value instanceof Binding)) continue
    for (const scope of scopes)
      props.value.keysIn(scope).forEach((_, at, keys) => entered.add(JSON.stringify(keys.slice(0, at + 1))))
  }
  const exists = (keys: readonly string[]) =>
    valueAt(data, keys) !== undefined || entered.has(JSON.stringify(keys))
  for (const [id, scopes] of reached) {
    for (const [binding, at] of scopes.length > 0 ? components.get(id)!.bindings : []) {
      if (scopes.some((scope) => exists(binding.keysIn(scope)))) continue
      const hint =
        scopes[0] === ROOT_SCOPE ? '' : ' In a template, "name" reads the item and "/name" the root.'
      report(
        'unresolved_binding',
        at,
        `Component ${quote(id)}: the data has no ${quote(binding.path)}.${hint}`,
      )
    }
  }
}

function checkSurface(operations: Operation[], options: ValidateOptions, report: Report): void {
  const { catalogs = DEFAULT_CATALOGS, maxDepth = 50 } = options
  const document = foldDocument(operations, (message) =>
    report('invalid_value', 'updateDataModel.path', message),
  )
  const { settings, data } = document
  const { incremental = !settings } = options
  const root = settings?.root ?? 'root'
  let catalogId = settings?.catalogId
  if (!findCatalog(catalogs, catalogId)) {
    const known = catalogs.map(({ id }) => id).join(' or ')
    report(
      'invalid_value',
      'createSurface.catalogId',
      `The catalog ${quote(catalogId)} is unknown. Use ${known}.`,
    )
    catalogId = undefined
  }
  const color = settings?.theme?.primaryColor
  if (color !== undefined && !isColor(color))
    report('invalid_value', 'createSurface.theme.primaryColor', `Expected #RRGGBB, not ${quote(color)}.`)
  if (isTooDeep(data, maxDepth))
    report('max_depth_exceeded', 'updateDataModel.value', `The data nests more than ${maxDepth} levels deep.`)

  const components: Components = new Map()
  for (const operation of operations) {
    const seen = new Set<string>()
    for (const source of operation.type === 'components' ? operation.components : []) {
      const { id, index } = source
      if (seen.has(id))
        report('duplicate_id', `components[${index}].id`, `The id ${quote(id)} is used twice.`)
      seen.add(id)
      components.set(id, readComponent(source, { catalogs, catalogId, strict: true, report }))
    }
  }

  const top = components.get(root)
  if (!top && !incremental) report('no_root', 'components', `One component must have the id ${quote(root)}.`)
  const place = (child: Component | undefined, parent: Component | undefined, at: string) => {
    const fault = child?.definition && findMisplacement(child.definition, parent?.definition)
    if (fault) report('invalid_value', at, fault.message)
  }
  place(top, undefined, 'components')
  for (const [parentId, parent] of components) {
    for (const { id, at } of edgesOf(parent)) {
      if (parent.definition) place(components.get(id), parent, at)
      if (components.has(id) || incremental) continue
      report(
        'unresolved_child',
        at,
        `Component ${quote(parentId)} has a child ${quote(id)} that is not defined.`,
      )
    }
  }
  if ([...measure(components, report).values()].some((height) => height > maxDepth))
    report('max_depth_exceeded', 'components', `Components nest more than ${maxDepth} deep.`)

  const reached = reach(components, root, data)
  // Without the whole surface and its data, a path may be one that was sent earlier or is still to come.
  if (settings && operations.some(({ type }) => type === 'data'))
    checkBindings(components, reached, data, report)
  for (const [id, component] of options.warnings && top && !incremental ? components : [])
    if (!reached.has(id))
      report(
        'unreachable_component',
        pathOf(component),
        `Component ${quote(id)} is not inside ${quote(root)}.`,
      )
}

/** Reports updates that a renderer would drop, since their surface is deleted or is yet to be created. */
function checkOrder(operations: Operation[], { incremental }: ValidateOptions, report: Report): void {
  // Unless these messages begin the surface, the renderer may already have it.
  let exists =
    incremental || operations.find(({ type }) => type === 'create' || type === 'delete')?.type !== 'create'
  let when = 'before its createSurface'
  for (const { type, version, surfaceId } of operations) {
    if (type === 'delete') when = 'after its deleteSurface'
    // In v0.8 any message begins a surface.
    else if (!exists && type !== 'create' && version !== 'v0.8')
      report(
        'invalid_value',
        `${type === 'data' ? 'updateDataModel' : 'updateComponents'}.surfaceId`,
        `The surface ${quote(surfaceId)} is updated ${when}. Send createSurface first.`,
      )
    exists = type !== 'delete'
  }
}

/** Every fault in the messages of one or more whole surfaces. An empty array means that they are valid. */
export function validate(messages: Messages, options: ValidateOptions = {}): Issue[] {
  const read = readOperations(messages, true)
  const issues: Issue[] = read.issues.map(({ code, path, message }) => ({ code, path, message }))
  const report: Report = (code, path, message) => void issues.push({ code, path, message })
  for (const operations of groupBySurface(read.operations).values()) {
    checkOrder(operations, options, report)
    checkSurface(sinceDeletion(operations), options, report)
  }
  return issues
}
