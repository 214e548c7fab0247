'use client'
import type { Ref } from 'react'
import { part, type PartProps } from '../dom/part.js'
import type { JsonObject } from '../json/value.js'
import type { Answer } from '../thread/types.js'
import { ApprovalCard } from './approval-card.js'
import { onDemand } from './on-demand.js'
import type { InterruptProps } from './renderers.js'

/** A schema that takes any value, or any object, has nothing to make a form from. */
const asksForData = (schema: JsonObject | undefined) =>
  Object.entries(schema ?? {}).some(([key, value]) =>
    key === 'type' ? value !== 'object' : !/^(\$schema|title|description)$/.test(key),
  )

const readVerdict = (_form: HTMLFormElement, yes: boolean): Answer =>
  yes ? { status: 'resolved', payload: { approved: true } } : { status: 'cancelled' }

const useForms = /* @__PURE__ */ onDemand(() => import('./schema-form.js'))

/** Until the form's code is here, the question shows and can be cancelled. */
function FormOnDemand({ form, ...props }: InterruptProps & PartProps & { form: Ref<HTMLFormElement> }) {
  const [forms, placeholder] = useForms()
  if (forms) return <forms.SchemaForm {...props} ref={form} />
  return (
    <ApprovalCard {...props} approving={false} ref={form}>
      {placeholder}
    </ApprovalCard>
  )
}

/** Asks the person an interrupt's question: Approve and Deny, or a form made from its `responseSchema`. */
export const Approval = /* @__PURE__ */ part<InterruptProps & PartProps, HTMLFormElement>(
  function Approval(props, ref) {
    const { responseSchema, expired } = props.interrupt
    if (!expired && asksForData(responseSchema)) return <FormOnDemand {...props} form={ref} />
    return <ApprovalCard {...props} approving read={expired ? undefined : readVerdict} ref={ref} />
  },
)
