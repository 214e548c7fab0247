'use client'
import { useCallback, useMemo, useState } from 'react'
import { part, type PartProps } from '../dom/part.js'
import { useThread } from '../react/hooks.js'
import type { Answer } from '../thread/types.js'
import { ApprovalCard } from './approval-card.js'
import { useLabels } from './config.js'
import type { InterruptProps } from './renderers.js'
import { SchemaField } from './schema-field.js'
import { readField, toField, type Field } from './schema-fields.js'
import { useKept } from './use-kept.js'

/** The yes or no in a schema, which gets two buttons in place of a checkbox. */
const isVerdict = ({ kind, key }: Field) =>
  kind === 'boolean' && /^(|(is_?)?(approved?|confirm(ed)?|accept(ed)?))$/i.test(key)

function fillIn(fields: Element, values: FormData) {
  for (const control of fields.querySelectorAll<HTMLInputElement>('[name]')) {
    const given = values.getAll(control.name)
    if (control.type === 'checkbox' || control.type === 'radio')
      control.checked = given.includes(control.value)
    else if (typeof given[0] === 'string') control.value = given[0]
  }
}

/** The card of an interrupt that has a `responseSchema`. What is filled in stays with the thread until it is sent. */
export const SchemaForm = /* @__PURE__ */ part<InterruptProps & PartProps, HTMLFormElement>(
  function SchemaForm({ answer, ...props }, ref) {
    const labels = useLabels()
    const { id, toolCallId, message, responseSchema } = props.interrupt
    const root = useMemo(() => toField(responseSchema!, labels.answer), [responseSchema, labels.answer])
    const all = root.kind === 'group' ? root.fields : [root]
    const verdict = all.find(isVerdict)
    const fields = all.filter((field) => field !== verdict)

    // Some backends give every interrupt the same id, and every run too.
    const asked = useThread(({ run, messages }) => [
      run?.id,
      messages.findLast(({ role }) => role === 'user')?.id,
    ])
    const [values, keep] = useKept<FormData>(
      JSON.stringify(['form', id, toolCallId, message, responseSchema, asked]),
    )
    const [atFirst] = useState(values)
    const restore = useCallback(
      (box: Element | null) => {
        if (box && atFirst) fillIn(box, atFirst)
      },
      [atFirst],
    )

    function read(form: HTMLFormElement, yes: boolean): Answer {
      // Many backends take any payload as a yes, so a no goes as a value only where the schema has a place for it.
      if (!yes && !(verdict?.key && form.checkValidity())) return { status: 'cancelled' }
      const data = new FormData(form)
      if (verdict && yes) data.set(verdict.name, 'on')
      return { status: 'resolved', payload: readField(root, data, labels.invalidJson) }
    }

    async function send(given: Answer) {
      // Not afterwards: the answer settles only once the next run has ended, which may ask again.
      keep(undefined)
      try {
        await answer(given)
      } catch (error) {
        keep(values)
        throw error
      }
    }

    return (
      <ApprovalCard
        {...props}
        answer={send}
        approving={verdict !== undefined || fields.length === 0}
        read={read}
        ref={ref}
      >
        <div
          className="rw-fields"
          onChange={({ currentTarget }) => keep(new FormData(currentTarget.closest('form')!))}
          ref={restore}
        >
          {fields.map((field) => (
            <SchemaField key={field.name} field={field} />
          ))}
        </div>
      </ApprovalCard>
    )
  },
)
