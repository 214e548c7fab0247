'use client'
import { Fragment, useId, useMemo, useState, type MouseEvent } from 'react'
import { isObject, type JsonObject } from '../json/value.js'
import { messageOf } from '../protocol/error.js'
import { useThread } from '../react/hooks.js'
import type { Answer } from '../thread/types.js'
import { useLabels } from './config.js'
import { Icon } from './icon.js'
import { holdFocus, part, styled, type PartProps } from './part.js'
import type { InterruptProps } from './renderers.js'
import { SchemaField } from './schema-field.js'
import { humanize, readField, toField, type Field } from './schema-fields.js'

/** The yes or no in a schema, which gets two buttons in place of a checkbox. */
const isVerdict = ({ kind, key }: Field) =>
  kind === 'boolean' && /^(|(is_?)?(approved?|confirm(ed)?|accept(ed)?))$/i.test(key)

/** A schema that takes any value, or any object, has nothing to make a form from. */
const asksForData = (schema: JsonObject | undefined): schema is JsonObject =>
  Object.entries(schema ?? {}).some(([key, value]) =>
    key === 'type' ? value !== 'object' : !/^(\$schema|title|description)$/.test(key),
  )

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

/** Asks the person an interrupt's question: Approve and Deny, or a form made from its `responseSchema`. */
export const Approval = /* @__PURE__ */ part<InterruptProps & PartProps, HTMLFormElement>(function Approval(
  { interrupt, answer, ...props },
  ref,
) {
  const labels = useLabels()
  const id = useId()
  const { responseSchema, toolCallId, message, expired } = interrupt
  const call = useThread(({ toolCalls }) => toolCalls.get(toolCallId ?? ''))
  const [problem, setProblem] = useState<string>()
  const [sending, setSending] = useState(false)

  const root = useMemo(
    () => (asksForData(responseSchema) ? toField(responseSchema, labels.answer) : undefined),
    [responseSchema, labels.answer],
  )
  const all = root?.kind === 'group' ? root.fields : root ? [root] : []
  const verdict = all.find(isVerdict)
  const fields = all.filter((field) => field !== verdict)
  const approving = verdict !== undefined || fields.length === 0

  async function send(form: HTMLFormElement, read: () => Answer) {
    if (sending) return
    setSending(true)
    try {
      const given = read()
      holdFocus(form)
      await answer(given)
    } catch (error) {
      // The start of the thread's message is for a developer. The rest says what to change.
      setProblem(messageOf(error).replace(/^.* responseSchema\. /, ''))
    }
    setSending(false)
  }

  function resolve(form: HTMLFormElement, yes: boolean): Answer {
    if (!root) return { status: 'resolved', payload: { approved: true } }
    const data = new FormData(form)
    if (verdict && yes) data.set(verdict.name, 'on')
    return { status: 'resolved', payload: readField(root, data, labels.invalidJson) }
  }

  // Many backends take any payload as a yes, so a no goes as a value only where the schema has a place for it.
  const refuse = (form: HTMLFormElement): Answer =>
    !expired && verdict?.key && form.checkValidity() ? resolve(form, false) : { status: 'cancelled' }

  return (
    <form
      aria-labelledby={id}
      data-state={expired ? 'expired' : 'open'}
      {...styled('rw-approval', props)}
      ref={ref}
      onSubmit={(event) => {
        event.preventDefault()
        const form = event.currentTarget
        void send(form, () => resolve(form, true))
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
      {!expired && fields.map((field) => <SchemaField key={field.name} field={field} />)}
      {problem && (
        <p className="rw-problem" role="alert">
          {problem}
        </p>
      )}
      <div className="rw-buttons" onClickCapture={ignoreSecondClick}>
        {!expired && (
          <button type="submit" className="rw-button" data-primary="">
            {approving ? labels.approve : labels.submit}
          </button>
        )}
        <button
          type="button"
          className="rw-button"
          onClick={({ currentTarget: { form } }) => void send(form!, () => refuse(form!))}
        >
          {expired ? labels.dismiss : approving ? labels.deny : labels.cancel}
        </button>
      </div>
    </form>
  )
})
