import { renderTool } from 'runwire/ui'

export type Forecast = { day: string; sky: string; celsius: number }[]

/** The agent's own `get_weather` tool, drawn as a card. The city shows while its name still streams. */
export const weatherCard = renderTool<{ city: string }, Forecast>('get_weather', ({ args, result }) => (
  <div className="weather">
    <div>
      <small>Weather</small>
      <strong>{args.city}</strong>
    </div>
    {result?.map(({ day, sky, celsius }) => (
      <div key={day}>
        <small>{day}</small>
        <span>
          <strong>{celsius}°</strong> {sky}
        </span>
      </div>
    ))}
  </div>
))
