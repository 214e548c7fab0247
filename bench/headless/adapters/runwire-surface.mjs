import { createSurfaceStore } from 'runwire/a2ui'
import { readSse } from '../../read-sse.mjs'

// Unlike the peer's processor, the store also builds the tree of component instances.
export function create({ fetch, notify }) {
  const store = createSurfaceStore({ onError: console.error })
  store.subscribe(notify)
  return {
    run: async () => readSse(await fetch(), store.apply),
    result: () => ({ state: store.getData('list') }),
  }
}
