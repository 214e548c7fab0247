'use client'
import type { ReactNode } from 'react'
import { useThreadInstance } from '../react/context.js'
import { useConfig } from './config.js'
import { onDemand } from './on-demand.js'

const useRenderer = /* @__PURE__ */ onDemand(() => import('../a2ui/thread/message-surfaces.js'))

/** The A2UI surfaces of an activity message or a tool result. The renderer is fetched for the first one. */
export function Surfaces(props: { messageId: string; className?: string }): ReactNode {
  const { surfaceProps } = useConfig()
  const thread = useThreadInstance()
  const [renderer, placeholder] = useRenderer()
  return renderer ? <renderer.MessageSurfaces thread={thread} {...props} {...surfaceProps} /> : placeholder
}
