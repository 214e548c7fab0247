import { cleanup, render, screen, waitFor } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { StrictMode } from 'react'
import { createThread } from 'runwire'
import { scriptedTransport } from 'runwire/testing'
import { Chat } from 'runwire/ui'
import { afterEach, expect } from 'vitest'

afterEach(cleanup)

/** Draws a chat on a scripted agent. `options` are the thread's. */
export function drawChat(runs, props = {}, options = {}) {
  const transport = scriptedTransport(runs)
  const thread = createThread({ transport, strict: true, ...options })
  const view = render(<Chat thread={thread} {...props} />, { wrapper: StrictMode })
  return { transport, thread, ...view }
}

export const input = () => screen.getByRole('textbox', { name: 'Message' })
export const list = () => screen.getByRole('region', { name: 'Conversation' })
export const button = (name) => screen.queryByRole('button', { name })
export const press = async (name) =>
  userEvent.click(await screen.findByRole('button', { name }, { timeout: 15_000 }))
export const eventually = (check) => waitFor(check, { timeout: 15_000 })
export const see = (text) => eventually(() => expect(list().textContent).toContain(text))
export const send = (text) => userEvent.type(input(), `${text}{Enter}`)
export const idle = () => eventually(() => expect(button('Stop')).toBeNull())

export const exchange = (...texts) =>
  texts.map((content, index) => ({ id: `m${index}`, role: index % 2 ? 'assistant' : 'user', content }))
