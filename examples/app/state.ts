/** What the page and the agent share. An agent at `AGENT_URL` may replace it with a state that has no list. */
export type TripState = { items?: { id: string; text: string; done: boolean }[] }

export const initialState: TripState = {
  items: [
    { id: 'passport', text: 'Passport', done: true },
    { id: 'charger', text: 'Phone charger', done: false },
  ],
}

/** Adds an item unless it is there. Items have ids, so edits from both sides merge item by item. */
export function addItem(state: TripState, text: string): void {
  const id = text.toLowerCase()
  state.items ??= []
  if (!state.items.some((item) => item.id === id)) state.items.push({ id, text, done: false })
}
