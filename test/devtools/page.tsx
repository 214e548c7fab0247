import { createRoot } from 'react-dom/client'
import { createThread } from 'runwire'
import { Inspector } from 'runwire/devtools'
import 'runwire/devtools.css'

let reads
const thread = createThread({ transport: () => reads })
const maxBytes = Number(new URLSearchParams(location.search).get('maxBytes')) || undefined

/** Plays one run, `perRead` events at a time, and lets the page paint between reads. */
function play(events, perRead = 500) {
  reads = (async function* () {
    for (let index = 0; index < events.length; index += perRead) {
      yield events.slice(index, index + perRead)
      await new Promise(requestAnimationFrame)
    }
  })()
  return thread.sendMessage('Hi').then(() => {})
}

Object.assign(window, { thread, play })
createRoot(document.getElementById('root')).render(<Inspector thread={thread} maxBytes={maxBytes} />)
