import { A2uiSurface, basicCatalog } from '@a2ui/react/v0_9'
import { MessageProcessor } from '@a2ui/web_core/v0_9'
import { useState } from 'react'
import { readSse } from '../../read-sse.mjs'

// The three messages that build the list count as the mount; the server streams the rest.
export function App({ workload, url, handle }) {
  const [processor] = useState(() => {
    const created = new MessageProcessor([basicCatalog])
    created.processMessages(workload.events.slice(0, 3))
    return created
  })
  handle.send = async () =>
    readSse(await fetch(url, { method: 'POST' }), (m) => processor.processMessages([m]))
  return <A2uiSurface surface={processor.model.getSurface('list')} />
}
