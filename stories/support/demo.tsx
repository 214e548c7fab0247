import { useEffect, useState, type ReactNode } from 'react'
import { createThread, type Thread, type ThreadOptions } from 'runwire'
import { ThreadProvider } from 'runwire/react'
import { scriptedTransport, type Script } from 'runwire/testing'
import { Chat, type ChatConfig } from 'runwire/ui'
import './stories.css'

const FALLBACK = 'This agent is a script, and that was the end of it. Reload the story to play it again.'

export interface DemoProps extends Omit<ThreadOptions, 'transport'> {
  /** What the agent does in each run. */
  runs?: readonly Script[]
  delayMs?: number
  /** Drives the thread into the state to show. */
  prepare?: (thread: Thread) => unknown
  children?: ReactNode
}

/** Shares a thread whose agent is a script. */
export function Demo({ runs = [], delayMs = 12, prepare, children, ...options }: DemoProps) {
  const [{ thread, start }] = useState(() => {
    const transport = scriptedTransport((_input, index) => runs[index] ?? FALLBACK, { delayMs })
    return { thread: createThread({ ...options, transport }), start: prepare }
  })
  useEffect(() => {
    void start?.(thread)
    return () => thread.stop()
  }, [thread, start])
  return <ThreadProvider thread={thread}>{children}</ThreadProvider>
}

/** A chat that fills the canvas. */
export function DemoChat({ chat, children, ...props }: DemoProps & { chat?: ChatConfig }) {
  return (
    <Demo {...props}>
      <Chat className="story-page" {...chat}>
        {children}
      </Chat>
    </Demo>
  )
}

/** A column of parts, in the chat's type and colours. */
export function Sheet({ children, chat, ...props }: DemoProps & { chat?: ChatConfig }) {
  return (
    <Demo delayMs={0} {...props}>
      <Chat className="story-sheet" {...chat}>
        {children}
      </Chat>
    </Demo>
  )
}
