import { expect, screen, userEvent, waitFor } from 'storybook/test'

export const press = async (name: string | RegExp) =>
  userEvent.click(await screen.findByRole('button', { name }))

export async function send(text: string) {
  await userEvent.click(await screen.findByRole('textbox', { name: 'Message' }))
  await userEvent.paste(text)
  await userEvent.keyboard('{Enter}')
}

/** Waits until the conversation shows `text`. */
export const see = (text: string) =>
  waitFor(() => expect(screen.getByRole('region', { name: 'Conversation' })).toHaveTextContent(text))

/** Waits until no run is in progress. */
export const idle = () => waitFor(() => expect(screen.queryByRole('button', { name: 'Stop' })).toBeNull())
