// @vitest-environment jsdom
import { act, fireEvent, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { createThread } from 'runwire'
import { callTool, interrupt, scriptedTransport, toolResult } from 'runwire/testing'
import { Chat } from 'runwire/ui'
import { expect, it } from 'vitest'
import { button, drawChat, eventually, idle, input, list, press, see, send } from './chat.tsx'

it('keeps a draft with its thread', async () => {
  const { thread, rerender } = drawChat([])
  await userEvent.type(input(), 'Half a thought')
  rerender(<Chat thread={createThread({ transport: scriptedTransport([]) })} />)
  expect(input().value).toBe('')
  rerender(<Chat thread={thread} />)
  expect(input().value).toBe('Half a thought')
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
