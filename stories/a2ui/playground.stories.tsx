import type { Meta, StoryObj } from '@storybook/react-vite'
import { expect, waitFor } from 'storybook/test'
import { EmbeddedSurface } from '../../examples/app/a2ui/embedded-surface.js'
import { Playground } from './playground.js'
import { greeting } from './samples.js'

const meta = {
  title: 'A2UI/Playground',
  component: Playground,
  args: { initial: JSON.stringify(greeting, null, 2) },
} satisfies Meta<typeof Playground>
export default meta

type Story = StoryObj<typeof meta>

export const PasteMessages: Story = {
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('button', { name: 'Greet' }))
    await expect(canvas.getByRole('region', { name: 'Sent to the agent' })).toHaveTextContent('"to": "Ada"')
  },
}

export const WithErrors: Story = {
  async play({ canvas, userEvent }) {
    await userEvent.clear(canvas.getByLabelText('A2UI messages'))
    await userEvent.paste(JSON.stringify(greeting, null, 2).replace('"TextField"', '"TextBox"'))
    await waitFor(() =>
      expect(canvas.getByRole('region', { name: 'Errors' })).toHaveTextContent('unknown_component'),
    )
  },
}

export const OwnComponent: Story = { render: () => <EmbeddedSurface /> }
