'use client'
import { useEffect, type CSSProperties, type ReactNode, type Ref, type RefAttributes } from 'react'
import type { JsonObject } from '../json/value.js'
import { ThreadProvider, useThreadInstance } from '../react/context.js'
import type { AgentRunOptions } from '../react/use-own-thread.js'
import type { Thread } from '../thread/types.js'
import { Composer } from './composer.js'
import { ChatProvider, type ChatConfig } from './config.js'
import { MessageList } from './message-list.js'
import { part, styled } from './part.js'

export interface ChatProps<State = JsonObject, Result = unknown>
  extends AgentRunOptions<State, Result>, ChatConfig {
  /** `withSurfaces(…)` from `runwire/a2ui/thread`, for your own catalogs and to tell the agent what it can draw. */
  a2ui?: ((thread: Thread) => () => void) | undefined
  className?: string | undefined
  style?: CSSProperties | undefined
  dir?: 'ltr' | 'rtl' | undefined
  /** Drawn in place of `<MessageList />` and `<Composer />`. */
  children?: ReactNode
}

function SetUp({ a2ui }: Pick<ChatProps, 'a2ui'>) {
  const thread = useThreadInstance()
  useEffect(() => a2ui?.(thread), [a2ui, thread])
  return null
}

function Frame({ frame, ...props }: ChatProps & { frame: Ref<HTMLDivElement> }) {
  const { a2ui, className, style, dir, children, ...rest } = props
  const {
    labels,
    suggestions,
    allowedOrigins,
    highlight,
    attachments,
    editing,
    branching,
    onFeedback,
    ...others
  } = rest
  const {
    toolRenderers,
    interruptRenderers,
    activityRenderers,
    components,
    actions,
    surfaceProps,
    ...options
  } = others
  const settings = {
    labels,
    suggestions,
    allowedOrigins,
    highlight,
    attachments,
    editing,
    branching,
    onFeedback,
  }
  const renderers = {
    toolRenderers,
    interruptRenderers,
    activityRenderers,
    components,
    actions,
    surfaceProps,
  }
  return (
    <ThreadProvider {...options}>
      <SetUp a2ui={a2ui} />
      <ChatProvider {...settings} {...renderers}>
        <div {...styled('rw-chat', { className, style, dir })} ref={frame}>
          {children ?? (
            <>
              <MessageList />
              <Composer />
            </>
          )}
        </div>
      </ChatProvider>
    </ThreadProvider>
  )
}

function FrameOnProvidedThread(props: Parameters<typeof Frame>[0]) {
  return <Frame {...props} thread={useThreadInstance()} />
}

/**
 * A whole chat. It takes the options of `useAgentRun` or, with no `url`, `transport` or `thread`, uses the provider's.
 *
 * @example
 * <Chat url="/api/agent" />
 */
export const Chat = /* @__PURE__ */ part<ChatProps>(function Chat(props, ref) {
  const Root = (props.url ?? props.transport ?? props.thread) === undefined ? FrameOnProvidedThread : Frame
  return <Root {...props} frame={ref} />
}) as <State = JsonObject, Result = unknown>(
  props: ChatProps<State, Result> & RefAttributes<HTMLDivElement>,
) => ReactNode
