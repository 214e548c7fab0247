import { useState } from 'react'
import { createSurfaceStore } from 'runwire/a2ui'
import { Surface } from 'runwire/a2ui/react'
import 'runwire/a2ui.css'
import { readSse } from '../../read-sse.mjs'

export function App({ workload, url, handle }) {
  const [store] = useState(() => {
    const created = createSurfaceStore({ onError: console.error })
    created.apply(workload.events.slice(0, 3))
    return created
  })
  handle.send = async () => readSse(await fetch(url, { method: 'POST' }), store.apply)
  return <Surface store={store} surfaceId="list" />
}
