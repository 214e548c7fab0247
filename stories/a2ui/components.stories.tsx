import type { Meta, StoryObj } from '@storybook/react-vite'
import { Surface } from 'runwire/a2ui/react'
import 'runwire/a2ui.css'
import { expect, waitFor } from 'storybook/test'
import { faulty, samples } from './samples.js'

interface Args {
  messages: object[]
}

export default {
  title: 'A2UI/Components',
  render: ({ messages }) => <Surface messages={messages} streaming={false} style={{ maxWidth: '36rem' }} />,
} satisfies Meta<Args>

type Story = StoryObj<Args>

export const Text: Story = { args: { messages: samples.Text } }
export const Image: Story = { args: { messages: samples.Image } }
export const Icon: Story = { args: { messages: samples.Icon } }
export const Video: Story = { args: { messages: samples.Video } }
export const AudioPlayer: Story = { args: { messages: samples.AudioPlayer } }
export const Row: Story = { args: { messages: samples.Row } }
export const Column: Story = { args: { messages: samples.Column } }
export const List: Story = { args: { messages: samples.List } }
export const Card: Story = { args: { messages: samples.Card } }
export const Divider: Story = { args: { messages: samples.Divider } }
export const Button: Story = { args: { messages: samples.Button } }
export const CheckBox: Story = { args: { messages: samples.CheckBox } }
export const ChoicePicker: Story = { args: { messages: samples.ChoicePicker } }
export const Slider: Story = { args: { messages: samples.Slider } }
export const DateTimeInput: Story = { args: { messages: samples.DateTimeInput } }

export const TextField: Story = {
  args: { messages: samples.TextField },
  async play({ canvas, userEvent }) {
    await userEvent.type(canvas.getByLabelText('Email'), 'ada@')
    await expect(canvas.getByLabelText('Email')).toBeInvalid()
  },
}

export const Tabs: Story = {
  args: { messages: samples.Tabs },
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('tab', { name: 'Reviews' }))
    await expect(canvas.getByRole('tabpanel')).toHaveTextContent('Nobody')
  },
}

export const Modal: Story = {
  args: { messages: samples.Modal },
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole('button'))
    await waitFor(() => expect(canvas.getByRole('dialog')).toBeVisible())
  },
}

/** An unknown component and a child that never came each fail by themselves. */
export const Failures: Story = { args: { messages: faulty } }
