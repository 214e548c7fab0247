import { Fragment, type ElementType, type ReactElement, type ReactNode } from 'react'
import * as basic from '../../basic/components.js'
import { defineBasic, type ViewProps } from '../define.js'
import { named } from './named.js'

const GROUP = 48

/**
 * React visits every sibling of a child that updates. In groups, one changed cell of a long list visits few.
 * The first group is not wrapped, so that nothing remounts when a list grows past it.
 */
function grouped(children: readonly ReactNode[], Group: ElementType = Fragment): readonly ReactNode[] {
  if (children.length <= GROUP) return children
  const groups = children.slice(0, GROUP)
  for (let at = GROUP; at < children.length; at += GROUP)
    groups.push(<Group key={`from-${at}`}>{children.slice(at, at + GROUP)}</Group>)
  return groups
}

/** A group of a vertical list, which the browser neither lays out nor paints while it is out of view. */
const Page = ({ children }: { children: ReactNode }) => <div className="rw-a2ui-page">{children}</div>

const flex =
  (className: string) =>
  ({ props, root, aria }: Omit<ViewProps<typeof basic.Row>, 'set'>) => (
    <div
      className={className}
      data-justify={props.justify}
      data-align={props.align}
      {...root}
      {...named(aria)}
    >
      {grouped(props.children)}
    </div>
  )

export const Row = /* @__PURE__ */ defineBasic(basic.Row, /* @__PURE__ */ flex('rw-a2ui-row'))

export const Column = /* @__PURE__ */ defineBasic(basic.Column, /* @__PURE__ */ flex('rw-a2ui-column'))

export const List = /* @__PURE__ */ defineBasic(basic.List, ({ props, root, aria }) => {
  const { children, direction, align, listStyle } = props
  const shared = {
    className: 'rw-a2ui-list',
    'data-direction': direction,
    'data-align': align,
    // A keyboard must be able to scroll it, even if nothing inside takes focus.
    tabIndex: direction === 'horizontal' ? 0 : undefined,
    ...root,
  }
  if (listStyle !== 'ordered' && listStyle !== 'unordered') {
    return (
      <div {...shared} {...named(aria)}>
        {grouped(children, direction === 'horizontal' ? Fragment : Page)}
      </div>
    )
  }
  const Tag = listStyle === 'ordered' ? 'ol' : 'ul'
  return (
    <Tag {...shared} {...aria}>
      {grouped(children.map((child) => <li key={(child as ReactElement).key}>{child}</li>))}
    </Tag>
  )
})

export const Card = /* @__PURE__ */ defineBasic(basic.Card, ({ props, root, aria }) => (
  <div className="rw-a2ui-card" {...root} {...named(aria)}>
    {props.child}
  </div>
))

export const Divider = /* @__PURE__ */ defineBasic(basic.Divider, ({ props, root, aria }) => (
  <hr className="rw-a2ui-divider" aria-orientation={props.axis} {...root} {...aria} />
))
