import type { Message } from 'runwire'

export const ITINERARY = `## Two days in Lisbon

Stay in **Chiado**: it is flat by Lisbon's standards, and both days start within a short walk.

| Day | Morning | Evening | Walk |
| :-- | :-- | :-- | --: |
| Saturday | Alfama and the castle | Fado in Mouraria | 6 km |
| Sunday | Belém by tram | Sunset at Santa Catarina | 4 km |

Before you go:

- [x] Book the hotel
- [ ] Buy a 24-hour transit pass
- [ ] Reserve a table for Saturday`

export const CODE_REPLY = `Wrap the call in a timer that each new call resets:

\`\`\`ts
export function debounce(run: () => void, ms: number) {
  let timer: number | undefined
  return () => {
    clearTimeout(timer)
    timer = setTimeout(run, ms)
  }
}
\`\`\`

Only the **last** call in a burst runs, \`ms\` after it was made.`

/** A small picture that needs no network. */
export const PICTURE = btoa(
  `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="150"><path fill="#cfe3f7" d="M0 0h240v150H0z"/>` +
    `<circle cx="184" cy="44" r="18" fill="#ffd479"/><path fill="#7aa6c9" d="M70 150l80-84 90 84z"/>` +
    `<path fill="#47749b" d="M-10 150L70 50l100 100z"/></svg>`,
)

/** Messages that alternate between the person and the agent. */
export const exchange = (...texts: string[]): Message[] =>
  texts.map((content, index) => ({ id: `m${index}`, role: index % 2 ? 'assistant' : 'user', content }))

export const WEATHER = { celsius: 21, sky: 'Clear', windKmh: 12 }

export const BOOKING_SCHEMA = {
  type: 'object',
  required: ['name', 'guests', 'seating'],
  properties: {
    name: { type: 'string', title: 'Name on the booking' },
    guests: { type: 'integer', minimum: 1, maximum: 12, default: 2, description: 'Up to 12 at one table.' },
    seating: { enum: ['Inside', 'Terrace', 'Counter'] },
    diet: { type: 'array', items: { enum: ['Vegetarian', 'No gluten', 'No nuts'] } },
    remind: { type: 'boolean', title: 'Remind me on the day', default: true },
  },
}
