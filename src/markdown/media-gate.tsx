'use client'
import { useState, type ReactNode } from 'react'
import { holdFocus } from '../dom/part.js'
import { useInBrowser } from '../dom/use-in-browser.js'
import { mediaAccess } from '../url/policy.js'
import { useContent } from './context.js'

export type MediaKind = 'image' | 'video' | 'audio'

export interface MediaGateProps {
  url: string
  kind?: MediaKind
  /** What the media shows. It stands in for media that waits or is refused. */
  description?: string | undefined
  /** Draws the media once it may load. */
  children: (src: string) => ReactNode
}

const LABELS = { image: 'loadImage', video: 'loadVideo', audio: 'loadAudio' } as const

/** Draws media from a trusted origin at once, and a button that names the host for any other. */
export function MediaGate({ url, kind = 'image', description, children }: MediaGateProps) {
  const { allowedOrigins, labels } = useContent()
  const pageOrigin = useInBrowser(() => globalThis.location?.origin)
  // Consent is for one URL: an agent that swaps it has to ask again.
  const [accepted, accept] = useState<string>()
  const access = mediaAccess(url, { pageOrigin, allowedOrigins })

  if (access.type === 'refuse') return <>{description}</>
  if (access.type === 'load' || accepted === url) return <>{children(access.src)}</>
  return (
    <button
      type="button"
      className="rw-gate"
      title={access.src}
      onClick={(event) => {
        // Media can sit inside a link or a card with an action of its own.
        event.preventDefault()
        event.stopPropagation()
        holdFocus(event.currentTarget)
        accept(url)
      }}
    >
      <span className="rw-gate-action">{labels[LABELS[kind]]}</span>{' '}
      <span className="rw-gate-source">
        {description && `${description} · `}
        <bdi>{access.host}</bdi>
      </span>
    </button>
  )
}
