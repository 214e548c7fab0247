import type { Meta, StoryObj } from '@storybook/react-vite'
import type { Transport } from 'runwire'
import { turnText, useComposer, useTurns } from 'runwire/react'
import { activity, callTool, hold, interrupt, say, scriptedTransport, think } from 'runwire/testing'
import { ActionButton, Chat, renderTool } from 'runwire/ui'
import { screen } from 'storybook/test'
import { CODE_REPLY, exchange, ITINERARY, WEATHER } from './support/content.js'
import { Demo, DemoChat } from './support/demo.js'
import { idle, press, see, send } from './support/play.js'
import { weatherCard } from './support/weather.js'

export default { title: 'Chat', parameters: { layout: 'fullscreen' } } satisfies Meta

export const Empty: StoryObj = {
  render: () => (
    <DemoChat
      runs={[ITINERARY]}
      chat={{ suggestions: ['Plan a weekend in Lisbon', 'What should I pack?', 'Find a quiet hotel'] }}
    />
  ),
}

export const WithHistory: StoryObj = {
  render: () => (
    <DemoChat
      initialMessages={exchange(
        'Plan a weekend in Lisbon',
        ITINERARY,
        'How do I debounce a function?',
        CODE_REPLY,
      )}
    />
  ),
}

export const Loading: StoryObj = {
  render: () => <DemoChat storage={{ load: () => new Promise(() => {}) }} />,
}

const reconnecting: Transport = async function* (input, link) {
  yield* scriptedTransport([
    say([
      'The first part of the reply has come',
      () => link.report({ type: 'connection', state: 'reconnecting' }),
      hold(),
    ]),
  ])(input, link)
}

export const Reconnecting: StoryObj = {
  render: () => <Chat className="story-page" transport={reconnecting} />,
  play: async () => {
    await send('Tell me more')
    await see('Reconnecting…')
  },
}

export const RightToLeft: StoryObj = {
  globals: { direction: 'rtl' },
  render: () => (
    <DemoChat
      delayMs={0}
      runs={[
        'أهلاً',
        [
          think('رحلة قصيرة.'),
          callTool('الطقس', {}, { result: WEATHER }),
          'الجو **صافٍ** يوم السبت. خذ معك:\n\n- حذاءً مريحاً\n- قبعة',
        ],
      ]}
      prepare={(thread) => thread.sendMessage('كيف الطقس في لشبونة؟').then(() => thread.regenerate())}
      chat={{
        labels: {
          placeholder: 'اكتب رسالة…',
          reasoning: 'التفكير',
          branch: (at, count) => `${at} من ${count}`,
        },
      }}
    />
  ),
  play: () => see('2 من 2'),
}

export const ShadcnTheme: StoryObj = {
  render: () => (
    <Demo initialMessages={exchange('Plan a weekend in Lisbon', ITINERARY)}>
      <Chat className="story-page story-shadcn rw-shadcn" />
    </Demo>
  ),
}

const pickDay = renderTool<{ days: string[] }, string>('pick_day', ({ status, args, result, addResult }) =>
  status === 'waiting' ? (
    <div className="rw-buttons">
      {args.days.map((day) => (
        <button key={day} type="button" className="rw-button" onClick={() => void addResult(day)}>
          {day}
        </button>
      ))}
    </div>
  ) : (
    result && <p className="story-muted">You picked {result}.</p>
  ),
)

export const OwnRenderers: StoryObj = {
  render: () => (
    <DemoChat
      tools={[{ name: 'pick_day', description: 'Asks the person for a day.' }]}
      runs={[
        [
          callTool('get_weather', { city: 'Lisbon' }, { result: WEATHER }),
          callTool('pick_day', { days: ['Saturday', 'Sunday'] }),
        ],
        [activity('search', { done: 8, total: 8 }), interrupt({ reason: 'payment', message: '€24' })],
        'Your tickets are booked.',
      ]}
      chat={{
        toolRenderers: [weatherCard, pickDay],
        activityRenderers: {
          search: ({ message }) => <p className="story-muted">Compared {message.content.done} boat tours.</p>,
        },
        interruptRenderers: {
          payment: ({ interrupt: { message }, answer }) => (
            <button
              type="button"
              className="rw-button"
              data-primary=""
              onClick={() => void answer({ status: 'resolved' })}
            >
              Pay {message}
            </button>
          ),
        },
        actions: () => <ActionButton label="Share">Share</ActionButton>,
      }}
    />
  ),
  play: async () => {
    await send('Book a boat tour')
    await press('Sunday')
    await press('Pay €24')
    await see('Your tickets are booked.')
    await idle()
  },
}

function Terminal() {
  const turns = useTurns()
  const { inputProps } = useComposer({ attachments: false })
  return (
    <main className="story-terminal">
      {turns.map((turn) => (
        <p key={turn.id}>{`${turn.role === 'user' ? '>' : '<'} ${turnText(turn)}`}</p>
      ))}
      <textarea aria-label="Message" {...inputProps} />
    </main>
  )
}

/** No component and no style of ours: only `useTurns` and `useComposer`. */
export const Headless: StoryObj = {
  render: () => (
    <Demo runs={['pong']}>
      <Terminal />
    </Demo>
  ),
  play: async () => {
    await send('ping')
    await screen.findByText('< pong')
  },
}
