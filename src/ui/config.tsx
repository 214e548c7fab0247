'use client'
import { createContext, useContext, useMemo, type ReactNode } from 'react'
import type { MessageSurfacesProps } from '../a2ui/thread/message-surfaces.js'
import { ContentProvider, useStable, type ContentOptions } from '../markdown/context.js'
import type { ComposerAttachments } from '../react/use-composer.js'
import { defaultLabels, type Labels } from './labels.js'
import type { ActivityProps, ChatComponents, InterruptProps, ToolRenderer, TurnProps } from './renderers.js'
import type { Renderer } from './slot.js'

export interface Feedback {
  rating: 'good' | 'bad'
  threadId: string
  /** The last run of the turn. Plain history has none. */
  runId: string | undefined
  /** The turn's last message with text or, without one, its first. */
  messageId: string
  messageIds: string[]
}

/** A first message to offer: its text, or a short label and the text that it sends. */
export type Suggestion = string | { label: string; message: string }

export interface ChatConfig extends Omit<ContentOptions, 'labels'> {
  labels?: Partial<Labels> | undefined
  suggestions?: readonly Suggestion[] | undefined
  /** Made with `renderTool`. */
  toolRenderers?: readonly ToolRenderer[] | undefined
  /** By the interrupt's `reason`. */
  interruptRenderers?: Record<string, Renderer<InterruptProps>> | undefined
  /** By `activityType`. An activity with no renderer is not shown. */
  activityRenderers?: Record<string, Renderer<ActivityProps>> | undefined
  components?: ChatComponents | undefined
  /** Props for each A2UI surface, such as its labels. */
  surfaceProps?: Omit<MessageSurfacesProps, 'thread' | 'messageId'> | undefined
  /** More buttons for a finished turn, after the built-in ones. */
  actions?: Renderer<TurnProps> | undefined
  /** `false` hides Edit. */
  editing?: boolean | undefined
  /** `false` hides the branch picker, and Edit and Regenerate, which make branches. */
  branching?: boolean | undefined
  /** Limits on files and a function to upload them. `false` takes none. */
  attachments?: ComposerAttachments | false | undefined
  /** Shows thumbs on finished replies. */
  onFeedback?: ((feedback: Feedback) => void) | undefined
}

const ConfigContext = /* @__PURE__ */ createContext<ChatConfig>({})
const LabelsContext = /* @__PURE__ */ createContext(/* @__PURE__ */ defaultLabels())

export const useConfig = () => useContext(ConfigContext)
export const useLabels = () => useContext(LabelsContext)

/** Configures the parts below it, for a layout with no `<Chat>`. What it leaves out comes from the provider above. */
export function ChatProvider({
  children,
  allowedOrigins,
  highlight,
  ...props
}: ChatConfig & { children?: ReactNode }) {
  const outer = useConfig()
  const config = useStable({
    ...outer,
    ...Object.fromEntries(Object.entries(props).filter(([, value]) => value !== undefined)),
  })
  const ownLabels = useStable(props.labels)
  const outerLabels = useLabels()
  const labels = useMemo(() => ({ ...outerLabels, ...ownLabels }), [outerLabels, ownLabels])
  return (
    <ConfigContext.Provider value={config}>
      <LabelsContext.Provider value={labels}>
        <ContentProvider allowedOrigins={allowedOrigins} highlight={highlight} labels={ownLabels}>
          {children}
        </ContentProvider>
      </LabelsContext.Provider>
    </ConfigContext.Provider>
  )
}
