import { createRoot } from 'react-dom/client'
import { createThread } from 'runwire'
import { Inspector } from 'runwire/devtools'
import 'runwire/devtools.css'

const PER_FRAME = 500
const mode = location.search.slice(1)
const frame = () => new Promise(requestAnimationFrame)

async function* transport({ threadId, runId, forwardedProps: { count } }) {
  const messageId = crypto.randomUUID()
  const delta = (index) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta: `w${index} ` })
  yield { type: 'RUN_STARTED', threadId, runId }
  yield { type: 'TEXT_MESSAGE_START', messageId }
  for (let sent = 0; sent < count; sent += PER_FRAME) {
    yield Array.from({ length: PER_FRAME }, (_, index) => delta(sent + index))
    await frame()
  }
  yield { type: 'TEXT_MESSAGE_END', messageId }
  yield { type: 'RUN_FINISHED', threadId, runId }
}
const thread = createThread({ transport })

Object.assign(window, {
  async play(count) {
    const { outcome } = await thread.run({ forwardedProps: { count } })
    if (outcome.type !== 'success') throw outcome.error
  },
  async scrollAround(jumps) {
    const list = document.querySelector('[role=listbox]')
    for (let jump = 0; jump < jumps; jump++) {
      list.scrollTop = (list.scrollHeight * ((jump * 37) % 100)) / 100
      await frame()
    }
  },
  async filterBy(word) {
    document.querySelector('[type=search]').focus()
    document.execCommand('insertText', false, word)
    while (document.querySelectorAll('[role=option]').length !== 1) await frame()
  },
})

if (mode !== 'unmounted')
  createRoot(document.getElementById('root')).render(<Inspector thread={thread} hidden={mode === 'hidden'} />)
