import type { JsonObject } from '../../json/value.js'
import type { Catalog, ComponentDefinition, Prop, Props } from '../catalog/catalog.js'
import type { ComponentMessage } from '../wire/messages.js'
import type { WriteVersion } from './operations.js'

type IsV1<V, Then, Else> = V extends '1.0' ? Then : Else

export type DataBinding<V> = IsV1<V, { '@path': string }, { path: string }>
export type FunctionCall<V> = IsV1<V, { '@call': string }, { call: string; returnType?: string }> & {
  args: JsonObject
}
type Computed<V> = DataBinding<V> | FunctionCall<V>

export type ActionInput<V> =
  | { event: { name: string; context?: JsonObject; userMessage?: IsV1<V, string | Computed<V>, never> } }
  | { functionCall: FunctionCall<V> }

/** A prop as one version has it, or `never` where it has none. */
type InVersion<P, V> = P extends { versions: Record<IsV1<V, '1.0', 'v0.9'>, infer Change> }
  ? Change extends false
    ? never
    : Omit<P, keyof Change> & Change
  : P

interface Scalars {
  string: string
  number: number
  boolean: boolean
  any: unknown
  array: readonly unknown[]
  object: JsonObject
}

type Literal<P, V> = P extends { anyOf: readonly (infer Shape)[] }
  ? Literal<Shape, V>
  : P extends { enum: readonly (infer Value)[] }
    ? Value
    : P extends { items: infer Item }
      ? readonly (Item extends { literal: false } | { type: 'child' } ? Input<Item, V> : Literal<Item, V>)[]
      : P extends { props: infer Inner extends Props }
        ? PropsInput<Inner, V>
        : P extends { type: infer Name extends keyof Scalars }
          ? Scalars[Name]
          : never

/** A child or an action cannot come from data. */
type HoldsLinks<P> = P extends { type: 'child' | 'children' | 'action' }
  ? true
  : P extends { items: infer Item }
    ? HoldsLinks<Item>
    : P extends { props: infer Inner }
      ? HoldsLinks<Inner[keyof Inner]>
      : never

type Dynamic<P, V> = P extends { literal: true }
  ? never
  : true extends HoldsLinks<P>
    ? never
    : P extends { enum: unknown } | { anyOf: unknown }
      ? DataBinding<V>
      : Computed<V>

type Input<P, V> = P extends { type: 'child' }
  ? string
  : P extends { type: 'children' }
    ? readonly string[] | { componentId: string; path: string }
    : P extends { type: 'action' }
      ? ActionInput<V>
      : Literal<P, V> | Dynamic<P, V>

type Need<P, V> = [InVersion<P, V>] extends [never]
  ? 'absent'
  : InVersion<P, V> extends { required: true }
    ? 'required'
    : 'optional'

type Named<P extends Record<string, Prop>, V, Which> = {
  [Name in keyof P as Need<P[Name], V> extends Which ? Name : never]: Input<InVersion<P[Name], V>, V>
}

type PropsInput<P extends Props, V> = Named<P, V, 'required'> & Partial<Named<P, V, 'optional'>>

type Check<V> = IsV1<
  V,
  { condition: Computed<V>; message?: string },
  { condition: Computed<V>; message: string }
>

type Accessibility<V> = { label?: string | Computed<V>; description?: string | Computed<V> } & IsV1<
  V,
  { live?: 'off' | 'polite' | 'assertive'; hidden?: boolean | Computed<V> },
  unknown
>

type OneComponent<Definition, V> = Definition extends ComponentDefinition
  ? {
      id: string
      component: Definition['name']
      weight?: number
      accessibility?: Accessibility<V>
    } & PropsInput<Definition['props'], V> &
      (Definition extends { checkable: true } ? { checks?: readonly Check<V>[] } : unknown)
  : never

/** Any component of a catalog, as an agent writes it. A catalog that was read at run time takes any props. */
export type ComponentOf<
  C extends Catalog,
  V extends WriteVersion = 'v0.9',
> = string extends keyof C['components']
  ? ComponentMessage
  : OneComponent<C['components'][keyof C['components']], V>
