import type { Meta, StoryObj } from '@storybook/react-vite'
import { AgentError, type Step, type Subagent, type ToolCall, type ToolCallStatus } from 'runwire'
import { BASIC_CATALOG_ID } from 'runwire/a2ui'
import { activity, callTool, disconnect, hold, interrupt, say, tokenLimit } from 'runwire/testing'
import {
  Composer,
  ErrorNotice,
  Interrupts,
  Markdown,
  MessageList,
  Reasoning,
  Steps,
  SubagentCard,
  ToolCallCard,
} from 'runwire/ui'
import { expect, screen, userEvent } from 'storybook/test'
import { BOOKING_SCHEMA, CODE_REPLY, exchange, ITINERARY, PICTURE, WEATHER } from './support/content.js'
import { Sheet } from './support/demo.js'
import { press, see, send } from './support/play.js'

export default { title: 'Parts', parameters: { layout: 'fullscreen' } } satisfies Meta

const TOUR = `${ITINERARY}

> Trams fill up by ten. Go early, or *walk down* and ride back.

1. Links [open in a new tab](https://example.com), and <b>HTML</b> stays text.
2. An image from another origin waits for a click:
   - ![Route map](https://example.com/map.png?trip=lisbon)

---

${CODE_REPLY}

![Two hills](data:image/svg+xml;base64,${PICTURE})`

const highlight = (code: string) =>
  code.split(/\b(export|function|let|return)\b/).map((piece, index) =>
    index % 2 ? (
      <span key={index} className="story-keyword">
        {piece}
      </span>
    ) : (
      piece
    ),
  )

export const MarkdownText: StoryObj = {
  name: 'Markdown',
  render: () => (
    <Sheet chat={{ highlight }}>
      <Markdown text={TOUR} />
    </Sheet>
  ),
}

/** Drag `length` to see the text at each moment of a stream. */
export const MarkdownMidStream: StoryObj<{ length: number }> = {
  args: { length: 38 },
  argTypes: { length: { control: { type: 'range', min: 0, max: TOUR.length } } },
  render: ({ length }) => (
    <Sheet>
      <Markdown text={TOUR.slice(0, length)} streaming />
    </Sheet>
  ),
}

const call = (status: ToolCallStatus, rest?: Partial<ToolCall>): ToolCall => ({
  id: status,
  messageId: 'm',
  name: 'get_weather',
  args: { city: 'Lisbon' },
  status,
  ...rest,
})

export const ToolCalls: StoryObj = {
  render: () => (
    <Sheet>
      <ToolCallCard call={call('streaming', { args: { city: 'Lis' } })} defaultOpen />
      {(
        [
          'pending',
          'running',
          'waiting',
          'cancelled',
          'declined',
          'incomplete',
          'unhandled',
          'unknown',
        ] as const
      ).map((status) => (
        <ToolCallCard key={status} call={call(status)} />
      ))}
      <ToolCallCard call={call('complete', { result: JSON.stringify(WEATHER) })} defaultOpen />
      <ToolCallCard call={call('error', { error: 'The weather service did not answer.' })} defaultOpen />
    </Sheet>
  ),
}

const steps = (last: Step['status']): Step[] => [
  { name: 'read_the_question', status: 'complete', startedAt: 0 },
  { name: 'search_flights', status: 'complete', startedAt: 0 },
  { name: 'compare_prices', status: last, startedAt: 0 },
]

export const ReasoningAndSteps: StoryObj = {
  render: () => (
    <Sheet>
      <Reasoning text="Two days" streaming />
      <Reasoning
        text="Two days, on foot. Keep the **hills** to one morning, and leave Sunday for the river."
        defaultOpen
      />
      <Steps steps={steps('running')} defaultOpen />
      <Steps steps={steps('incomplete')} defaultOpen />
      <Steps steps={steps('complete')} />
    </Sheet>
  ),
}

const flights: Omit<Subagent, 'status'> = {
  id: 's',
  name: 'flights',
  description: 'Finds the cheapest direct flight',
  startedAt: 0,
}

export const Subagents: StoryObj = {
  render: () => (
    <Sheet>
      {(['running', 'complete', 'suspended', 'incomplete'] as const).map((status) => (
        <SubagentCard key={status} subagent={{ ...flights, status }}>
          <Markdown text="The 08:10 is direct, at **€84**." />
        </SubagentCard>
      ))}
      <SubagentCard
        subagent={{ ...flights, status: 'error', error: { message: 'The airline did not answer.' } }}
      />
    </Sheet>
  ),
}

export const Approvals: StoryObj = {
  render: () => (
    <Sheet
      prepare={(thread) => thread.run()}
      runs={[
        [
          callTool(
            'send_email',
            {
              to: 'team@example.com',
              subject: 'Out on Friday',
              body: 'I am away on Friday, and back on Monday.',
            },
            { id: 'email' },
          ),
          interrupt({ toolCallId: 'email', message: 'Send this email?' }),
          interrupt({
            reason: 'input_required',
            message: 'The restaurant needs a few details.',
            responseSchema: BOOKING_SCHEMA,
          }),
          interrupt({ message: 'Hold this fare for ten minutes?', expiresAt: '2020-01-01T00:00:00Z' }),
        ],
      ]}
    >
      <Interrupts />
    </Sheet>
  ),
  play: async () => expect(await screen.findAllByRole('form')).toHaveLength(3),
}

const surface = (content: Record<string, unknown>) => activity('a2ui-surface', content)

const components = [
  { id: 'root', component: 'Card', child: 'seat' },
  { id: 'seat', component: 'CheckBox', label: 'Window seat', value: true },
]

export const Surfaces: StoryObj = {
  render: () => (
    <Sheet
      prepare={(thread) => thread.run()}
      runs={[
        [
          surface({ status: 'building' }),
          surface({ status: 'retrying', attempt: 2, maxAttempts: 3 }),
          surface({ status: 'failed', error: 'The form could not be made.' }),
          surface({
            a2ui_operations: [
              { version: 'v0.9', createSurface: { surfaceId: 'seat', catalogId: BASIC_CATALOG_ID } },
              { version: 'v0.9', updateComponents: { surfaceId: 'seat', components } },
            ],
          }),
          hold(),
        ],
      ]}
    >
      <MessageList />
    </Sheet>
  ),
  play: () => see('Window seat'),
}

export const Errors: StoryObj = {
  render: () => (
    <Sheet>
      <ErrorNotice error={new AgentError('network', 'The agent could not be reached.')} retry={() => {}} />
      <ErrorNotice
        error={
          new AgentError(
            'agent',
            'The model is over its rate limit for this minute. Wait a moment, then send the message again.',
          )
        }
        retry={() => {}}
      />
    </Sheet>
  ),
}

export const UserMessages: StoryObj = {
  render: () => (
    <Sheet
      initialMessages={[
        {
          id: 'files',
          role: 'user',
          content: [
            { type: 'text', text: 'Is this the view from the hotel?' },
            {
              type: 'image',
              source: { type: 'data', mimeType: 'image/svg+xml', value: PICTURE },
              metadata: { filename: 'view.svg' },
            },
            {
              type: 'document',
              source: { type: 'file', value: 'file-1' },
              metadata: { filename: 'booking.pdf' },
            },
          ],
        },
        ...exchange('And one that is being edited'),
      ]}
    >
      <MessageList />
    </Sheet>
  ),
  play: async () => userEvent.click((await screen.findAllByRole('button', { name: 'Edit' }))[1]!),
}

export const ReplyEndings: StoryObj = {
  render: () => (
    <Sheet
      runs={[
        ['The first thing to know is', tokenLimit()],
        say(['The second thing', disconnect()]),
        say(['The third', hold()]),
        hold(),
      ]}
    >
      <MessageList />
      <Composer />
    </Sheet>
  ),
  play: async () => {
    await send('A reply that hits the token limit')
    await see('length limit')
    await send('One that loses its connection')
    await see('cut off')
    await send('One that is stopped')
    await see('The third')
    await press('Stop')
    await send('One that has yet to start')
    await see('Working')
  },
}

export const ComposerWithFiles: StoryObj = {
  render: () => (
    <Sheet chat={{ attachments: { maxBytes: 1000 } }}>
      <Composer />
    </Sheet>
  ),
  play: async ({ canvasElement }) => {
    await userEvent.type(await screen.findByRole('textbox'), 'What do these have in common?')
    await userEvent.upload(canvasElement.querySelector<HTMLInputElement>('[type=file]')!, [
      new File([atob(PICTURE)], 'view.svg', { type: 'image/svg+xml' }),
      new File(['%PDF'], 'booking.pdf', { type: 'application/pdf' }),
      new File(['x'.repeat(2000)], 'film.mp4', { type: 'video/mp4' }),
      new File(['x'], 'notes.txt', { type: 'text/plain' }),
    ])
    await press('Remove notes.txt')
    await expect(await screen.findByRole('alert')).toHaveTextContent('film.mp4')
  },
}

export const ComposerWithQueue: StoryObj = {
  render: () => (
    <Sheet
      runs={[hold()]}
      prepare={(thread) =>
        [
          'First',
          'And how far is Porto?',
          'Is the train cheaper than flying, if I book a month ahead and travel midweek?',
        ].map((text) => thread.sendMessage(text))
      }
    >
      <Composer />
    </Sheet>
  ),
}
