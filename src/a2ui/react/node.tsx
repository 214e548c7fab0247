'use client'
import { Suspense, memo, useContext, useSyncExternalStore, type ComponentType, type ReactNode } from 'react'
import { member } from '../../json/value.js'
import type { LiveNode } from '../runtime/live-node.js'
import { FallbackContext } from './context.js'
import { trustedViews, type ViewProps } from './define.js'
import { Boundary, Failure, Missing, Placeholder, ReportedFailure } from './status.js'

type AnyView = ComponentType<Omit<ViewProps, 'props' | 'set'> & { props: object; set: object }>

const NO_ARIA = {}

export const drawNode = (live: LiveNode): ReactNode => <NodeView key={live.key} live={live} />

/** Draws one node, and renders again only when that node's own values change. */
const NodeView = /* @__PURE__ */ memo(function NodeView({ live }: { live: LiveNode }) {
  const { node } = live
  const read = () => live.read(drawNode)
  const { component, failure, values, pending, edited } = useSyncExternalStore(live.subscribe, read, read)
  const fallbacks = useContext(FallbackContext)
  if (failure) return <Failure>{failure}</Failure>
  if (!component?.definition || !values) return <Missing live={live} />

  const { definition, weight } = component
  const View = (member(definition, 'view') ?? member(member(fallbacks, definition.name), 'view')) as
    AnyView | undefined
  if (!View) {
    const message = `${definition.name} has no view. Give it one with defineComponent.`
    return <ReportedFailure live={live} code="UNKNOWN_COMPONENT_TYPE" message={message} />
  }

  const { props, checks, accessibility } = values
  const root: ViewProps['root'] = { 'data-a2ui-id': node.id }
  if (weight !== undefined) root.style = { flex: weight > 0 ? weight : 'none' }
  if (accessibility?.live) root['aria-live'] = accessibility.live
  if (accessibility?.hidden) root['aria-hidden'] = true
  const aria = accessibility
    ? {
        'aria-label': accessibility.label || undefined,
        'aria-description': accessibility.description || undefined,
      }
    : NO_ARIA
  const valid = checks.every(({ severity }) => severity !== 'error')
  const view = (
    <View
      props={props}
      set={live.setters}
      checks={checks}
      valid={valid}
      edited={edited}
      pending={pending}
      parent={node.parent?.component?.definition?.name}
      root={root}
      aria={aria}
    />
  )
  if (trustedViews.has(View)) return view
  return (
    <Boundary live={live} input={values}>
      <Suspense fallback={<Placeholder />}>{view}</Suspense>
    </Boundary>
  )
})
