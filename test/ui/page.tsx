import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { createThread } from 'runwire'
import { indexedDbStorage } from 'runwire/storage'
import * as testing from 'runwire/testing'
import { Chat } from 'runwire/ui'
import 'runwire/ui.css'

/** Draws a chat 500 px high. The test makes its script from `runwire/testing`, in the page. */
window.drawChat = (makeRuns, { turns = 0, delayMs = 0, stored = false, ...props } = {}) => {
  const initialMessages = Array.from({ length: turns }, (_, index) => ({
    id: `m${index}`,
    role: index % 2 ? 'assistant' : 'user',
    content: `Message ${index}`,
  }))
  window.transport = testing.scriptedTransport(makeRuns(testing), { delayMs })
  const storage = stored ? indexedDbStorage() : undefined
  window.thread = createThread({ transport: window.transport, initialMessages, storage })
  createRoot(document.getElementById('root')).render(
    <StrictMode>
      <Chat thread={window.thread} style={{ height: 500 }} {...props} />
    </StrictMode>,
  )
}
