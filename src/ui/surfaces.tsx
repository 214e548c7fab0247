'use client'
import { useEffect, useState, useSyncExternalStore, type ReactNode } from 'react'
import type * as Renderer from '../a2ui/thread/message-surfaces.js'
import { useThreadInstance } from '../react/context.js'
import { useConfig, useLabels } from './config.js'
import { Dots } from './notices.js'

let loaded: typeof Renderer | undefined
const subscribe = () => () => {}

/**
 * The A2UI surfaces of an activity message or a tool result. The renderer is fetched for the first one.
 * `lazy` would fail `renderToString`, and would never try again after a download that failed.
 */
export function Surfaces({ messageId, className }: { messageId: string; className?: string }): ReactNode {
  const labels = useLabels()
  const { surfaceProps } = useConfig()
  const thread = useThreadInstance()
  const [failed, setFailed] = useState(false)
  const [, setArrived] = useState(false)
  // A server draws the placeholder, so hydration must start from it even once the renderer is here.
  const renderer = useSyncExternalStore(
    subscribe,
    () => loaded,
    () => undefined,
  )

  useEffect(() => {
    if (renderer || failed) return
    import('../a2ui/thread/message-surfaces.js').then(
      (module) => {
        loaded = module
        setArrived(true)
      },
      () => setFailed(true),
    )
  }, [renderer, failed])

  if (renderer)
    return (
      <renderer.MessageSurfaces
        thread={thread}
        messageId={messageId}
        className={className}
        {...surfaceProps}
      />
    )
  if (!failed) return <Dots label={labels.working} />
  return (
    <p className="rw-notice">
      {labels.renderFailed}
      <button type="button" className="rw-button" onClick={() => setFailed(false)}>
        {labels.retry}
      </button>
    </p>
  )
}
