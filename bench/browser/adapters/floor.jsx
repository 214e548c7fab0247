import { useState } from 'react'
import { readSse } from '../../read-sse.mjs'

// Not a client: static history, and one string set once per frame. What React and layout alone cost.
function Reply({ messages, url, handle }) {
  const [shown, show] = useState('')
  handle.send = async (text) => {
    let pending = 0
    const flush = () => ((pending = 0), show(text))
    await readSse(await fetch(url, { method: 'POST', body: JSON.stringify({ messages }) }), ({ delta }) => {
      text += delta ?? ''
      pending ||= requestAnimationFrame(flush)
    })
  }
  return (
    <div>
      <p>{shown}</p>
    </div>
  )
}

export const App = ({ workload, ...rest }) => (
  <>
    {workload.messages
      .filter((m) => m.role !== 'tool')
      .map((m) => (
        <div key={m.id}>
          <p>{m.content ?? m.toolCalls[0].function.arguments}</p>
        </div>
      ))}
    <Reply messages={workload.messages} {...rest} />
  </>
)
