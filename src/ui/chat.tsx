'use client'
import { useEffect, type CSSProperties, type ReactNode, type Ref, type RefAttributes } from 'react'
import { part, styled } from '../dom/part.js'
import type { JsonObject } from '../json/value.js'
import { ThreadProvider, useThreadInstance } from '../react/context.js'
import type { AgentRunOptions } from '../react/use-own-thread.js'
import type { Thread } from '../thread/types.js'
import { Composer } from './composer.js'
import { ChatProvider, type ChatConfig } from './config.js'
import { MessageList } from './message-list.js'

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

/** The props that are the components' and not the thread's. The type keeps the list whole. */
const IS_CONFIG: Record<keyof ChatConfig, true> = {
  actions: true,
  activityRenderers: true,
  allowedOrigins: true,
  attachments: true,
  branching: true,
  components: true,
  editing: true,
  highlight: true,
  interruptRenderers: true,
  labels: true,
  onFeedback: true,
  suggestions: true,
  surfaceProps: true,
  toolRenderers: true,
}

function Frame({
  frame,
  a2ui,
  className,
  style,
  dir,
  children,
  ...props
}: ChatProps & { frame: Ref<HTMLDivElement> }) {
  const pick = (config: boolean) =>
    Object.fromEntries(Object.entries(props).filter(([key]) => key in IS_CONFIG === config))
  return (
    <ThreadProvider {...pick(false)}>
      <SetUp a2ui={a2ui} />
      <ChatProvider {...pick(true)}>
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
