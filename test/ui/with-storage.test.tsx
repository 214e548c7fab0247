// @vitest-environment jsdom
import { act, fireEvent, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { createThread } from 'runwire'
import { callTool, interrupt, scriptedTransport, toolResult } from 'runwire/testing'
import { Chat, Interrupts } from 'runwire/ui'
import { describe, expect, it, vi } from 'vitest'
import { button, drawChat, eventually, exchange, idle, input, list, press, see, send } from './chat.tsx'

it('keeps a draft with its thread', async () => {
  const { thread, rerender } = drawChat([])
  await userEvent.type(input(), 'Half a thought')
  rerender(<Chat thread={createThread({ transport: scriptedTransport([]) })} />)
  expect(input().value).toBe('')
  rerender(<Chat thread={thread} />)
  expect(input().value).toBe('Half a thought')
})

/** Shows another thread, and then this one again. */
function switchAndBack({ thread, rerender }, props = {}) {
  rerender(<Chat thread={createThread({ transport: scriptedTransport([]) })} {...props} />)
  rerender(<Chat thread={thread} {...props} />)
}

it('keeps a half-filled form with its thread, until it is sent', async () => {
  const properties = {
    note: { type: 'string' },
    name: { type: 'string', default: 'Guest' },
    size: { enum: ['S', 'L'], default: 'S' },
    day: { enum: ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'] },
    wrap: { type: 'boolean', default: true },
  }
  const ask = interrupt({ id: 'same', responseSchema: { type: 'object', properties } })
  const view = drawChat([ask, ask])
  await send('Hi')
  await userEvent.type(await screen.findByLabelText(/^Note/, {}, { timeout: 15_000 }), 'By noon')
  await userEvent.clear(screen.getByLabelText(/^Name/))
  await userEvent.click(screen.getByLabelText('L'))
  await userEvent.selectOptions(screen.getByLabelText(/^Day/), 'Fri')
  await userEvent.click(screen.getByLabelText('Wrap'))
  switchAndBack(view)
  await press('Submit')
  await eventually(() => expect(view.transport.requests).toHaveLength(2))
  expect(view.transport.requests[1].resume[0].payload).toEqual({
    note: 'By noon',
    size: 'L',
    day: 'Fri',
    wrap: false,
  })
  await idle()
  expect(screen.getByLabelText(/^Note/).value).toBe('')
})

describe('a form whose id comes again', () => {
  const responseSchema = { type: 'object', properties: { note: { type: 'string' } } }
  const ask = interrupt({ id: 'same', responseSchema })
  const note = () => screen.findByLabelText(/^Note/, {}, { timeout: 15_000 })

  it('is blank when the person has moved on from the first', async () => {
    const { thread } = drawChat([ask, ask])
    await send('Hi')
    await userEvent.type(await note(), 'For the first')
    await send('Something else')
    await eventually(() => expect(thread.getSnapshot().runs.size).toBe(2))
    expect((await note()).value).toBe('')
  })

  it('is blank in another thread, in a layout of the app’s own', async () => {
    const { thread, rerender } = drawChat([ask], { children: <Interrupts /> })
    const other = createThread({ transport: scriptedTransport([ask]) })
    await act(() => Promise.all([thread.run(), other.run()]))
    await userEvent.type(await note(), 'Private')
    rerender(
      <Chat thread={other}>
        <Interrupts />
      </Chat>,
    )
    expect((await note()).value).toBe('')
  })
})

it('does not leave a subagent waiting once its question has gone', async () => {
  const suspended = [
    { type: 'SUBAGENT_STARTED', subagentRunId: 'a', name: 'buyer' },
    { type: 'SUBAGENT_FINISHED', subagentRunId: 'a', outcome: { type: 'suspended' } },
  ]
  drawChat([[...suspended, interrupt({ id: 'i' })], 'Fine'])
  await send('Hi')
  await see('Buyer Waiting for you')
  await press('Deny')
  await see('Buyer Not finished')
})

it('keeps a pressed thumb with its thread, and not with another that has the same ids', async () => {
  const props = { onFeedback: vi.fn() }
  const options = { threadId: 't', initialMessages: exchange('Hi', 'Hello') }
  const { thread, rerender } = drawChat([], props, options)
  await press('Good reply')
  rerender(<Chat thread={createThread({ transport: scriptedTransport([]), ...options })} {...props} />)
  expect(button('Good reply').getAttribute('aria-pressed')).toBe('false')
  rerender(<Chat thread={thread} {...props} />)
  expect(button('Good reply').getAttribute('aria-pressed')).toBe('true')
  await press('Good reply')
  expect(props.onFeedback).toHaveBeenCalledTimes(1)
})

it('keeps an unsent edit with its thread, without taking the focus', async () => {
  const view = drawChat([], {}, { initialMessages: exchange('Hi', 'Hello') })
  const editor = () => screen.queryByRole('textbox', { name: 'Edit your message' })
  await press('Edit')
  await userEvent.keyboard(' there')
  switchAndBack(view)
  expect(editor().value).toBe('Hi there')
  expect(document.activeElement).not.toBe(editor())
  await press('Cancel')
  switchAndBack(view)
  expect(editor()).toBeNull()
})

it('says while saving fails, and stops saying so', async () => {
  let full = true
  const storage = { load() {}, save: () => (full ? Promise.reject(new Error('Quota')) : undefined) }
  drawChat(['One', 'Two'], {}, { storage })
  await send('Hi')
  await screen.findByText(/could not be saved/, {}, { timeout: 15_000 })
  full = false
  await send('Again')
  await eventually(() => expect(screen.queryByText(/could not be saved/)).toBeNull())
})

it('loads again for Send now after a failed load', async () => {
  let online = false
  const storage = { load: () => (online ? undefined : Promise.reject(new Error('Offline'))) }
  drawChat(['Hello'], {}, { storage })
  await see('Offline')
  await send('Hi')
  online = true
  await press('Send now')
  await see('Hello')
})

it("mends the half-finished markdown of another tab's run", async () => {
  const messages = [{ id: 'm', role: 'assistant', content: 'Some **bold' }]
  const storage = { load: () => ({ messages, run: { id: 'r' } }), lock: () => new Promise(() => {}) }
  drawChat([], {}, { storage })
  await see('Some bold')
})

it('shows a denied call as declined whatever its result, after a reload too', async () => {
  let saved
  const storage = { load: () => saved, save: (_, thread) => (saved = structuredClone(thread)) }
  const runs = [
    [callTool('pay', {}, { id: 'c' }), interrupt({ toolCallId: 'c' })],
    [toolResult('c', 'Skipped'), 'Fine'],
  ]
  const first = drawChat(runs, {}, { storage })
  await send('Pay')
  await press('Deny')
  await see('Fine')
  await idle()
  await eventually(() => expect(saved.run).toBeUndefined())
  first.unmount()
  drawChat([], {}, { storage })
  await see('Fine')
  expect(list().textContent).toContain('Declined')
})

it('takes no approval from the second half of a double click', async () => {
  const { thread } = drawChat([interrupt({ message: 'Pay?' })])
  await send('Go')
  await see('Pay?')
  for (const name of ['Approve', 'Deny']) await act(async () => fireEvent.click(button(name), { detail: 2 }))
  expect(thread.getSnapshot().interrupts).toHaveLength(1)
})

it('asks for a date and time with a picker, and answers with an instant', async () => {
  const when = { type: 'string', format: 'date-time' }
  const { transport } = drawChat([
    interrupt({ responseSchema: { type: 'object', properties: { when }, required: ['when'] } }),
    'Booked',
  ])
  await send('Go')
  fireEvent.change(await screen.findByLabelText('When', {}, { timeout: 15_000 }), {
    target: { value: '2027-03-01T09:30' },
  })
  await press('Submit')
  await see('Booked')
  expect(transport.requests[1].resume[0].payload).toEqual({ when: new Date(2027, 2, 1, 9, 30).toISOString() })
})
