import { formatPointer } from '../../json/pointer.js'
import { findMisplacement } from '../catalog/catalog.js'
import { ROOT_SCOPE, type Link, type Scope } from '../model/expression.js'
import { quote } from '../wire/issues.js'
import { SurfaceNode } from './node.js'
import type { LiveSurface } from './surface.js'

/** Thrown to unwind from a full tree. It is no Error, since a stack trace would be wasted on it. */
const FULL = Symbol('full')

/** How many times the node limit one update may build and throw away, so that many bombs cost little more than one. */
const MAX_ATTEMPTS = 3

const haveSameChildren = (before: SurfaceNode['slots'], after: SurfaceNode['slots']) =>
  before?.size === after?.size &&
  [...(before ?? [])].every(([link, children]) => {
    const others = after!.get(link)
    return others?.length === children.length && children.every((child, at) => child === others[at])
  })

/** What a template makes of the item `key` in the list at `keys`. */
const instanceOf = ({ ids, template }: Link, keys: readonly string[], key: string, index: number) => ({
  id: ids[0]!,
  scope: { keys: [...keys, key], index },
  name: `${ids[0]}\0${template!.path}\0${key}`,
})

/**
 * The instances of a surface's components. It is kept outside any renderer, so that cycles and limits are
 * found before anything is drawn, and an update touches only the nodes that it changes.
 */
export class Tree {
  root: SurfaceNode | undefined
  private size = 0
  private built = 0
  private readonly byId = new Map<string, Set<SurfaceNode>>()
  private readonly dirty = new Set<SurfaceNode>()
  /** The items that came or went one by one since the last update. */
  private items: { node: SurfaceNode; link: Link; key: string }[] = []
  private readonly overflowed = new Set<SurfaceNode>()
  private sharedIds: Set<string> | undefined

  constructor(private readonly surface: LiveSurface) {}

  *nodes(): Generator<SurfaceNode> {
    for (const nodes of this.byId.values()) yield* nodes
  }

  setRoot(id: string | undefined): void {
    if (this.root?.id === id) return
    if (this.root) this.remove(this.root)
    this.root = id === undefined ? undefined : this.add(id, ROOT_SCOPE, '', undefined)
    if (this.root) this.dirty.add(this.root)
  }

  /** Notes that a component arrived or, with `replaced`, changed. */
  invalidate(id: string, replaced: boolean): void {
    this.sharedIds = undefined
    for (const node of this.byId.get(id) ?? []) this.dirty.add(node)
    if (replaced) for (const node of this.overflowed) this.dirty.add(node)
  }

  update(): void {
    this.built = 0
    const { items } = this
    this.items = []
    // Removals come first, since they may make the room that new items need.
    for (const { node, link, key } of items)
      if (this.holds(node) && !this.surface.data.hasItem(link.template!.keysIn(node.scope), Number(key)))
        this.dirty.add(node)
    for (const node of this.dirty) this.regrow(node)
    for (const { node, link, key } of items) {
      if (this.dirty.has(node) || !this.holds(node) || this.append(node, link, key)) continue
      this.dirty.add(node)
      this.regrow(node)
    }
    this.dirty.clear()
  }

  private holds(node: SurfaceNode): boolean {
    return this.byId.get(node.id)!.has(node)
  }

  private regrow(node: SurfaceNode): void {
    const { component, failure, slots } = node
    this.grow(node, true)
    if (component !== node.component || failure !== node.failure || !haveSameChildren(slots, node.slots))
      node.reset()
  }

  /** Adds an item at the end of a list without going over the others. Gives `false` for any other change. */
  private append(node: SurfaceNode, link: Link, key: string): boolean {
    const children = node.slots?.get(link)
    if (!children || node.slots!.size > 1 || key !== String(children.length)) return false
    if (children.length > 0 && children.at(-1)!.scope.keys.at(-1) !== String(children.length - 1))
      return false
    const { id, scope, name } = instanceOf(link, link.template!.keysIn(node.scope), key, children.length)
    this.grow(node, true, () => {
      if (this.size >= this.maxNodes || this.built++ > this.maxNodes * MAX_ATTEMPTS) throw FULL
      children.push(this.add(id, scope, name, node))
      this.grow(children.at(-1)!, false)
    })
    node.reset()
    return true
  }

  private add(id: string, scope: Scope, place: string, parent: SurfaceNode | undefined): SurfaceNode {
    const node = new SurfaceNode(this.surface, id, scope, place, parent)
    this.byId.set(id, (this.byId.get(id) ?? new Set()).add(node))
    this.size++
    return node
  }

  private remove(node: SurfaceNode): void {
    this.clear(node)
    node.dispose()
    this.byId.get(node.id)!.delete(node)
    this.dirty.delete(node)
    this.overflowed.delete(node)
    this.size--
  }

  private clear(node: SurfaceNode, keep?: Set<SurfaceNode>): void {
    node.stopWatchingItems?.forEach((stop) => stop())
    node.slots?.forEach((children) => children.forEach((child) => keep?.has(child) || this.remove(child)))
    node.stopWatchingItems = node.slots = undefined
  }

  private fail(node: SurfaceNode, code: string, message: string): void {
    this.clear(node)
    node.failure = message
    this.surface.reportOnce(code, message)
  }

  private watchItems(node: SurfaceNode): void {
    for (const link of node.component?.links ?? []) {
      if (!link.template) continue
      const stop = this.surface.data.watch(link.template.keysIn(node.scope), 'shape', (key) =>
        key === undefined ? this.dirty.add(node) : this.items.push({ node, link, key }),
      )
      ;(node.stopWatchingItems ??= []).push(stop)
    }
  }

  /** Whether a node is, or is inside, a component that has a template or more than one parent. */
  private multiplies(node: SurfaceNode | undefined): boolean {
    if (!this.sharedIds) {
      const seen = new Set<string>()
      const ids = [...this.surface.components.values()].flatMap(({ links }) =>
        links.flatMap((link) => link.ids),
      )
      this.sharedIds = new Set(ids.filter((id) => seen.has(id) || !seen.add(id)))
    }
    for (; node; node = node.parent)
      if (this.sharedIds.has(node.id) || node.component?.links.some((link) => link.template)) return true
    return false
  }

  /** The failure goes to the outermost node that multiplies, so that its siblings still have room. */
  private grow(node: SurfaceNode, outermost: boolean, build?: () => void): void {
    try {
      if (build) build()
      else this.expand(node)
    } catch (thrown) {
      if (thrown !== FULL || (!outermost && this.multiplies(node.parent))) throw thrown
      this.fail(node, 'LIMIT_EXCEEDED', `Component ${quote(node.id)} would make over ${this.maxNodes} nodes.`)
      this.overflowed.add(node)
      this.watchItems(node)
    }
  }

  private get maxNodes(): number {
    return this.surface.host.settings().maxNodes ?? 100_000
  }

  private findFault({ id, scope, depth, parent, component }: SurfaceNode) {
    const { maxDepth = 100 } = this.surface.host.settings()
    if (depth > maxDepth)
      return { code: 'LIMIT_EXCEEDED', message: `Component ${quote(id)} is nested over ${maxDepth} deep.` }
    // The same component further into the data is recursion, as in a tree of replies, and is fine.
    for (let above = parent; above; above = above.parent)
      if (above.id === id && formatPointer(above.scope.keys) === formatPointer(scope.keys))
        return { code: 'CYCLIC_REFERENCE', message: `Component ${quote(id)} contains itself.` }
    return component?.definition && findMisplacement(component.definition, parent?.component?.definition)
  }

  private expand(node: SurfaceNode): void {
    const component = this.surface.components.get(node.id)
    if (component?.definition !== node.component?.definition) this.clear(node)
    node.component = component
    node.failure = component?.failure
    this.overflowed.delete(node)
    const fault = this.findFault(node)
    if (fault) return this.fail(node, fault.code, fault.message)
    if (!component?.definition || component.links.length === 0) return this.clear(node)

    if (this.built > this.maxNodes * MAX_ATTEMPTS && this.multiplies(node)) throw FULL

    const old = new Map([...(node.slots?.values() ?? [])].flat().map((child) => [child.place, child]))
    const repeats = new Map<string, number>()
    const kept = new Set<SurfaceNode>()
    let wanted = 0
    const plans = component.links.map((link) =>
      this.instancesOf(link, node).map(({ id, scope, name }) => {
        const repeat = repeats.get(name) ?? 0
        repeats.set(name, repeat + 1)
        const place = repeat === 0 ? name : `${name}\0\0${repeat}`
        const child = old.get(place)
        if (child) kept.add(child)
        else wanted++
        return { id, scope, place, child }
      }),
    )
    // Checked before anything moves, so that a failure finds every child where it can be removed.
    this.built += wanted
    if (this.size - old.size + kept.size + wanted > this.maxNodes) throw FULL

    this.clear(node, kept)
    this.watchItems(node)
    const slots = plans.map((plan) =>
      plan.map((each) => each.child ?? this.add(each.id, each.scope, each.place, node)),
    )
    node.slots = new Map(component.links.map((link, index) => [link, slots[index]!]))
    for (const children of slots) for (const child of children) if (!kept.has(child)) this.grow(child, false)
  }

  private instancesOf(link: Link, { scope, component }: SurfaceNode) {
    const { ids, template } = link
    if (!template) return ids.map((id) => ({ id, scope, name: id }))
    const keys = template.keysIn(scope)
    // v0.8 sends lists as objects.
    const isV08 = component!.version === 'v0.8'
    return this.surface.data
      .itemKeys(keys, isV08)
      .map((key, position) => instanceOf(link, keys, key, isV08 ? position : Number(key)))
  }
}
