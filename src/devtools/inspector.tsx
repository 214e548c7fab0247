'use client'
import { useContext, useEffect, useMemo, type ComponentPropsWithoutRef, type ReactNode } from 'react'
import { styled } from '../dom/part.js'
import { ThreadContext } from '../react/context.js'
import { TrafficLog } from './log.js'
import { Panel, type InspectedThread } from './panel.js'

export interface InspectorProps extends Omit<ComponentPropsWithoutRef<'section'>, 'children'> {
  /** The default is the thread of the `ThreadProvider` or `Chat` above. */
  thread?: InspectedThread
  /** Hides the panel, which then draws nothing but goes on listening. */
  hidden?: boolean
  /** About how much traffic to keep. The oldest goes first. The default is 32 MiB. */
  maxBytes?: number
  /** Adds a Close button. */
  onClose?: () => void
}

/** A panel that shows what a thread sends and receives, from the time that it is mounted. */
export function Inspector({
  thread: given,
  maxBytes = 32 * 2 ** 20,
  onClose,
  ...props
}: InspectorProps): ReactNode {
  const provided = useContext(ThreadContext) as InspectedThread | undefined
  const thread = given ?? provided
  if (!thread) throw new Error('<Inspector> needs a thread, or a <ThreadProvider> or <Chat> above it.')
  // Each thread gets a new log, since it may be another person's.
  const watched = useMemo(() => ({ thread, log: new TrafficLog(maxBytes) }), [thread, maxBytes])
  useEffect(() => watched.thread.inspect(watched.log.add), [watched])

  return (
    <section aria-label="Inspector" {...styled('rw-devtools', props)}>
      {!props.hidden && <Panel {...watched} onClose={onClose} />}
    </section>
  )
}
