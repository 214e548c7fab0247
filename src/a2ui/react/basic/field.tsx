'use client'
import { useId } from 'react'
import type { ViewProps } from '../define.js'

/** What every input shares: an id for its label, its ARIA state, and the messages of its failed checks. */
export function useField({
  checks,
  valid,
  edited,
  aria,
}: Pick<ViewProps, 'checks' | 'valid' | 'edited' | 'aria'>) {
  const id = useId()
  const failed = checks.filter(({ message }) => message)
  const describedBy = failed.length > 0 ? `${id}checks` : undefined
  return {
    id,
    control: { 'aria-invalid': !valid || undefined, 'aria-describedby': describedBy, ...aria },
    // Until the person has typed, a failed check is a hint, and the styles do not scold.
    frame: { className: 'rw-a2ui-field', 'data-edited': edited || undefined },
    messages: describedBy && (
      <span id={describedBy} className="rw-a2ui-checks">
        {failed.map(({ message, severity }, index) => (
          <span key={index} data-severity={severity}>
            {message}{' '}
          </span>
        ))}
      </span>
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
