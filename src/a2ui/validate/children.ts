import { findMisplacement } from '../catalog/catalog.js'
import type { Component } from '../model/component.js'
import type { Link } from '../model/expression.js'
import { quote, type Report } from '../wire/issues.js'

export type Components = Map<string, Component>

const pathTo = ({ at, template, single }: Link, index: number) =>
  template ? `${at}.componentId` : single ? at : `${at}[${index}]`

/** Reports each cycle, and gives the greatest height. A loop, since a chain may be longer than the stack. */
export function measure(components: Components, parents: readonly Component[], report: Report): number {
  const heights = new Map<Component, number>()
  const open = new Set<Component>()
  let greatest = Math.min(components.size, 1)
  const enter = (parent: Component) => {
    open.add(parent)
    return { parent, slot: 0, index: 0, height: 1 }
  }
  for (const start of parents) {
    const stack = heights.has(start) ? [] : [enter(start)]
    for (let top = stack[0]; top; top = stack.at(-1)) {
      const { parent, index } = top
      const link = parent.links[top.slot]
      if (!link) {
        heights.set(parent, top.height)
        greatest = Math.max(greatest, top.height)
        open.delete(stack.pop()!.parent)
      } else if (link.descends || index === link.ids.length) {
        top.slot++
        top.index = 0
      } else {
        const child = components.get(link.ids[index]!)
        const height = child ? (child.links.length > 0 ? heights.get(child) : 1) : 0
        if (height !== undefined) top.height = Math.max(top.height, height + 1)
        else if (open.has(child!)) {
          const message = `Component ${quote(child!.source.id)} contains itself, through ${quote(parent.source.id)}.`
          report('child_cycle', pathTo(link, index), message)
        } else {
          stack.push(enter(child!))
          continue
        }
        top.index++
      }
    }
  }
  return greatest
}

/** Reports children that are absent, or may not sit where they do. */
export function checkChildren(
  parent: Component,
  components: Components,
  incremental: boolean,
  report: Report,
): void {
  for (const link of parent.links)
    link.ids.forEach((id, index) => {
      const child = components.get(id)
      const fault =
        parent.definition && child?.definition && findMisplacement(child.definition, parent.definition)
      if (fault) report('invalid_value', pathTo(link, index), fault.message)
      if (child || incremental) return
      const message = `Component ${quote(parent.source.id)} has a child ${quote(id)} that is not defined.`
      report('unresolved_child', pathTo(link, index), message)
    })
}
