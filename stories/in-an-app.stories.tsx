import type { Meta, StoryObj } from '@storybook/react-vite'
import { useState } from 'react'
import { useAgentRun } from 'runwire/react'
import { finishWith, patchState, scriptedTransport, setState, step, wait } from 'runwire/testing'
import { Chat, Markdown, Steps } from 'runwire/ui'
import { expect, screen, userEvent } from 'storybook/test'
import { Demo } from './support/demo.js'
import { idle, press, see, send } from './support/play.js'

export default { title: 'Scenarios/In an app', parameters: { layout: 'fullscreen' } } satisfies Meta

type Packing = { items: { id: string; done: boolean }[] }

const packer = () =>
  scriptedTransport(
    ({ state }) => {
      const { items } = state as Packing
      const missing = ['Sun cream', 'Walking shoes'].filter((id) => !items.some((item) => item.id === id))
      return [
        missing.map((id) => [
          wait(150),
          patchState({ op: 'add', path: '/items/-', value: { id, done: false } }),
        ]),
        `I added ${missing.length} things. You have packed ${items.filter(({ done }) => done).length} so far.`,
      ]
    },
    { delayMs: 12 },
  )

function PackingList() {
  const [transport] = useState(packer)
  const { state, thread } = useAgentRun<Packing>({
    transport,
    initialState: {
      items: [
        { id: 'Passport', done: false },
        { id: 'Charger', done: false },
      ],
    },
  })
  const toggle = (index: number) =>
    thread.setState((draft) => {
      draft.items[index]!.done = !draft.items[index]!.done
    })
  return (
    <div className="story-split">
      <main>
        <h1>Packing list</h1>
        <p className="story-muted">You and the agent both edit this list.</p>
        {state.items.map(({ id, done }, index) => (
          <label key={id}>
            <input type="checkbox" checked={done} onChange={() => toggle(index)} />
            {id}
          </label>
        ))}
      </main>
      <Chat thread={thread} suggestions={['What am I forgetting?']} />
    </div>
  )
}

export const SharedState: StoryObj = {
  render: () => <PackingList />,
  play: async () => {
    await userEvent.click(await screen.findByLabelText('Passport'))
    await press('What am I forgetting?')
    await screen.findByLabelText('Walking shoes')
    await see('You have packed 1 so far.')
    await idle()
    await expect(screen.getByLabelText('Passport')).toBeChecked()
  },
}

export const SidePanel: StoryObj = {
  render: () => (
    <Demo runs={['It was paid on **3 March**, nine days before it was due.']}>
      <div className="story-split">
        <main>
          <h1>Invoice 1042</h1>
          <p className="story-muted">
            The chat fills whatever box the page gives it, and leaves the focus where it is.
          </p>
        </main>
        <Chat
          attachments={false}
          labels={{ welcome: 'Ask about this invoice', placeholder: 'Ask anything…' }}
        />
      </div>
    </Demo>
  ),
  play: async () => {
    await expect(await screen.findByRole('textbox')).not.toHaveFocus()
    await send('Was this paid on time?')
    await see('before it was due.')
    await idle()
  },
}

const SECTIONS = [
  '## Version 2.4\n\n',
  '- Search is **twice as fast** on large projects.\n',
  '- Exports keep their column order.\n',
  '- The sidebar remembers its width.\n',
]

const writer = () =>
  scriptedTransport(() => [
    setState({ notes: '' }),
    step('read_the_commits', wait(300)),
    step(
      'write_the_notes',
      SECTIONS.map((_, index) => [
        wait(150),
        patchState({ op: 'replace', path: '/notes', value: SECTIONS.slice(0, index + 1).join('') }),
      ]),
    ),
    step('check_the_links', wait(200)),
    finishWith({ commits: 41, changes: 3 }),
  ])

function ReleaseNotes() {
  const [transport] = useState(writer)
  const { start, status, state, run } = useAgentRun<{ notes: string }, { commits: number; changes: number }>({
    transport,
    initialState: { notes: '' },
  })
  const busy = status === 'submitted' || status === 'streaming'
  return (
    <main className="story-screen">
      <header>
        <h1>Release notes</h1>
        <button
          type="button"
          className="rw-button"
          data-primary=""
          disabled={busy}
          onClick={() => void start()}
        >
          Write them
        </button>
      </header>
      <Steps steps={run?.steps ?? []} defaultOpen />
      {state.notes && <Markdown className="story-card" text={state.notes} streaming={busy} />}
      <output className="story-muted">
        {run?.result && `${run.result.changes} changes from ${run.result.commits} commits.`}
      </output>
    </main>
  )
}

export const NoChat: StoryObj = {
  render: () => <ReleaseNotes />,
  play: async () => {
    await press('Write them')
    await screen.findByText('3 changes from 41 commits.')
    await expect(screen.getByText('The sidebar remembers its width.')).toBeVisible()
    await expect(screen.getByText('3 steps')).toBeVisible()
  },
}
