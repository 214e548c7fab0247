import { listOf } from '../../json/collections.js'
import { isEqual, member, type JsonObject } from '../../json/value.js'
import type { Link } from '../model/expression.js'
import { quote } from '../wire/issues.js'
import { refuseIssues } from './error.js'
import { inspect, type Dialect } from './preview.js'

interface Node {
  raw: JsonObject
  children: readonly string[]
  /** The children that may not lead back to this component. */
  nested: readonly string[]
  sent: boolean
}

/** No renderer draws deeper, so a longer cycle is left to the validator, and the search stays short. */
const MAX_CYCLE = 100

const LEAF = { children: [], nested: [] }

const idsIn = (links: readonly Link[]) => links.flatMap(({ ids }) => ids)

const childrenIn = (links: readonly Link[]) =>
  links.length === 0
    ? LEAF
    : { children: idsIn(links), nested: idsIn(links.filter((link) => !link.descends)) }

/** The children of a component that no catalog describes, by the names that catalogs usually give them. */
function guessChildren({ child, children, trigger, content, tabs }: JsonObject) {
  const unmarked = (value: unknown) => member(value, '@child') ?? value
  const ids = (...values: unknown[]) => values.flatMap(unmarked).filter((id) => typeof id === 'string')
  const isTemplate = (member(children, '@path') ?? member(children, 'path')) !== undefined
  const nested = ids(
    child,
    isTemplate || children,
    listOf(tabs).map((tab) => unmarked(member(tab, 'child'))),
  )
  return { nested, children: ids(nested, children, member(children, 'componentId'), trigger, content) }
}

/** Decides when each component of one surface is sent: once the root reaches it, and again only if it changes. */
export class Painter {
  private readonly nodes = new Map<string, Node>()
  /** The root, and each child of a component that was sent. */
  private readonly wanted = new Set<string>()
  private readonly referenced = new Set<string>()
  private readonly mayCycle = new Set<string>()

  constructor(
    private dialect: Dialect,
    private readonly send: (component: JsonObject) => void,
  ) {}

  /** The surface exists from now on. Components that came before it are read against its catalog. */
  start(dialect: Dialect): void {
    const early = [...this.nodes.values()]
    this.dialect = dialect
    this.nodes.clear()
    this.wanted.clear()
    this.wanted.add('root')
    for (const { raw } of early) this.put(raw)
  }

  /** An `unfinished` component is left out unless it can be drawn. One that is `shown` is not sent. */
  put(raw: JsonObject, state?: 'unfinished' | 'shown'): void {
    const id = raw.id as string
    const previous = this.nodes.get(id)
    if (previous && isEqual(previous.raw, raw)) return
    const { known, sound, links } = inspect(raw, this.dialect)
    if (state === 'unfinished' && known && !sound) return
    const { children, nested } = known ? childrenIn(links) : guessChildren(raw)
    this.nodes.set(id, { raw, children, nested, sent: state === 'shown' })
    for (const child of nested) this.referenced.add(child)
    if (this.referenced.has(id)) for (const child of nested) if (this.nodes.has(child)) this.mayCycle.add(id)
    if (this.wanted.has(id)) this.reveal(id)
  }

  /** Sends what the root has not reached, since the renderer may hold its parent, or get it later. */
  flush(): void {
    for (const node of this.nodes.values()) this.sendOnce(node)
  }

  /** For the end of a message. Until then, an edit that swaps a parent and its child looks like a cycle. */
  refuseCycles(): void {
    for (const id of this.mayCycle) {
      const depths = new Map([[id, 0]])
      for (const [through, depth] of depths) {
        for (const child of (depth < MAX_CYCLE && this.nodes.get(through)?.nested) || []) {
          if (!depths.has(child)) depths.set(child, depth + 1)
          if (child !== id) continue
          const message = `Component ${quote(id)} contains itself, through ${quote(through)}.`
          refuseIssues([{ code: 'child_cycle', path: 'components', message }])
        }
      }
    }
    this.mayCycle.clear()
  }

  private sendOnce(node: Node): void {
    if (!node.sent) this.send(node.raw)
    node.sent = true
  }

  private reveal(start: string): void {
    const queue = [start]
    for (const id of queue) {
      const node = this.nodes.get(id)
      if (!node) continue
      this.sendOnce(node)
      for (const child of node.children) {
        if (!this.wanted.has(child)) queue.push(child)
        this.wanted.add(child)
      }
    }
  }
}
