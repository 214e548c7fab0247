'use client'
import type { ReactNode } from 'react'
import { part, styled, type PartProps } from '../dom/part.js'
import { member } from '../json/value.js'
import { MediaGate } from '../markdown/media-gate.js'
import type { ContentPart, Message } from '../protocol/types.js'
import { linkHref } from '../url/policy.js'
import { useLabels } from './config.js'
import { Icon } from './icon.js'

type MediaPart = Exclude<ContentPart, { type: 'text' }>

export const mediaOf = (content: Message['content']): MediaPart[] =>
  Array.isArray(content) ? content.filter((each) => each.type !== 'text') : []

/** A provider's file handle has no URL. */
function urlOf({ source }: MediaPart): string | undefined {
  if (source.type === 'data') return `data:${source.mimeType};base64,${source.value}`
  return source.type === 'url' ? source.value : undefined
}

function Attachment({ media }: { media: MediaPart }): ReactNode {
  const labels = useLabels()
  const filename = member(media.metadata, 'filename')
  const name = typeof filename === 'string' ? filename : labels.attachment
  const url = urlOf(media)
  const { type: Kind } = media

  if (url && Kind !== 'document') {
    return (
      <MediaGate url={url} kind={Kind} description={name}>
        {(src) =>
          Kind === 'image' ? (
            <img src={src} alt={name} referrerPolicy="no-referrer" />
          ) : (
            <Kind src={src} aria-label={name} controls preload="metadata" />
          )
        }
      </MediaGate>
    )
  }
  const href = media.source.type === 'url' ? linkHref(media.source.value) : undefined
  const label = (
    <>
      <Icon name="file" />
      <span dir="auto">{name}</span>
    </>
  )
  return href ? (
    <a className="rw-file" href={href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  ) : (
    <span className="rw-file">{label}</span>
  )
}

/** The images, sounds, videos and documents in a message's content. */
export const Attachments = /* @__PURE__ */ part<{ content: Message['content'] } & Omit<PartProps, 'content'>>(
  function Attachments({ content, ...props }, ref) {
    const media = mediaOf(content)
    if (media.length === 0) return null
    return (
      <div {...styled('rw-attachments', props)} ref={ref}>
        {media.map((each, index) => (
          <Attachment key={index} media={each} />
        ))}
      </div>
    )
  },
)
