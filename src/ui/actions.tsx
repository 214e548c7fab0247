'use client'
import type { ReactNode } from 'react'
import { holdFocus, part, styled, type PartProps } from '../dom/part.js'
import { useCopy } from '../markdown/use-copy.js'
import { useThreadInstance } from '../react/context.js'
import { useThread } from '../react/hooks.js'
import { turnText } from '../react/turns.js'
import { useTurnInfo } from '../react/use-turns.js'
import { isBusy } from '../thread/status.js'
import { ActionButton, type ActionButtonProps } from './action-button.js'
import { useConfig, useLabels, type Feedback } from './config.js'
import { Icon } from './icon.js'
import type { TurnProps } from './renderers.js'
import { draw } from './slot.js'
import { useKept } from './use-kept.js'

type ButtonProps = Partial<ActionButtonProps>

export const useBusy = () => useThread(({ status }) => isBusy(status))

export const CopyAction = /* @__PURE__ */ part<TurnProps & ButtonProps, HTMLButtonElement>(
  function CopyAction({ turn, ...props }, ref) {
    const labels = useLabels()
    const [copied, copy] = useCopy()
    return (
      <ActionButton
        label={copied ? labels.copied : labels.copy}
        onClick={() => copy(turnText(turn))}
        {...props}
        ref={ref}
      >
        {props.children ?? <Icon name={copied ? 'check' : 'copy'} />}
      </ActionButton>
    )
  },
)

/** Give it an `onClick` that shows a `MessageEditor`. */
export const EditAction = /* @__PURE__ */ part<ButtonProps, HTMLButtonElement>(
  function EditAction(props, ref) {
    const labels = useLabels()
    const busy = useBusy()
    return (
      <ActionButton label={labels.edit} disabled={busy} {...props} ref={ref}>
        {props.children ?? <Icon name="edit" />}
      </ActionButton>
    )
  },
)

export const RegenerateAction = /* @__PURE__ */ part<TurnProps & ButtonProps, HTMLButtonElement>(
  function RegenerateAction({ turn, ...props }, ref) {
    const labels = useLabels()
    const thread = useThreadInstance()
    const busy = useBusy()
    return (
      <ActionButton
        label={labels.regenerate}
        disabled={busy}
        onClick={({ currentTarget }) => {
          holdFocus(currentTarget)
          void thread.regenerate(turn.messages[0]?.id)
        }}
        {...props}
        ref={ref}
      >
        {props.children ?? <Icon name="redo" />}
      </ActionButton>
    )
  },
)

/** Steps through the versions of a turn. It draws nothing for a turn that has one. */
export const BranchPicker = /* @__PURE__ */ part<TurnProps & PartProps>(function BranchPicker(
  { turn, ...props },
  ref,
) {
  const labels = useLabels()
  const thread = useThreadInstance()
  const { branch } = useTurnInfo(turn)
  // Most turns have one version, and need not be drawn again when a run starts.
  const busy = useThread(({ status }) => branch !== undefined && isBusy(status))
  if (!branch) return null
  const { messageId, index, count } = branch
  return (
    <div {...styled('rw-branches', props)} ref={ref}>
      <ActionButton
        label={labels.previousBranch}
        disabled={busy || index === 0}
        onClick={() => thread.switchBranch(messageId, index - 1)}
      >
        <Icon name="previous" />
      </ActionButton>
      <span>{labels.branch(index + 1, count)}</span>
      <ActionButton
        label={labels.nextBranch}
        disabled={busy || index === count - 1}
        onClick={() => thread.switchBranch(messageId, index + 1)}
      >
        <Icon name="next" />
      </ActionButton>
    </div>
  )
})

function Thumbs({ turn, onFeedback }: TurnProps & { onFeedback: (feedback: Feedback) => void }) {
  const labels = useLabels()
  const threadId = useThread((snapshot) => snapshot.threadId)
  const { runs } = useTurnInfo(turn)
  const [given, give] = useKept<Feedback['rating']>(`rating ${turn.id}`)

  function rate(rating: Feedback['rating']) {
    if (given === rating) return
    give(rating)
    const messageId = turn.parts.findLast(({ type }) => type === 'text')?.id ?? turn.id
    onFeedback({
      rating,
      threadId,
      runId: runs.at(-1)?.id,
      messageId,
      messageIds: turn.messages.map(({ id }) => id),
    })
  }
  return (['good', 'bad'] as const).map((rating) => (
    <ActionButton
      key={rating}
      label={labels[`${rating}Reply`]}
      aria-pressed={given === rating}
      onClick={() => rate(rating)}
    >
      <Icon name={rating} />
    </ActionButton>
  ))
}

/** The row under a turn. `children` go after Copy. */
export const MessageActions = /* @__PURE__ */ part<TurnProps & PartProps & { children?: ReactNode }>(
  function MessageActions({ turn, children, ...props }, ref) {
    const { actions, branching = true, onFeedback } = useConfig()
    const reply = turn.role === 'assistant'
    return (
      <div {...styled('rw-actions', props)} ref={ref}>
        {branching && <BranchPicker turn={turn} />}
        {turnText(turn) && <CopyAction turn={turn} />}
        {children}
        {reply && branching && turn.promptId && <RegenerateAction turn={turn} />}
        {reply && onFeedback && turn.messages.length > 0 && <Thumbs turn={turn} onFeedback={onFeedback} />}
        {actions && turn.messages.length > 0 && draw(actions, { turn })}
      </div>
    )
  },
)
