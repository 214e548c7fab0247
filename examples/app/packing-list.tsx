import { useState } from 'react'
import { useAgentState, useThreadInstance } from 'runwire/react'
import { addItem, type TripState } from './state.js'

/** Shared state: edits made here go to the agent with its next run, and its edits show here as they stream. */
export function PackingList() {
  const thread = useThreadInstance<TripState>()

  const items = useAgentState((state: TripState | null) => state?.items ?? [])
  const [text, setText] = useState('')

  const toggle = (index: number) =>
    thread.setState((draft) => {
      const item = draft.items?.[index]
      if (item) item.done = !item.done
    })

  return (
    <section className="packing" aria-labelledby="packing">
      <h2 id="packing">Packing list</h2>
      <p>You and the agent both edit it.</p>
      <ul>
        {items.map((item, index) => (
          <li key={item.id}>
            <label>
              <input type="checkbox" checked={item.done} onChange={() => toggle(index)} />
              {item.text}
            </label>
          </li>
        ))}
      </ul>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          if (text.trim()) thread.setState((draft) => addItem(draft, text.trim()))
          setText('')
        }}
      >
        <input
          className="rw-input"
          aria-label="Add an item"
          placeholder="Add an item"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </form>
    </section>
  )
}
