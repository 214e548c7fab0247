import { lazy, type ReactNode } from 'react'
import type { Thread } from 'runwire'
import { createSurfaceStore, type ComponentDefinition } from 'runwire/a2ui'
import {
  Button,
  CatalogSurface,
  Surface,
  Text,
  basicCatalog,
  defineCatalog,
  defineComponent,
  type ViewProps,
} from 'runwire/a2ui/react'
import { withSurfaces } from 'runwire/a2ui/thread'
import { expectTypeOf } from 'vitest'

const gauge = {
  name: 'Gauge',
  props: {
    value: { type: 'number', required: true },
    unit: { type: 'string', enum: ['km', 'mi'], default: 'km' },
    marks: { type: 'array', items: { type: 'object', props: { at: { type: 'number', required: true } } } },
    caption: { type: 'child' },
    onReset: { type: 'action', required: true },
  },
} as const satisfies ComponentDefinition

const Gauge = defineComponent(gauge, ({ props, set }) => {
  expectTypeOf(props.value).toEqualTypeOf<number>()
  expectTypeOf(props.unit).toEqualTypeOf<'km' | 'mi'>()
  expectTypeOf(props.marks?.[0]?.at).toEqualTypeOf<number | undefined>()
  expectTypeOf(props.caption).toEqualTypeOf<ReactNode>()
  props.onReset({ from: props.value })
  set.value(1)
  // @ts-expect-error A setter takes its prop's type.
  set.value('1')
  // @ts-expect-error An action has no setter.
  set.onReset()
  // @ts-expect-error The definition has no such prop.
  return props.colour
})

declare const GaugeView: (view: ViewProps<typeof gauge>) => ReactNode
defineComponent(
  gauge,
  lazy(async () => ({ default: GaugeView })),
)

const OwnButton = defineComponent(Button, ({ props }) => {
  expectTypeOf(props.variant).toEqualTypeOf<'default' | 'primary' | 'borderless'>()
  return props.child
})

const extended = defineCatalog({ id: 'app', extends: basicCatalog, components: [Gauge, OwnButton] })
const picked = defineCatalog({ id: 'few', components: [Text, Gauge] })
expectTypeOf<keyof typeof picked.components>().toEqualTypeOf<'Text' | 'Gauge'>()
expectTypeOf(extended.components.Slider.name).toEqualTypeOf<'Slider'>()

const store = createSurfaceStore({ catalogs: [extended] })
export const uses = [
  <Surface key="store" store={store} surfaceId="a" />,
  <Surface key="messages" messages={[]} onAction={async ({ name }) => ({ name })} />,
  // @ts-expect-error A store has its own handlers.
  <Surface key="both" store={store} onAction={() => {}} />,
  // @ts-expect-error It has no default catalog.
  <CatalogSurface key="bare" messages={[]} />,
]

declare const thread: Thread<{ count: number }, string>
withSurfaces({ catalogs: [picked] })(thread)
