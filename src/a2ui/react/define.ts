import type { ComponentType, CSSProperties, ReactNode } from 'react'
import type { ComponentDefinition } from '../catalog/catalog.js'
import type { ResolvedProps, Setters } from '../catalog/prop-types.js'
import type { FailedCheck } from '../runtime/checks.js'

/** What a component's view receives. */
export interface ViewProps<Definition extends ComponentDefinition = ComponentDefinition> {
  /** Values in their declared types, children as elements, and actions as callbacks. */
  props: ResolvedProps<Definition['props'], ReactNode>
  /** `set.value(next)` writes to the path that `value` is bound to. */
  set: Setters<Definition['props']>
  /** The checks that fail now. */
  checks: readonly FailedCheck[]
  /** Whether no check fails with an error. */
  valid: boolean
  /** Whether the person has changed this component. */
  edited: boolean
  /** Whether its action is still being handled. */
  pending: boolean
  /** The name of the component that holds this one. */
  parent: string | undefined
  /** Spread on the outermost element: the id, `weight`, and whether it is live or hidden. */
  root: {
    'data-a2ui-id': string
    style?: CSSProperties
    'aria-live'?: 'off' | 'polite' | 'assertive'
    'aria-hidden'?: true
  }
  /** Spread on the control itself: the agent's label and description. */
  aria: { 'aria-label'?: string; 'aria-description'?: string }
}

export type View<Definition extends ComponentDefinition = ComponentDefinition> = ComponentType<
  ViewProps<Definition>
>

/** A definition with the view that draws it. */
export type ReactComponent<Definition extends ComponentDefinition> = Omit<Definition, 'view'> & {
  view: View<Omit<Definition, 'view'> & ComponentDefinition>
}

/** Joins a component's definition to its view, which may be `React.lazy`. The result goes in a catalog. */
export function defineComponent<const Definition extends ComponentDefinition>(
  definition: Definition,
  view: View<NoInfer<Definition>>,
): ReactComponent<Definition> {
  return { ...definition, view } as ReactComponent<Definition>
}

/** The package's own views, which neither throw nor suspend, and so need no boundary each. */
export const trustedViews = /* @__PURE__ */ new WeakSet<object>()

export function defineBasic<const Definition extends ComponentDefinition>(
  definition: Definition,
  view: View<NoInfer<Definition>>,
): ReactComponent<Definition> {
  trustedViews.add(view)
  return defineComponent(definition, view)
}
