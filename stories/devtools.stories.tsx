import type { Meta, StoryObj } from '@storybook/react-vite'
import { Inspector } from 'runwire/devtools'
import 'runwire/devtools.css'
import { callTool, patchState, setState, step, think, wait, type Script } from 'runwire/testing'
import { Chat } from 'runwire/ui'
import { expect, screen, userEvent } from 'storybook/test'
import { Demo } from './support/demo.js'
import { press } from './support/play.js'

export default { title: 'Tools/Inspector', parameters: { layout: 'padded' } } satisfies Meta

/** It patches a path that is not there, and streams a message that it neither starts nor ends. */
const SLIPPING: Script = [
  wait(120),
  setState({ city: 'Oslo', packed: [] }),
  step('research', [
    think('Rain is likely in October, so check before advising.'),
    callTool('weather', { city: 'Oslo', days: 2 }, { result: { celsius: 7, rain: true } }),
  ]),
  patchState({ op: 'add', path: '/items/-', value: 'Raincoat' }),
  ['It ', 'is ', '7° ', 'and ', 'wet, ', 'so ', 'take ', 'a ', 'raincoat.'].map((delta) => ({
    type: 'TEXT_MESSAGE_CONTENT' as const,
    messageId: 'reply',
    delta,
  })),
]

export const ABackendThatSlips: StoryObj = {
  render: () => (
    <Demo runs={[SLIPPING]} prepare={(thread) => thread.sendMessage('What should I pack for Oslo?')}>
      <Chat style={{ height: '24rem' }} />
      <Inspector style={{ height: '30rem' }} />
    </Demo>
  ),
  play: async () => {
    await screen.findByText('success', undefined, { timeout: 15_000 })
    await press('Request')
    await expect(screen.getByText('"What should I pack for Oslo?"')).toBeVisible()
    await press('Events')
    await userEvent.click(await screen.findByRole('option', { name: /not-open/ }))
    await expect(screen.getByRole('region', { name: 'Selected event' })).toHaveTextContent('Fix: Send start')
  },
}
