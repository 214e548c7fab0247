import { useAgentRun } from 'runwire/react'
import { Chat } from 'runwire/ui'
import 'runwire/ui.css'

// The whole default chat: markdown, styles, actions, composer and scrolling.
export function App({ workload, url, handle }) {
  const { thread } = useAgentRun({
    url,
    threadId: 'thread-1',
    initialMessages: workload.messages,
    initialState: workload.state,
  })
  handle.send = thread.sendMessage
  handle.check = () => {
    const letters = (text) => text.replace(/\P{L}/gu, '')
    const turn = [...document.querySelectorAll('.rw-turn')].at(-1)
    const texts = [...turn.querySelectorAll('.rw-markdown')].map(
      (each) => (each.querySelector('pre') ?? each).textContent,
    )
    return (
      letters(texts.join('')) === letters(workload.expected.text) &&
      turn.querySelectorAll('.rw-tool[data-state=complete]').length ===
        Object.keys(workload.expected.results).length &&
      thread.getSnapshot().messages[workload.messages.length].content === 'go'
    )
  }
  return <Chat thread={thread} style={{ height: '95vh' }} />
}
