'use client'
import { useState } from 'react'
import { useContent } from '../../../markdown/context.js'
import { MediaGate } from '../../../markdown/media-gate.js'
import { mediaAccess } from '../../../url/policy.js'
import * as basic from '../../basic/components.js'
import { defineBasic } from '../define.js'

export const Image = /* @__PURE__ */ defineBasic(basic.Image, function ImageView({ props, root, aria }) {
  const { url, fit, variant } = props
  const alt = aria['aria-label'] ?? props.description ?? ''
  const [broken, setBroken] = useState<string>()
  return (
    <span
      className="rw-a2ui-image"
      data-variant={variant}
      data-fit={fit}
      data-broken={broken === url || undefined}
      {...root}
    >
      <MediaGate url={url} description={alt}>
        {(src) => (
          <img src={src} alt={alt} {...aria} referrerPolicy="no-referrer" onError={() => setBroken(url)} />
        )}
      </MediaGate>
    </span>
  )
})

/* oxlint-disable jsx-a11y/media-has-caption -- A2UI has no prop for captions. */

export const Video = /* @__PURE__ */ defineBasic(basic.Video, function VideoView({ props, root, aria }) {
  // A click consents to the host that the button named, so a poster shows only if it is relative or allowed.
  const poster = mediaAccess(props.posterUrl ?? '', { allowedOrigins: useContent().allowedOrigins })
  return (
    <span className="rw-a2ui-media" {...root}>
      <MediaGate url={props.url} kind="video" description={aria['aria-label']}>
        {(src) => (
          <video
            src={src}
            poster={poster.type === 'load' ? poster.src : undefined}
            controls
            preload="metadata"
            {...aria}
          />
        )}
      </MediaGate>
    </span>
  )
})

export const AudioPlayer = /* @__PURE__ */ defineBasic(basic.AudioPlayer, ({ props, root, aria }) => (
  <span className="rw-a2ui-media" {...root}>
    {props.description && <span className="rw-a2ui-label">{props.description}</span>}
    <MediaGate url={props.url} kind="audio">
      {(src) => (
        <audio
          src={src}
          controls
          preload="metadata"
          {...aria}
          aria-label={aria['aria-label'] ?? props.description}
        />
      )}
    </MediaGate>
  </span>
))
