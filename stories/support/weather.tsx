import { renderTool } from 'runwire/ui'
import type { WEATHER } from './content.js'

export const weatherCard = renderTool<{ city: string }, typeof WEATHER>('get_weather', ({ args, result }) => (
  <div className="story-card story-weather">
    <div>
      <strong>{args.city ?? '…'}</strong>
      <div className="story-muted">
        {result ? `${result.sky}, wind ${result.windKmh} km/h` : 'Checking the sky…'}
      </div>
    </div>
    {result && <span>{result.celsius}°</span>}
  </div>
))
