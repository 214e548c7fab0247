import { defineComponent } from 'runwire/a2ui/react'
import './bar-chart.css'

/** One definition gives the view its prop types, and an agent its schema. */
export const BarChart = defineComponent(
  {
    name: 'BarChart',
    description: 'Compares values. Pressing a bar runs onSelect, with its label in the context.',
    props: {
      title: { type: 'string', required: true },
      bars: {
        type: 'array',
        required: true,
        items: {
          type: 'object',
          props: { label: { type: 'string', required: true }, value: { type: 'number', required: true } },
        },
      },
      goal: { type: 'number', default: 0 },
      onSelect: { type: 'action' },
    },
  },
  ({ props: { title, bars, goal, onSelect }, root }) => {
    const top = Math.max(1, goal, ...bars.map(({ value }) => value))
    return (
      <figure className="bar-chart" {...root}>
        <figcaption>{title}</figcaption>
        <div className="bar-chart-bars">
          {bars.map(({ label, value }) => (
            <button
              key={label}
              type="button"
              data-reached={value >= goal}
              onClick={() => onSelect?.({ label })}
            >
              {value}
              <span className="bar-chart-bar" style={{ height: `${(value / top) * 9}rem` }} /> {label}
            </button>
          ))}
        </div>
      </figure>
    )
  },
)
