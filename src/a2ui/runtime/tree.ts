import { addTo, haveSameItems } from '../../json/collections.js'
import { findMisplacement } from '../catalog/catalog.js'
import { ROOT_SCOPE, type Link } from '../model/expression.js'
import { quote } from '../wire/issues.js'
import { NodeIndex, createNode, type SurfaceNode } from './node.js'
import type { LiveSurface } from './surface.js'

/** Thrown to unwind from a full tree. It is no Error, since a stack trace would be wasted on it. */
const FULL = Symbol('full')

/** How many times the node limit one update may build and throw away, so that many bombs cost little more than one. */
const MAX_ATTEMPTS = 3

const haveSameChildren = (before: SurfaceNode['slots'], after: SurfaceNode['slots']) =>
  before?.length === after?.length &&
  (before ?? []).every((children, slot) => haveSameItems(children, after![slot]))

/** Tells a child from its siblings, so that it survives a change to its parent. */
const placeOf = ({ template }: Link, { id, scope }: SurfaceNode) =>
  template ? `${id}\0${template.path}\0${scope.keys.at(-1)}` : id

/** A node's children by their place. Where one is repeated, the first is last. */
function childrenByPlace({ component, slots }: SurfaceNode): Map<string, SurfaceNode[]> {
  const places = new Map<string, SurfaceNode[]>()
  for (const link of [...component!.links].reverse())
    for (const child of [...slots![link.slot]!].reverse()) addTo(places, placeOf(link, child), child)
  return places
}

/**
 * The instances of a surface's components. It is kept outside any renderer, so that cycles and limits are
 * found before anything is drawn, and an update touches only the nodes that it changes.
 */
export class Tree {
  root: SurfaceNode | undefined
  #size = 0
  #built = 0
  readonly #index = new NodeIndex()
  readonly #stopWatchingItems = new Map<SurfaceNode, (() => void)[]>()
  readonly #dirty = new Set<SurfaceNode>()
  /** The items that came or went one by one since the last update. */
  #items: { node: SurfaceNode; link: Link; key: string }[] = []
  readonly #overflowed = new Set<SurfaceNode>()
  #sharedIds: Set<string> | undefined
  readonly #surface: LiveSurface

  constructor(surface: LiveSurface) {
    this.#surface = surface
  }

  setRoot(id: string | undefined): void {
    if (this.root?.id === id) return
    if (this.root) this.#remove(this.root)
    this.root = id === undefined ? undefined : createNode(id, ROOT_SCOPE, undefined)
    if (!this.root) return
    this.#size++
    this.#dirty.add(this.root)
  }

  /** Notes that a component arrived or, with `replaced`, changed. */
  invalidate(id: string, replaced: boolean): void {
    this.#sharedIds = undefined
    this.#index.collect(id, this.#dirty)
    if (replaced) for (const node of this.#overflowed) this.#dirty.add(node)
  }

  update(): void {
    const items = this.#items
    if (items.length + this.#dirty.size === 0) return
    this.#built = 0
    this.#items = []
    // Removals come first, since they may make the room that new items need.
    for (const { node, link, key } of items)
      if (node.held && !this.#surface.data.hasItem(link.template!.keysIn(node.scope), Number(key)))
        this.#dirty.add(node)
    for (const node of this.#dirty) this.#regrow(node)
    for (const { node, link, key } of items) {
      if (this.#dirty.has(node) || !node.held || this.#append(node, link, key)) continue
      this.#dirty.add(node)
      this.#regrow(node)
    }
    this.#dirty.clear()
  }

  #regrow(node: SurfaceNode): void {
    const { component, failure, slots } = node
    this.#grow(node, true)
    if (component !== node.component || failure !== node.failure || !haveSameChildren(slots, node.slots))
      node.live?.reset()
  }

  /** Adds an item at the end of a list without going over the others. Gives `false` for any other change. */
  #append(node: SurfaceNode, { ids, template }: Link, key: string): boolean {
    const index = Number(key)
    const children = node.slots?.length === 1 && node.slots[0]!
    if (!children || key !== String(children.length)) return false
    if (index > 0 && children.at(-1)!.scope.keys.at(-1) !== String(index - 1)) return false
    const child = createNode(ids[0]!, { keys: template!.keysIn(node.scope).concat(key), index }, node)
    try {
      if (this.#size >= this.#maxNodes || this.#built++ > this.#maxNodes * MAX_ATTEMPTS) throw FULL
      this.#size++
      children.push(child)
      this.#grow(child, false)
    } catch (thrown) {
      this.#overflow(node, thrown, true)
    }
    node.live?.reset()
    return true
  }

  #remove(node: SurfaceNode): void {
    this.#clear(node)
    node.live?.unwatch()
    this.#index.delete(node)
    this.#dirty.delete(node)
    this.#overflowed.delete(node)
    this.#size--
  }

  #clear(node: SurfaceNode, children = node.slots?.flat()): void {
    this.#stopWatchingItems.get(node)?.forEach((stop) => stop())
    this.#stopWatchingItems.delete(node)
    for (const child of children ?? []) this.#remove(child)
    node.slots = undefined
  }

  #fail(node: SurfaceNode, code: string, message: string): void {
    this.#clear(node)
    node.failure = message
    this.#surface.reportOnce(code, message)
  }

  #watchItems(node: SurfaceNode): void {
    for (const link of node.component?.links ?? []) if (link.template) this.#watchTemplate(node, link)
  }

  #watchTemplate(node: SurfaceNode, link: Link): void {
    const stop = this.#surface.data.watch(link.template!.keysIn(node.scope), 'shape', (key) =>
      key === undefined ? this.#dirty.add(node) : this.#items.push({ node, link, key }),
    )
    addTo(this.#stopWatchingItems, node, stop)
  }

  /** Whether a node is, or is inside, a component that has a template or more than one parent. */
  #multiplies(node: SurfaceNode | undefined): boolean {
    if (!this.#sharedIds) {
      const seen = new Set<string>()
      const ids = [...this.#surface.components.values()].flatMap(({ links }) =>
        links.flatMap((link) => link.ids),
      )
      this.#sharedIds = new Set(ids.filter((id) => seen.has(id) || !seen.add(id)))
    }
    for (; node; node = node.parent)
      if (this.#sharedIds.has(node.id) || node.component?.links.some((link) => link.template)) return true
    return false
  }

  #grow(node: SurfaceNode, outermost: boolean): void {
    try {
      this.#expand(node)
    } catch (thrown) {
      this.#overflow(node, thrown, outermost)
    }
  }

  /** The failure goes to the outermost node that multiplies, so that its siblings still have room. */
  #overflow(node: SurfaceNode, thrown: unknown, outermost: boolean): void {
    if (thrown !== FULL || (!outermost && this.#multiplies(node.parent))) throw thrown
    this.#fail(node, 'LIMIT_EXCEEDED', `Component ${quote(node.id)} would make over ${this.#maxNodes} nodes.`)
    this.#overflowed.add(node)
    this.#watchItems(node)
  }

  get #maxNodes(): number {
    return this.#surface.host.settings().maxNodes ?? 100_000
  }

  #findFault({ id, scope, parent, component }: SurfaceNode) {
    const { maxDepth = 100 } = this.#surface.host.settings()
    let depth = 1
    for (let above = parent; above; above = above.parent) {
      // The same component further into the data is recursion, as in a tree of replies, and is fine.
      if (above.id === id && haveSameItems(above.scope.keys, scope.keys))
        return { code: 'CYCLIC_REFERENCE', message: `Component ${quote(id)} contains itself.` }
      depth++
    }
    if (depth > maxDepth)
      return { code: 'LIMIT_EXCEEDED', message: `Component ${quote(id)} is nested over ${maxDepth} deep.` }
    return component?.definition && findMisplacement(component.definition, parent?.component?.definition)
  }

  #expand(node: SurfaceNode): void {
    const component = this.#surface.components.get(node.id)
    const isNew = !node.held
    const old =
      node.slots && component?.definition === node.component!.definition ? childrenByPlace(node) : undefined
    if (isNew) this.#index.add(node)
    else this.#overflowed.delete(node)
    if (!isNew && !old) this.#clear(node)
    node.component = component
    node.failure = component?.failure
    const fault = this.#findFault(node)
    if (fault) return this.#fail(node, fault.code, fault.message)
    if (!component?.definition || component.links.length === 0) return old && this.#clear(node)
    if (this.#built > this.#maxNodes * MAX_ATTEMPTS && this.#multiplies(node)) throw FULL

    // Counted loops and exact arrays: at this volume, iterators, closures and spare room cost more than the nodes.
    const slots = Array<SurfaceNode[]>(component.links.length)
    let growth = 0
    for (let slot = 0; slot < slots.length; slot++) {
      const link = component.links[slot]!
      const children = (slots[slot] = this.#instancesOf(link, node))
      for (let at = 0; at < children.length; at++) {
        const kept = old?.get(placeOf(link, children[at]!))?.pop()
        if (kept) children[at] = kept
        else growth++
      }
    }
    // Checked before anything moves, so that a failure finds every child where it can be removed.
    const dropped = old && [...old.values()].flat()
    this.#built += growth
    if (this.#size - (dropped?.length ?? 0) + growth > this.#maxNodes) throw FULL

    if (dropped) this.#clear(node, dropped)
    this.#watchItems(node)
    this.#size += growth
    node.slots = slots
    for (let slot = 0; slot < slots.length; slot++) this.#growNew(slots[slot]!)
  }

  #growNew(children: SurfaceNode[]): void {
    for (let at = 0; at < children.length; at++) if (!children[at]!.held) this.#grow(children[at]!, false)
  }

  #instancesOf({ ids, template }: Link, parent: SurfaceNode): SurfaceNode[] {
    if (template) return this.#itemsOf(ids[0]!, template.keysIn(parent.scope), parent)
    const children = Array<SurfaceNode>(ids.length)
    for (let at = 0; at < ids.length; at++) children[at] = createNode(ids[at]!, parent.scope, parent)
    return children
  }

  #itemsOf(id: string, keys: readonly string[], parent: SurfaceNode): SurfaceNode[] {
    // v0.8 sends lists as objects.
    const isV08 = parent.component!.source.version === 'v0.8'
    return this.#surface.data
      .itemKeys(keys, isV08)
      .map((key, at) => createNode(id, { keys: keys.concat(key), index: isV08 ? at : Number(key) }, parent))
  }
}
