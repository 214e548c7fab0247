'use client'
import { Component, createElement, type ReactNode } from 'react'

/** An app's own drawing of something. It may use hooks, and may be written inline. */
export type Renderer<Props> = (props: Props) => ReactNode

function Call<Props>({ render, props }: { render: Renderer<Props>; props: Props }) {
  return render(props)
}

/**
 * Draws a renderer. An inline one is a new function on each render of the app, and as a component it would lose
 * its state and focus each time. Its source stays the same, and with it its hooks, so that is its identity.
 */
export function draw<Props extends object>(render: Renderer<Props>, props: Props): ReactNode {
  if (typeof render !== 'function') return createElement(render, props)
  return <Call key={String(render)} render={render} props={props} />
}

interface BoundaryProps {
  /** The next value of this gets another try, as partial arguments do once they are whole. */
  input: unknown
  fallback: ReactNode
  children: ReactNode
}

/** Keeps a renderer that throws on an agent's data from taking the conversation down with it. */
export class Boundary extends Component<BoundaryProps, { failed: boolean; input: unknown }> {
  override state = { failed: false, input: this.props.input }

  static getDerivedStateFromError() {
    return { failed: true }
  }

  static getDerivedStateFromProps({ input }: BoundaryProps, state: { input: unknown }) {
    return input === state.input ? null : { failed: false, input }
  }

  override render() {
    return this.state.failed ? this.props.fallback : this.props.children
  }
}
