'use client'
import { memo, useEffect, useState, type ReactNode } from 'react'
import { holdFocus, part, styled, type PartProps } from '../dom/part.js'
import { member } from '../json/value.js'
import { useThreadInstance } from '../react/context.js'
import { useThread } from '../react/hooks.js'
import { useTurns } from '../react/use-turns.js'
import { isBusy } from '../thread/status.js'
import type { Answer } from '../thread/types.js'
import { ActionButton } from './action-button.js'
import { Announcer } from './announcer.js'
import { Approval } from './approval.js'
import { AssistantMessage } from './assistant-message.js'
import { useConfig, useLabels } from './config.js'
import { Icon } from './icon.js'
import { Dots, EmptyState, ErrorNotice } from './notices.js'
import type { InterruptProps, TurnProps } from './renderers.js'
import { Boundary, draw, type Renderer } from './slot.js'
import { useFollow } from './use-follow.js'
import { useWindow } from './use-window.js'
import { UserMessage } from './user-message.js'

/** A turn of either side, drawn by the app's component or the built-in one. */
export const Message = /* @__PURE__ */ memo(
  /* @__PURE__ */ part<TurnProps & PartProps, HTMLElement>(function Message(props, ref) {
    const labels = useLabels()
    const { components } = useConfig()
    const [own, Default] =
      props.turn.role === 'user'
        ? [components?.UserMessage, UserMessage]
        : [components?.AssistantMessage, AssistantMessage]
    return (
      <Boundary input={props.turn} fallback={<p className="rw-notice">{labels.renderFailed}</p>}>
        {own ? draw(own, props) : <Default {...props} ref={ref} />}
      </Boundary>
    )
  }),
)

/** A React key that changes with the thread. Its id will not do, since two users' threads can share one. */
function useThreadKey(): number {
  const thread = useThreadInstance()
  const [shown, setShown] = useState({ thread, key: 0 })
  if (shown.thread !== thread) setShown({ thread, key: shown.key + 1 })
  return shown.key
}

/** The thread's open interrupts, each drawn by the app's renderer or as an `Approval`. */
export const Interrupts = /* @__PURE__ */ memo(function Interrupts(): ReactNode {
  const { components, interruptRenderers } = useConfig()
  const thread = useThreadInstance()
  const threadKey = useThreadKey()
  return useThread(({ interrupts }) => interrupts).map((interrupt) => {
    const props = { interrupt, answer: (answer: Answer) => thread.answer(interrupt.id, answer) }
    const own =
      (member(interruptRenderers, interrupt.reason) as Renderer<InterruptProps> | undefined) ??
      components?.Approval
    return (
      <Boundary key={`${threadKey} ${interrupt.id}`} input={interrupt} fallback={<Approval {...props} />}>
        {draw(own ?? Approval, props)}
      </Boundary>
    )
  })
})

/** Sending a message brings the view back to the end. A queued one that goes out later does not. */
function useJumpOnSend(jump: () => void) {
  const thread = useThreadInstance()
  useEffect(() => {
    let before = thread.getSnapshot()
    return thread.subscribe(() => {
      const now = thread.getSnapshot()
      const sent = isBusy(now.status) && now.messages.at(-1)?.role === 'user' && before.queue.length === 0
      // With storage, a message first waits in the queue for the lock.
      if (!isBusy(before.status) && (sent || (isBusy(now.status) && now.queue.length > before.queue.length)))
        jump()
      before = now
    })
  }, [thread, jump])
}

export interface MessageListProps extends PartProps {
  /** How many turns are drawn at first, and added each time the person nears the top. Default: 30. */
  pageSize?: number
  /** Shown after the last turn. */
  children?: ReactNode
}

function Conversation({ pageSize = 30, children }: Pick<MessageListProps, 'pageSize' | 'children'>) {
  const labels = useLabels()
  const { components } = useConfig()
  const thread = useThreadInstance()
  const turns = useTurns()
  const status = useThread((snapshot) => snapshot.status)
  const error = useThread((snapshot) => snapshot.error)
  const { scroller, content, following, jump } = useFollow()
  const { start, earlier, showEarlier } = useWindow(turns.length, pageSize, following, scroller)
  useJumpOnSend(jump)

  return (
    <>
      <section
        className="rw-scroll"
        aria-label={labels.conversation}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A keyboard must be able to scroll it.
        tabIndex={0}
        data-following={following ? '' : undefined}
        ref={scroller}
      >
        <div className="rw-turns" ref={content}>
          {start > 0 && (
            <button
              type="button"
              className="rw-button rw-earlier"
              onClick={({ currentTarget }) => {
                holdFocus(currentTarget)
                showEarlier()
              }}
              ref={earlier}
            >
              {labels.earlier}
            </button>
          )}
          {/* Keyed by place, so that a branch picker keeps the focus as it swaps its turn. */}
          {turns.slice(start).map((turn, index) => (
            <Message key={start + index} turn={turn} />
          ))}
          {status === 'loading' && <Dots label={labels.loading} />}
          {status === 'ready' && turns.length === 0 && draw(components?.EmptyState ?? EmptyState, {})}
          <Interrupts />
          {error && draw(components?.ErrorNotice ?? ErrorNotice, { error, retry: () => void thread.retry() })}
          {children}
        </div>
      </section>
      <Announcer />
      {!following && (
        <ActionButton
          className="rw-jump"
          label={labels.jumpToLatest}
          onClick={() => {
            jump()
            scroller.current?.focus({ preventScroll: true })
          }}
        >
          <Icon name="down" />
        </ActionButton>
      )}
    </>
  )
}

/** The conversation: it follows the reply from the bottom, and stays put once the person scrolls up. */
export const MessageList = /* @__PURE__ */ part<MessageListProps>(function MessageList(
  { pageSize, children, ...props },
  ref,
) {
  // Scroll position and open editors belong to one thread.
  const threadKey = useThreadKey()
  return (
    <div {...styled('rw-list', props)} ref={ref}>
      <Conversation key={threadKey} pageSize={pageSize}>
        {children}
      </Conversation>
    </div>
  )
})
