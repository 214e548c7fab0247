import type { Preview } from '@storybook/react-vite'
import { configure } from 'storybook/test'
import 'runwire/ui.css'
import './preview.css'

// Scripted replies take their time on a busy machine.
configure({ asyncUtilTimeout: 20_000 })

export default {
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
  parameters: { options: { storySort: { order: ['Scenarios', 'Chat', 'Parts', 'A2UI'] } } },
} satisfies Preview
