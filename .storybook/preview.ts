import type { Preview } from '@storybook/react-vite'
import { configure } from 'storybook/test'
import 'runwire/ui.css'
import './preview.css'

export default {
  beforeEach() {
    configure({
      // Scripted replies take their time on a busy machine.
      asyncUtilTimeout: 20_000,
      // Storybook wraps events in `act`, which a real browser does not need and which warns of a stream's updates.
      eventWrapper: (fire) => fire(),
    })
  },
  globalTypes: {
    theme: { toolbar: { title: 'Theme', icon: 'mirror', items: ['light', 'dark'], dynamicTitle: true } },
    direction: {
      toolbar: { title: 'Direction', icon: 'transfer', items: ['ltr', 'rtl'], dynamicTitle: true },
    },
  },
  initialGlobals: { theme: 'light', direction: 'ltr' },
  decorators: [
    (Story, { globals }) => {
      document.documentElement.classList.toggle('dark', globals.theme === 'dark')
      document.documentElement.dir = globals.direction
      return Story()
    },
  ],
  parameters: { options: { storySort: { order: ['Scenarios', ['Conversation'], 'Chat', 'Parts', 'A2UI'] } } },
} satisfies Preview
