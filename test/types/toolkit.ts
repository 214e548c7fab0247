import { basicCatalog, defineCatalog, readCatalog } from 'runwire/a2ui'
import { a2uiTool, drawSurface } from 'runwire/a2ui/agent'
import { createBuilder, createStreamParser } from 'runwire/a2ui/toolkit'
import { modelAgent, type Model } from 'runwire/model'
import type { RunContext } from 'runwire/server'

const ui = createBuilder()
const checks = [{ condition: ui.call('required', { value: ui.bind('/a') }), message: 'Needed' }]
ui.updateComponents('s', [
  { id: 'a', component: 'Text', text: ui.bind('/a'), variant: 'h1', weight: 1 },
  { id: 'a', component: 'List', children: { componentId: 'b', path: '/rows' } },
  { id: 'a', component: 'Button', child: 'b', action: ui.event('go'), checks },
  { id: 'a', component: 'Tabs', tabs: [{ title: ui.bind('/a'), child: 'b' }] },
  { id: 'a', component: 'Icon', name: { svgPath: 'M0 0' } },
  { id: 'a', component: 'ChoicePicker', options: [{ label: 'A', value: 'a' }], value: ui.bind('/a') },
  { id: 'a', component: 'TextField', label: 'A' },
])
// @ts-expect-error There is no such component.
ui.updateComponents('s', [{ id: 'a', component: 'Txet', text: 'A' }])
// @ts-expect-error A required prop is missing.
ui.updateComponents('s', [{ id: 'a', component: 'Text' }])
// @ts-expect-error The prop is another component's.
ui.updateComponents('s', [{ id: 'a', component: 'Text', text: 'A', url: '/a' }])
// @ts-expect-error The value is not in the enum.
ui.updateComponents('s', [{ id: 'a', component: 'Icon', name: 'unicorn' }])
// @ts-expect-error The prop takes no binding.
ui.updateComponents('s', [{ id: 'a', component: 'Slider', value: 1, max: ui.bind('/a') }])
// @ts-expect-error Text takes no checks.
ui.updateComponents('s', [{ id: 'a', component: 'Text', text: 'A', checks }])
// @ts-expect-error The prop is new in v1.0.
ui.updateComponents('s', [{ id: 'a', component: 'TextField', label: 'A', placeholder: 'B' }])
// @ts-expect-error So is the message.
ui.callRendererFunction('1', 'email')

const v1 = createBuilder({ version: '1.0' })
v1.updateComponents('s', [
  { id: 'a', component: 'TextField', label: 'A', placeholder: 'B', value: v1.bind('/a') },
])
v1.callRendererFunction('1', 'email')
// @ts-expect-error The binding is v0.9's.
v1.updateComponents('s', [{ id: 'a', component: 'Text', text: ui.bind('/a') }])
// @ts-expect-error v1.0 has no heading variants.
v1.updateComponents('s', [{ id: 'a', component: 'Text', text: 'A', variant: 'h1' }])

const catalog = defineCatalog({
  id: 'app',
  extends: basicCatalog,
  components: [{ name: 'Gauge', props: { level: { type: 'number', required: true } } }],
})
createBuilder({ catalog }).surface({ components: [{ id: 'root', component: 'Gauge', level: 1 }] })
// @ts-expect-error The prop is a number.
createBuilder({ catalog }).surface({ components: [{ id: 'root', component: 'Gauge', level: 'high' }] })
createBuilder({ catalog: readCatalog({}) }).surface({ components: [{ id: 'root', component: 'Any', a: 1 }] })

declare const run: RunContext<{ count: number }, string>
await drawSurface(run, { catalog, components: [{ id: 'root', component: 'Gauge', level: 1 }] })
// @ts-expect-error The basic catalog has no Gauge.
await drawSurface(run, { components: [{ id: 'root', component: 'Gauge', level: 1 }] })

declare const model: Model
modelAgent({ model, tools: [a2uiTool()] })
modelAgent<{ count: number }, string>({ model, tools: [a2uiTool({ catalog })] })

for (const part of createStreamParser().push('')) if (!part.a2ui) part.text satisfies string
