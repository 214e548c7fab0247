// @vitest-environment jsdom
import { A2UIMiddleware } from '@ag-ui/a2ui-middleware'
import { HttpAgent } from '@ag-ui/client'
import { act, cleanup, fireEvent, render, screen } from '@testing-library/react'
import { StrictMode } from 'react'
import { agentTransport, createThread } from 'runwire'
import { basicCatalog, defineCatalog, defineComponent } from 'runwire/a2ui/react'
import { MessageSurfaces, useThreadSurfaces } from 'runwire/a2ui/thread'
import { createHandler, localTransport } from 'runwire/server'
import { afterEach, describe, expect, it, onTestFinished } from 'vitest'
import { bookingAgent } from '../../examples/app/a2ui/booking-agent.ts'
import { serve } from '../support/serve.ts'
import { create, form, put, surface, text, write } from './helpers.ts'

afterEach(cleanup)

function Surfaces({ thread, options }) {
  const { entries } = useThreadSurfaces(thread, options)
  return entries.map(({ messageId }) => (
    <MessageSurfaces key={messageId} thread={thread} messageId={messageId} />
  ))
}

const page = () => document.body.textContent
const shows = (words) => expect.poll(page).toContain(words)
const type = (value) => fireEvent.change(screen.getByLabelText('Name'), { target: { value } })
const press = (name) => fireEvent.click(screen.getByRole('button', { name }))
const envelope = (messages) => ({ a2ui_operations: messages })
const activity = (id, content) => ({ id, role: 'activity', activityType: 'a2ui-surface', content })
const result = (content) => [
  {
    id: 'asked',
    role: 'assistant',
    toolCalls: [{ id: 'call', type: 'function', function: { name: 'show', arguments: '{}' } }],
  },
  { id: 'answered', role: 'tool', toolCallId: 'call', content },
]

/** A thread whose first run stays open until `finish`, and whose later runs end at once. */
function start({ options = {}, initialMessages = [] } = {}) {
  const runs = []
  let finish
  const agent = async (run) => {
    if (runs.push(run) === 1) await new Promise((resolve) => (finish = resolve))
  }
  const thread = createThread({ transport: localTransport(agent), initialMessages })
  render(<Surfaces thread={thread} options={options} />, { wrapper: StrictMode })
  const open = async () => {
    void thread.sendMessage('Hi')
    await expect.poll(() => runs.length).toBe(1)
  }
  const snapshot = (content, messageId = 'one') =>
    runs[0].emit({
      type: 'ACTIVITY_SNAPSHOT',
      messageId,
      activityType: 'a2ui-surface',
      content,
      replace: true,
    })
  return { thread, runs, open, snapshot, finish: () => finish() }
}

describe("a thread's surfaces", () => {
  it('A1, A2: go from building to one surface that keeps what is typed', async () => {
    const errors = []
    const { open, snapshot, runs } = start({ options: { onError: (error) => errors.push(error) } })
    await open()
    await snapshot({ status: 'building' })
    await shows('Loading')
    await snapshot({ status: 'retrying', attempt: 2, maxAttempts: 3 })
    await shows('Trying again… 2/3')
    await snapshot(envelope(form({ name: '', rows: [1] })))
    await shows('Hello')
    const input = screen.getByLabelText('Name')
    type('Ada')
    await snapshot(envelope([...form({ name: '', rows: [1, 2] }), put([text('Send-label', 'Go')])]))
    await shows('Go')
    await snapshot(envelope([put([text('Send-label', 'Later')])]), 'two')
    await shows('Later')
    expect([screen.getAllByLabelText('Name'), input.value, errors, runs.length]).toEqual([
      [input],
      'Ada',
      [],
      1,
    ])
  })

  it('A7: send an action once, after the run that is active', async () => {
    const { open, snapshot, runs, finish, thread } = start()
    await open()
    await snapshot(envelope(form()))
    await shows('Hello')
    type('Ada')
    press('Send')
    press('Send')
    type('Changed')
    expect(runs).toHaveLength(1)
    finish()
    await expect.poll(() => screen.getByRole('button').getAttribute('aria-busy')).toBeNull()
    await act(() => thread.sendMessage('Thanks'))
    expect(runs.map(({ input }) => input.forwardedProps?.a2uiAction?.userAction.context)).toEqual([
      undefined,
      { name: 'Ada' },
      undefined,
    ])
    expect(runs[1].input.messages.filter(({ role }) => role === 'user')).toHaveLength(1)
  })

  it.each([true, write('/name', 'Local')])(
    'A7: let the app handle an action, by returning %j',
    async (reply) => {
      const { runs, thread } = start({
        options: { onAction: async () => reply },
        initialMessages: [activity('one', envelope(form()))],
      })
      await act(async () => press('Send'))
      expect([runs, thread.getSnapshot().status, page().includes('Local')]).toEqual([
        [],
        'ready',
        reply !== true,
      ])
    },
  )

  it.each([
    ['activity', [activity('one', envelope(form({ name: 'Ada' })))]],
    ['a tool result', result(JSON.stringify(envelope(form({ name: 'Ada' }))))],
    ['a result encoded twice', result(JSON.stringify(JSON.stringify(envelope(form({ name: 'Ada' })))))],
    [
      'both',
      [
        ...result(JSON.stringify(envelope(form({ name: 'Ada' })))),
        activity('a2ui-surface-call', envelope(form({ name: 'Ada' }))),
      ],
    ],
  ])('A3: are restored from %s, and fire nothing', async (_, initialMessages) => {
    const { runs, thread } = start({ initialMessages })
    await act(async () => {})
    expect([page(), runs, thread.getSnapshot().status]).toEqual(['NameHello AdaSend', [], 'ready'])
  })

  it('follow the history when it is replaced', () => {
    const first = activity('one', envelope(surface([text('root', 'First')])))
    const { thread } = start({
      initialMessages: [first, activity('two', envelope([put([text('root', 'Second')])]))],
    })
    const seen = [page()]
    for (const messages of [[first], []]) {
      act(() => {
        thread.setMessages(messages)
      })
      seen.push(page())
    }
    expect(seen).toEqual(['Second', 'First', ''])
  })

  it.each([
    [{ status: 'building' }, 'ended before'],
    [envelope([create()]), 'never arrived'],
  ])('A5: turn %j into a failure when the run ends', async (content, words) => {
    const { open, snapshot, finish } = start()
    await open()
    await snapshot(content)
    await shows('Loading')
    finish()
    await shows(words)
  })

  it.each([
    [
      [
        activity('one', {
          status: 'failed',
          error: 'No luck',
          attempts: [{ errors: [{ message: 'No root' }] }],
        }),
      ],
      'No luckDetailsNo root',
    ],
    [[activity('one', { status: 'failed', error: 'Secret', debugExposure: 'hidden' })], ''],
    [result(JSON.stringify({ code: 'a2ui_recovery_exhausted', error: 'No luck' })), 'No luck'],
    [[activity('one', envelope([write('/a', 1)]))], 'The surface "s" was never created.'],
  ])('show a failure (%#)', (initialMessages, words) => {
    start({ initialMessages })
    expect(page()).toBe(`This could not be shown ${words}`)
  })

  it('tell onError of a fault in restored messages, once', () => {
    const errors = []
    start({
      options: { onError: ({ code }) => errors.push(code) },
      initialMessages: [activity('one', envelope(surface([{ id: 'root', component: 'Map' }])))],
    })
    expect(errors).toEqual(['UNKNOWN_COMPONENT_TYPE'])
  })

  it("run the example's form to its confirmation", async () => {
    const thread = createThread({ transport: localTransport(bookingAgent) })
    render(<Surfaces thread={thread} />)
    await act(() => thread.sendMessage('A table, please'))
    type('Ada')
    press('Terrace')
    press('Book')
    await expect.poll(page).toBe('Booked for Ada: 2 at Terrace')
  })
})

it('draws what @ag-ui/a2ui-middleware paints, and a click reaches the agent behind it', async () => {
  const inputs = []
  const components = [
    ...form()[1].updateComponents.components.filter(({ id }) => id !== 'echo'),
    { id: 'echo', component: 'Badge', label: { path: '/tier' } },
  ]
  const server = await serve(
    createHandler(async (run) => {
      if (inputs.push(run.input) > 1) return run.say('Got it')
      const call = run.openToolCall('render_a2ui')
      for (const piece of JSON.stringify({
        surfaceId: 'form',
        components,
        data: { name: '', tier: 'Gold' },
      }).match(/.{1,20}/g))
        await call.write(piece)
      call.end()
    }),
  )
  onTestFinished(() => server.close())
  const agent = new HttpAgent({ url: server.url })
  const middleware = new A2UIMiddleware({ injectA2UITool: true })
  const thread = createThread({ transport: agentTransport({ run: (input) => middleware.run(input, agent) }) })
  const Badge = defineComponent({ name: 'Badge', props: { label: { type: 'string' } } }, ({ props }) => (
    <mark>{props.label}</mark>
  ))
  const errors = []
  const catalogs = [defineCatalog({ id: 'app', extends: basicCatalog, components: [Badge] })]
  render(<Surfaces thread={thread} options={{ catalogs, onError: (error) => errors.push(error) }} />)

  await act(() => thread.sendMessage('A form, please'))
  expect(page()).toBe('NameGoldSend')
  const advertised = inputs[0].context.filter(({ description }) =>
    description.startsWith('A2UI Component Schema'),
  )
  expect(advertised.map(({ value }) => JSON.parse(value))).toMatchObject([
    { catalogId: 'app', components: { Badge: {}, Text: {} } },
  ])
  type('Ada')
  press('Send')
  await expect.poll(() => thread.getSnapshot().messages.at(-1).content).toBe('Got it')
  expect(inputs[1].messages.at(-1).content).toBe(
    'User performed action "send" on surface "form" (component: Send). Context: {"name":"Ada"}',
  )
  expect([inputs.length, errors]).toEqual([2, []])
})
