import { isTooDeep } from '../../json/value.js'
import { DEFAULT_CATALOGS } from '../basic/catalog.js'
import { findCatalog, findMisplacement, unknownCatalog, type Catalog } from '../catalog/catalog.js'
import { readComponent, type Component } from '../model/component.js'
import { foldDocument, groupBySurface, sinceDeletion } from '../model/document.js'
import { StrictReader } from '../model/strict-reader.js'
import { plainIssue, quote, type Issue, type Report } from '../wire/issues.js'
import { isColor, type Messages } from '../wire/messages.js'
import { readOperations, type Operation } from '../wire/operations.js'
import { checkBindings, reach } from './bindings.js'
import { checkChildren, measure, type Components } from './children.js'

export interface ValidateOptions {
  catalogs?: readonly Catalog[]
  /** Waives the root and children that are absent. By default, so does a surface with no `createSurface`. */
  incremental?: boolean
  /** Also lists components that the root does not reach, as `unreachable_component`. */
  warnings?: boolean
  /** For components and for data: 50 unless given, which every renderer takes. */
  maxDepth?: number
}

const pathOf = ({ source }: Component) => `components[${source.index}]`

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
    report('invalid_value', 'createSurface.catalogId', unknownCatalog(catalogId, catalogs))
    catalogId = undefined
  }
  const color = settings?.theme?.primaryColor
  if (color !== undefined && !isColor(color))
    report('invalid_value', 'createSurface.theme.primaryColor', `Expected #RRGGBB, not ${quote(color)}.`)
  if (isTooDeep(data, maxDepth))
    report('max_depth_exceeded', 'updateDataModel.value', `The data nests more than ${maxDepth} levels deep.`)

  const reading = { catalogs, catalogId, report, Reader: StrictReader }
  const components: Components = new Map()
  for (const operation of operations) {
    const seen = new Set<string>()
    for (const source of operation.type === 'components' ? operation.components : []) {
      const { id, index } = source
      if (seen.has(id))
        report('duplicate_id', `components[${index}].id`, `The id ${quote(id)} is used twice.`)
      seen.add(id)
      components.set(id, readComponent(source, reading))
    }
  }

  const top = components.get(root)
  if (!top && !incremental) report('no_root', 'components', `One component must have the id ${quote(root)}.`)
  const misplaced = top?.definition && findMisplacement(top.definition, undefined)
  if (misplaced) report('invalid_value', 'components', misplaced.message)
  const parents = [...components.values()].filter(({ links }) => links.length > 0)
  for (const parent of parents) checkChildren(parent, components, incremental, report)
  if (measure(components, parents, report) > maxDepth)
    report('max_depth_exceeded', 'components', `Components nest more than ${maxDepth} deep.`)

  // Without the whole surface and its data, a path may be one that was sent earlier or is still to come.
  const hasData = settings && operations.some(({ type }) => type === 'data')
  const warns = options.warnings && top && !incremental
  if (!hasData && !warns) return
  const reached = reach(components, root, data)
  if (hasData) checkBindings(components, reached, data, report)
  for (const [id, component] of warns ? components : [])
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
  const issues: Issue[] = read.issues.map(plainIssue)
  const report: Report = (code, path, message) => void issues.push({ code, path, message })
  for (const operations of groupBySurface(read.operations).values()) {
    checkOrder(operations, options, report)
    checkSurface(sinceDeletion(operations), options, report)
  }
  return issues
}
