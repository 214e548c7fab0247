'use client'
import { useId } from 'react'
import type { ViewProps } from '../define.js'
import { toWords } from './named.js'

type FieldProps = Omit<ViewProps, 'props' | 'set'> & { props: { label: string | undefined } }

/** What every input shares: an id for its label, its ARIA state, and the messages of its failed checks. */
export function useField({ props, checks, valid, edited, root, aria }: FieldProps) {
  const id = useId()
  const failed = checks.filter(({ message }) => message)
  const describedBy = failed.length > 0 ? `${id}checks` : undefined
  const label = aria['aria-label'] ?? (props.label ? undefined : toWords(root['data-a2ui-id']))
  return {
    id,
    control: {
      'aria-invalid': !valid || undefined,
      'aria-describedby': describedBy,
      ...aria,
      'aria-label': label,
    },
    // Until the person has typed, a failed check is a hint, and the styles do not scold.
    frame: { className: 'rw-a2ui-field', 'data-edited': edited || undefined },
    messages: describedBy && (
      <div id={describedBy} className="rw-a2ui-checks">
        {failed.map(({ message, severity }, index) => (
          <div key={index} data-severity={severity}>
            {message}
          </div>
        ))}
      </div>
    ),
  }
}

export function Label({ id, text }: { id: string; text: string | undefined }) {
  if (!text) return null
  return (
    <label className="rw-a2ui-label" htmlFor={id}>
      {text}
    </label>
  )
}
