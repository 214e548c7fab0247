import type { Action, AgentMessage } from 'runwire/a2ui'
import { Surface, basicCatalog, defineCatalog } from 'runwire/a2ui/react'
import 'runwire/a2ui.css'
import { BarChart } from './bar-chart.js'

const catalog = defineCatalog({
  id: 'https://example.com/sales',
  extends: basicCatalog,
  components: [BarChart],
})

const version = 'v0.9'
const surfaceId = 'sales'
const sales = Object.entries({ Jan: 42, Feb: 58, Mar: 51, Apr: 73, May: 66, Jun: 89 }).map(
  ([label, value]) => ({ label, value }),
)

const messages: AgentMessage[] = [
  { version, createSurface: { surfaceId, catalogId: catalog.id } },
  {
    version,
    updateComponents: {
      surfaceId,
      components: [
        { id: 'root', component: 'Card', child: 'body' },
        { id: 'body', component: 'Column', children: ['title', 'chart', 'goal', 'note'] },
        { id: 'title', component: 'Text', variant: 'h2', text: 'Sales' },
        {
          id: 'chart',
          component: 'BarChart',
          title: 'Orders a month',
          bars: { path: '/sales' },
          goal: { path: '/goal' },
          onSelect: { event: { name: 'select_month', context: { goal: { path: '/goal' } } } },
        },
        { id: 'goal', component: 'Slider', label: 'Goal', max: 100, value: { path: '/goal' } },
        { id: 'note', component: 'Text', text: { path: '/note' }, accessibility: { live: 'polite' } },
      ],
    },
  },
  { version, updateDataModel: { surfaceId, value: { sales, goal: 60, note: 'Press a bar to compare it.' } } },
]

/** An action may be answered with more messages. These come from the page itself; they could come from any API. */
function answer({ context }: Action): AgentMessage {
  const month = sales.find(({ label }) => label === context.label)!
  const gap = month.value - Number(context.goal)
  const value = `**${month.label}** was ${Math.abs(gap)} ${gap < 0 ? 'under' : 'over'} the goal.`
  return { version, updateDataModel: { surfaceId, path: '/note', value } }
}

/** A surface with a component of the app's own, and no agent. */
export function EmbeddedSurface() {
  return <Surface messages={messages} catalogs={[catalog]} onAction={answer} />
}
