'use client'
import { Fragment, useId, useState, type MouseEvent, type ReactNode } from 'react'
import { holdFocus, part, styled, type PartProps } from '../dom/part.js'
import { isObject, type JsonObject } from '../json/value.js'
import { messageOf } from '../protocol/error.js'
import { useThread } from '../react/hooks.js'
import type { Answer } from '../thread/types.js'
import { useLabels } from './config.js'
import { humanize } from './humanize.js'
import { Icon } from './icon.js'
import type { InterruptProps } from './renderers.js'

/** The first click removes this card, and another may slide under the pointer. */
function ignoreSecondClick(event: MouseEvent) {
  if (event.detail < 2) return
  event.preventDefault()
  event.stopPropagation()
}

/** Everything that is being approved, with nothing folded away. */
function Arguments({ args }: { args: JsonObject }) {
  const entries = Object.entries(args)
  if (entries.length === 0) return null
  return (
    <dl className="rw-facts">
      {entries.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{humanize(name)}</dt>
          <dd>
            <bdi>
              {typeof value === 'string' ? value : JSON.stringify(value, null, isObject(value) ? 2 : 0)}
            </bdi>
          </dd>
        </Fragment>
      ))}
    </dl>
  )
}

interface CardProps extends InterruptProps, PartProps {
  /** Whether the question is a yes or no. */
  approving: boolean
  /** The answer for the first button, or with `yes` false for the second. Without it there is only the second. */
  read?: ((form: HTMLFormElement, yes: boolean) => Answer) | undefined
  children?: ReactNode
}

/** An interrupt's question, the call that it is about, and two buttons. */
export const ApprovalCard = /* @__PURE__ */ part<CardProps, HTMLFormElement>(function ApprovalCard(
  { interrupt, answer, approving, read, children, ...props },
  ref,
) {
  const labels = useLabels()
  const id = useId()
  const { toolCallId, message, expired } = interrupt
  const call = useThread(({ toolCalls }) => toolCalls.get(toolCallId ?? ''))
  const [problem, setProblem] = useState<string>()
  const [sending, setSending] = useState(false)

  async function send(form: HTMLFormElement, yes: boolean) {
    if (sending) return
    setSending(true)
    try {
      const given: Answer = read?.(form, yes) ?? { status: 'cancelled' }
      holdFocus(form)
      await answer(given)
    } catch (error) {
      // The start of the thread's message is for a developer. The rest says what to change.
      setProblem(messageOf(error).replace(/^.* responseSchema\. /, ''))
    }
    setSending(false)
  }

  return (
    <form
      aria-labelledby={id}
      data-state={expired ? 'expired' : 'open'}
      {...styled('rw-approval', props)}
      ref={ref}
      onSubmit={(event) => {
        event.preventDefault()
        void send(event.currentTarget, true)
      }}
    >
      <div id={id}>
        <div className="rw-approval-head">
          <Icon name={expired ? 'unfinished' : 'waiting'} />
          {expired ? labels.expired : approving ? labels.approvalNeeded : labels.inputNeeded}{' '}
          {call && message && <bdi className="rw-hint">{humanize(call.name)}</bdi>}
        </div>{' '}
        <div className="rw-question" dir="auto">
          {message ?? humanize(call?.name ?? interrupt.reason)}
        </div>
      </div>
      {call && <Arguments args={call.args} />}
      {children}
      {problem && (
        <p className="rw-problem" role="alert">
          {problem}
        </p>
      )}
      <div className="rw-buttons" onClickCapture={ignoreSecondClick}>
        {read && (
          <button type="submit" className="rw-button" data-primary="">
            {approving ? labels.approve : labels.submit}
          </button>
        )}
        <button
          type="button"
          className="rw-button"
          onClick={({ currentTarget: { form } }) => void send(form!, false)}
        >
          {expired ? labels.dismiss : approving ? labels.deny : labels.cancel}
        </button>
      </div>
    </form>
  )
})
