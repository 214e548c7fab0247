import type { Prop, Props } from './catalog.js'

/** Runs an action. `context` adds to the context that the agent asked for. */
export type ActionCallback = (context?: Record<string, unknown>) => void

interface Scalars<Child> {
  string: string
  number: number
  boolean: boolean
  any: unknown
  array: readonly unknown[]
  object: Readonly<Record<string, unknown>>
  child: Child
  children: readonly Child[]
  action: ActionCallback
}

/** The value that a component receives for a prop. `Child` is what the renderer makes of a child. */
export type Resolved<P extends Prop, Child> = P extends { enum: readonly (infer Value)[] }
  ? Value
  : P extends { items: infer Item extends Prop }
    ? readonly Resolved<Item, Child>[]
    : P extends { props: infer Inner extends Props }
      ? ResolvedProps<Inner, Child>
      : Scalars<Child>[P['type']]

export type ResolvedProps<P extends Props, Child> = {
  readonly [Name in keyof P]: P[Name] extends { required: true } | { default: unknown }
    ? Resolved<P[Name], Child>
    : Resolved<P[Name], Child> | undefined
}

/** A setter for each prop that holds data. */
export type Setters<P extends Props> = {
  readonly [Name in keyof P as P[Name]['type'] extends 'child' | 'children' | 'action' ? never : Name]: (
    value: Resolved<P[Name], never>,
  ) => void
}
