import { useEffect, useState } from 'react'
import { defineTool } from 'runwire'
import { withSurfaces } from 'runwire/a2ui/thread'
import { ThreadProvider, useAgentRun } from 'runwire/react'
import { Chat } from 'runwire/ui'
import { z } from 'zod'
import { EmbeddedSurface } from './a2ui/embedded-surface.js'
import { InspectorToggle } from './inspector.js'
import { PackingList } from './packing-list.js'
import { initialState, type TripState } from './state.js'
import { Threads, useThreadId } from './threads.js'
import { weatherCard } from './weather-card.js'

const SUGGESTIONS = [
  'Plan a weekend in Lisbon',
  'What should I pack?',
  'Email me the list',
  'Book a table',
  'Switch to dark mode',
]

const surfaces = withSurfaces()

/** Who answers: the script, a model, or the agent at `AGENT_URL`. */
const agentName: string = import.meta.env.AGENT_NAME

export function App() {
  const [dark, setDark] = useState(() => matchMedia('(prefers-color-scheme: dark)').matches)
  useEffect(() => void document.documentElement.classList.toggle('dark', dark), [dark])

  // A frontend tool: the agent calls it, and it runs here in the page.
  const setTheme = defineTool({
    name: 'set_theme',
    description: 'Switches the page between light and dark.',
    parameters: z.object({ theme: z.enum(['light', 'dark']) }),
    execute: ({ theme }) => setDark(theme === 'dark'),
  })

  const threadId = useThreadId()
  const { thread } = useAgentRun<TripState>({ url: '/api/agent', threadId, initialState, tools: [setTheme] })

  // Only a narrow screen hides the list.
  const [listOpen, setListOpen] = useState(false)

  return (
    <ThreadProvider thread={thread}>
      <header>
        <h1>Runwire</h1>
        <p>{agentName}</p>
        <button
          type="button"
          className="rw-button threads-toggle"
          aria-expanded={listOpen}
          onClick={() => setListOpen(!listOpen)}
        >
          Chats
        </button>
        <InspectorToggle />
      </header>
      <Threads onOpen={() => setListOpen(false)} />
      <main>
        <h2 className="rw-hidden">Chat</h2>
        <Chat suggestions={SUGGESTIONS} toolRenderers={[weatherCard]} a2ui={surfaces} />
      </main>
      <aside>
        <PackingList />
        <details>
          <summary>An A2UI surface with no agent</summary>
          <EmbeddedSurface />
        </details>
      </aside>
    </ThreadProvider>
  )
}
