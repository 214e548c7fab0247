'use client'
import { useContext, useSyncExternalStore } from 'react'
import { SurfaceProviders, type SurfaceViewProps } from '../react/catalog-surface.js'
import { LabelsContext } from '../react/context.js'
import { Failure } from '../react/status.js'
import { Surface } from '../react/surface.js'
import { bridgeOf, type SurfaceThread } from './bridge.js'
import type { SurfaceEntry } from './entries.js'

export interface MessageSurfacesProps extends Omit<SurfaceViewProps, 'surfaceId' | 'streaming'> {
  thread: SurfaceThread
  /** An activity message or a tool result. Any other message draws nothing. */
  messageId: string
}

function Progress({ entry }: { entry: Exclude<SurfaceEntry, { status: 'ready' }> }) {
  const labels = useContext(LabelsContext)
  if (entry.status === 'failed') {
    return (
      <div className="rw-a2ui" data-status="failed">
        <Failure>{entry.error}</Failure>
        {entry.details.length > 0 && (
          <details className="rw-a2ui-details" open={entry.expanded}>
            <summary>{labels.details}</summary>
            {entry.details.map((detail, index) => (
              <div key={index}>{detail}</div>
            ))}
          </details>
        )}
      </div>
    )
  }
  const count =
    entry.status === 'retrying' && entry.attempt && entry.maxAttempts
      ? ` ${entry.attempt}/${entry.maxAttempts}`
      : ''
  return (
    <div className="rw-a2ui rw-a2ui-building" data-status={entry.status}>
      <output>{entry.status === 'retrying' ? labels.retrying + count : labels.loading}</output>
      <span className="rw-a2ui-placeholder" />
      <span className="rw-a2ui-placeholder" />
    </div>
  )
}

/** The surfaces that belong to one message of a thread, or their building, retrying or failed state. */
export function MessageSurfaces({ thread, messageId, ...view }: MessageSurfacesProps) {
  const bridge = bridgeOf(thread)
  const read = () => bridge.getEntry(messageId)
  const entry = useSyncExternalStore(bridge.subscribe, read, read)
  if (!entry) return null
  if (entry.status === 'ready')
    return entry.surfaces.map((surface) => (
      <Surface key={surface.surfaceId} store={bridge.store} {...view} {...surface} />
    ))
  return (
    <SurfaceProviders {...view}>
      <Progress entry={entry} />
    </SurfaceProviders>
  )
}
