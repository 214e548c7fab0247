import type { Component } from '../model/component.js'
import type { Scope } from '../model/expression.js'
import type { LiveNode } from './live-node.js'

/** One instance of a component. A long list has tens of thousands, so what only a drawn one needs is in `live`. */
export interface SurfaceNode {
  readonly id: string
  readonly scope: Scope
  readonly parent: SurfaceNode | undefined
  component: Component | undefined
  failure: string | undefined
  /** Its children, for each of the component's links. */
  slots: SurfaceNode[][] | undefined
  live: LiveNode | undefined
  /** Whether it is in the tree's index, where `previous` and `next` are other instances of its component. */
  held: boolean
  previous: SurfaceNode | undefined
  next: SurfaceNode | undefined
}

/** Every member is there from the start, so that all nodes have one shape. */
export const createNode = (id: string, scope: Scope, parent: SurfaceNode | undefined): SurfaceNode => ({
  id,
  scope,
  parent,
  component: undefined,
  failure: undefined,
  slots: undefined,
  live: undefined,
  held: false,
  previous: undefined,
  next: undefined,
})

/** Nodes by the id of their component. They are chained through themselves, since a `Set` costs more than a node. */
export class NodeIndex {
  readonly #first = new Map<string, SurfaceNode | undefined>()

  add(node: SurfaceNode): void {
    node.held = true
    node.next = this.#first.get(node.id)
    if (node.next) node.next.previous = node
    this.#first.set(node.id, node)
  }

  delete(node: SurfaceNode): void {
    const { id, previous, next } = node
    if (next) next.previous = previous
    if (previous) previous.next = next
    else if (node.held) this.#first.set(id, next)
    node.held = false
    node.previous = node.next = undefined
  }

  /** Oldest first, so that where not all can grow, the first rows of a list do. */
  collect(id: string, into: Set<SurfaceNode>): void {
    let node = this.#first.get(id)
    while (node?.next) node = node.next
    for (; node; node = node.previous) into.add(node)
  }
}

/** A node and all below it, parents first. */
export const flatten = (node: SurfaceNode | undefined): SurfaceNode[] =>
  node ? [node, ...(node.slots ?? []).flat().flatMap(flatten)] : []
