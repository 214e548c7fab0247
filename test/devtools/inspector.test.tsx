// @vitest-environment jsdom
import { act, cleanup, fireEvent, render, screen, within } from '@testing-library/react'
import { StrictMode } from 'react'
import { renderToString } from 'react-dom/server'
import { AgentError } from 'runwire'
import { Inspector } from 'runwire/devtools'
import { ThreadProvider } from 'runwire/react'
import { afterEach, expect, it, onTestFinished, vi } from 'vitest'
import { call, channel, finished, run, setUp, started, text } from '../thread/support.ts'

afterEach(cleanup)

const settle = (work) =>
  act(async () => {
    await work?.()
    await new Promise((resolve) => setTimeout(resolve, 120))
  })
const click = (name, role = 'button') => fireEvent.click(screen.getByRole(role, { name }))
const rows = () =>
  [...document.querySelectorAll('[role=option]')].map((row) =>
    [...row.querySelectorAll('span:not([data-cell=time])')].map((cell) => cell.textContent).join(' '),
  )
const figure = (name) => screen.getByText(name, { selector: 'dt' }).nextSibling.textContent
const filter = (value) => fireEvent.change(screen.getByRole('searchbox'), { target: { value } })

async function inspect(responses, props = {}) {
  const { thread, requests } = setUp(responses)
  const ui = (more) => (
    <StrictMode>
      <ThreadProvider thread={thread}>
        <Inspector {...props} {...more} />
      </ThreadProvider>
    </StrictMode>
  )
  const { rerender } = render(ui())
  await settle(async () => {
    for (const _ of responses) await thread.sendMessage('Hi')
  })
  return { thread, requests, show: (more) => rerender(ui(more)) }
}

it('groups the deltas of each item, interleaved or not', async () => {
  const [one, two] = [call('1', 'north', ['{"a"', ':1}']), call('2', 'south', ['{"b"', ':2}'])]
  await inspect([run(one.flatMap((event, index) => [event, two[index]]))])
  expect(rows().slice(1, 5)).toEqual([
    '2 TOOL_CALL_START north',
    '3 TOOL_CALL_START south',
    '4 TOOL_CALL_ARGS ×2 {"a":1}',
    '5 TOOL_CALL_ARGS ×2 {"b":2}',
  ])
  click('Group deltas', 'checkbox')
  expect(rows()).toHaveLength(10)
})

it('puts each diagnostic under its event, with the fix and the raw event a click away', async () => {
  const events = text('a', 'A', 'B', 'C', 'D', 'E')
  events[3].extra = '<b>bold</b>'
  await inspect([run(events)])
  expect(rows().slice(2, 6)).toEqual([
    '3 TEXT_MESSAGE_CONTENT ×2 AB',
    '5 TEXT_MESSAGE_CONTENT C',
    expect.stringMatching(/^↳ unknown-field \/extra/),
    '6 TEXT_MESSAGE_CONTENT ×2 DE',
  ])
  click(/unknown-field/, 'option')
  const detail = within(screen.getByRole('region', { name: 'Selected event' }))
  expect(detail.getByText('Fix: Put extra data in metadata.')).toBeTruthy()
  expect(detail.getByText('"<b>bold</b>"')).toBeTruthy()
  click('Only diagnostics', 'checkbox')
  expect(rows()).toHaveLength(2)
  expect(screen.getByRole('option', { selected: true, name: /unknown-field/ })).toBeTruthy()
})

it('filters by words, in any case, and hides by -word', async () => {
  await inspect([run(text('a', 'tea (hot)'), call('c', 'search', '{"q":"tea"}'))])
  filter('TEA')
  expect(rows()).toEqual(['3 TEXT_MESSAGE_CONTENT tea (hot)', '6 TOOL_CALL_ARGS {"q":"tea"}'])
  filter('tea -(hot')
  expect(rows()).toEqual(['6 TOOL_CALL_ARGS {"q":"tea"}'])
  filter('coffee')
  expect(screen.getByText('No event matches.')).toBeTruthy()
})

it("shows the state, and each run's request and failure", async () => {
  const snapshot = { type: 'STATE_SNAPSHOT', snapshot: { rows: Array.from({ length: 5000 }, (_, n) => n) } }
  const { requests } = await inspect([
    run(snapshot, 'noise'),
    new AgentError('http', 'The agent answered 502'),
  ])
  expect(screen.getByText('The agent answered 502')).toBeTruthy()
  click('State')
  expect(screen.getByText('4,900 more…')).toBeTruthy()
  click('Request')
  expect(screen.getByText(`"${requests[1].runId}"`)).toBeTruthy()
  click('1 diagnostic in run 1')
  expect(screen.getByText(`"${requests[0].runId}"`)).toBeTruthy()
  click('Clear')
  expect(screen.getByText(/No runs yet/)).toBeTruthy()
})

it('times the first token from the request, and not the first event', async () => {
  let now = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now)
  onTestFinished(() => clock.mockRestore())
  const [start, empty, token, end] = text('a', '', 'Hi')
  function* response() {
    now += 100
    yield [started(), start, empty]
    now += 250
    yield token
    now += 1000
    yield [token, end, finished()]
  }
  await inspect([response])
  expect(['First token', 'Duration', 'Events', 'Outcome'].map(figure)).toEqual([
    '350 ms',
    '1.35 s',
    '7',
    'success',
  ])
})

it('listens while hidden, and starts afresh for another thread', async () => {
  const { show } = await inspect([run()], { hidden: true })
  expect(document.querySelector('.rw-devtools').innerHTML).toBe('')
  show({ hidden: false })
  expect(rows()).toHaveLength(2)
  show({ hidden: false, thread: setUp([]).thread })
  expect(screen.getByText(/No runs yet/)).toBeTruthy()
})

it('joins a run that is under way', async () => {
  const response = channel()
  const { thread } = setUp([response])
  void thread.sendMessage('Hi')
  await response.send(started())
  render(<Inspector thread={thread} />)
  await settle(() => response.close(text('a', 'Hi'), finished()))
  expect([rows().length, figure('First token'), figure('Outcome')]).toEqual([4, '–', 'success'])
})

it('drops the oldest runs past maxBytes', async () => {
  await inspect(Array(30).fill(run()), { maxBytes: 100_000 })
  const runs = within(screen.getByRole('combobox')).getAllByRole('option')
  expect(runs.length).toBeLessThan(10)
  expect(runs.at(-1).textContent).toBe('Run 30')
})

it('renders on a server', () => {
  expect(renderToString(<Inspector thread={setUp([]).thread} />)).toContain('No runs yet')
})
