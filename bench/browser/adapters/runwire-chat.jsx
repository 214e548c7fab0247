import { useAgentRun } from 'runwire/react'
import { Chat } from 'runwire/ui'
import 'runwire/ui.css'

// The whole default chat: markdown, styles, actions, composer and scrolling.
export function App({ workload, url, handle }) {
  const { thread } = useAgentRun({ url, threadId: 'thread-1', initialMessages: workload.messages })
  handle.send = thread.sendMessage
  handle.check = () => {
    const letters = (text) => text.replace(/\P{L}/gu, '')
    const reply = [...document.querySelectorAll('.rw-markdown')].at(-1)
    const text = (reply.querySelector('pre') ?? reply).textContent
    return (
      letters(text) === letters(workload.expected.text) &&
      thread.getSnapshot().messages.length === workload.messages.length + 2
    )
  }
  return <Chat thread={thread} style={{ height: '95vh' }} />
}
