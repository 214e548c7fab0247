import type { Meta, StoryObj } from '@storybook/react-vite'
import { defineTool } from 'runwire'
import {
  callTool,
  disconnect,
  hold,
  interrupt,
  say,
  step,
  subagent,
  think,
  toolResult,
  wait,
} from 'runwire/testing'
import { expect, fn, screen, userEvent, waitFor } from 'storybook/test'
import { BOOKING_SCHEMA, CODE_REPLY, exchange, ITINERARY, WEATHER } from './support/content.js'
import { DemoChat } from './support/demo.js'
import { idle, press, see, send } from './support/play.js'
import { weatherCard } from './support/weather.js'

export default { title: 'Scenarios/Conversation', parameters: { layout: 'fullscreen' } } satisfies Meta

export const Streaming: StoryObj = {
  render: () => (
    <DemoChat runs={[[wait(200), think('Two days, on foot. Keep the hills to one morning.'), ITINERARY]]} />
  ),
  play: async () => {
    await send('Plan a weekend in Lisbon')
    await screen.findByRole('button', { name: 'Stop' })
    await screen.findByRole('cell', { name: 'Belém by tram' })
    await idle()
    await expect(screen.getAllByRole('checkbox')).toHaveLength(3)
    await expect(screen.getByRole('textbox')).toHaveFocus()
  },
}

export const StopAndQueue: StoryObj = {
  render: () => (
    <DemoChat
      runs={[
        say(['Lisbon was founded long before Rome, on', hold()]),
        'Porto is three hours north by train.',
      ]}
    />
  ),
  play: async () => {
    await send('Tell me the whole history of Lisbon')
    await see('before Rome, on')
    await send('How far is Porto?')
    await screen.findByRole('list', { name: 'Queued' })
    await press('Stop')
    await see('This reply was stopped.')
    await press('Send now')
    await see('three hours north by train.')
    await idle()
  },
}

const addToCalendar = defineTool({
  name: 'add_to_calendar',
  description: "Adds an event to the person's calendar.",
  execute: () => ({ added: true }),
})

export const Tools: StoryObj = {
  render: () => (
    <DemoChat
      tools={[addToCalendar]}
      chat={{ toolRenderers: [weatherCard] }}
      runs={[
        [
          callTool('get_weather', { city: 'Lisbon' }, { meanwhile: wait(300), result: WEATHER }),
          callTool('add_to_calendar', { title: 'Picnic', day: 'Saturday' }),
        ],
        'It will be clear, so the picnic is in your calendar for **Saturday**.',
      ]}
    />
  ),
  play: async () => {
    await send('If Saturday is dry, put a picnic in my calendar')
    await see('Clear, wind 12 km/h')
    await see('calendar for Saturday.')
    await idle()
    await userEvent.click(screen.getByText('Add to calendar'))
    await see('"added": true')
  },
}

export const Approval: StoryObj = {
  render: () => (
    <DemoChat
      runs={[
        [
          callTool('book_table', { restaurant: 'Tasca do Rio', time: 'Saturday, 20:00' }, { id: 'booking' }),
          interrupt({ toolCallId: 'booking', message: 'Book this table?' }),
        ],
        interrupt({
          reason: 'input_required',
          message: 'The restaurant needs a few details.',
          responseSchema: BOOKING_SCHEMA,
        }),
        ({ input, play }) =>
          play([
            toolResult('booking', input.resume?.[0]?.payload),
            'Booked. They hold the table for 15 minutes.',
          ]),
      ]}
    />
  ),
  play: async () => {
    await send('Book dinner for Saturday')
    await press('Approve')
    await userEvent.type(await screen.findByLabelText('Name on the booking'), 'Guest')
    await userEvent.click(screen.getByLabelText('Terrace'))
    await press('Submit')
    await see('for 15 minutes.')
    await idle()
    await userEvent.click(screen.getByText('Book table'))
    await see('"seating": "Terrace"')
  },
}

export const Subagents: StoryObj = {
  render: () => (
    <DemoChat
      runs={[
        [
          step('split_the_work', wait(100)),
          step('research', [
            subagent(
              'flights',
              [
                callTool('search_flights', { to: 'LIS' }, { result: { found: 14 } }),
                'The 08:10 is direct, at **€84**.',
              ],
              { description: 'Finds the cheapest direct flight' },
            ),
            subagent('hotels', think('Try Chiado first.'), {
              description: 'Compares rooms in Chiado',
              error: 'The booking site did not answer.',
            }),
          ]),
          step('summarise', 'Take the 08:10 flight. I could not check hotels, so ask me again in a minute.'),
        ],
      ]}
    />
  ),
  play: async () => {
    await send('Find a flight and a hotel')
    await see('The booking site did not answer.')
    await idle()
    await expect(screen.getByText('€84').closest('details')).toHaveTextContent('Flights')
    await userEvent.click(screen.getByText('3 steps'))
    await see('Split the work')
  },
}

export const DroppedConnection: StoryObj = {
  render: () => (
    <DemoChat runs={[say(['Wrap the call in a timer that', wait(200), disconnect()]), CODE_REPLY]} />
  ),
  play: async () => {
    await send('How do I debounce a function?')
    await screen.findByRole('alert')
    await see('This reply was cut off.')
    await press('Try again')
    await see('after it was made.')
    await idle()
    await expect(screen.queryByRole('alert')).toBeNull()
  },
}

const onFeedback = fn()

export const EditAndBranch: StoryObj = {
  render: () => (
    <DemoChat
      initialMessages={exchange('Name my bakery', 'How about **Crumb**?')}
      runs={['Or **Second Rise**.', 'For a bookshop: **Margins**.']}
      chat={{ onFeedback }}
    />
  ),
  play: async () => {
    await press('Regenerate')
    await see('Second Rise')
    await press('Previous version')
    await see('Crumb')
    await press('Edit')
    await userEvent.keyboard(`${'{Backspace}'.repeat(6)}bookshop{Enter}`)
    await see('Margins')
    await press('Good reply')
    await expect(onFeedback).toHaveBeenCalledWith(expect.objectContaining({ rating: 'good' }))
  },
}

const history = exchange(
  ...Array.from({ length: 1000 }, (_, index) => [
    `Question ${index + 1}`,
    `Answer **${index + 1}**. ${index % 4 ? 'A short one.' : CODE_REPLY}`,
  ]).flat(),
)

export const LongThread: StoryObj = {
  render: () => (
    <DemoChat
      initialMessages={history}
      runs={['That makes 2,002 messages, and the page holds only the last few.']}
    />
  ),
  play: async () => {
    await send('One more')
    await see('only the last few.')
    await idle()
    const list = screen.getByRole('region', { name: 'Conversation' })
    const drawn = list.querySelectorAll('article').length
    await expect(drawn).toBeLessThan(100)
    list.scrollTop = 0
    await waitFor(() => expect(list.querySelectorAll('article').length).toBeGreaterThan(drawn))
    await press('Jump to the latest message')
    await waitFor(() => expect(list.scrollHeight - list.scrollTop - list.clientHeight).toBeLessThan(2))
  },
}
