import type { ButtonHTMLAttributes } from 'react'
import { part, styled } from '../dom/part.js'

export interface ActionButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  /** Its accessible name and tooltip. */
  label: string
}

/** A small icon button, as in a message's actions. Disabled, it keeps the focus that it has. */
export const ActionButton = /* @__PURE__ */ part<ActionButtonProps, HTMLButtonElement>(function ActionButton(
  { label, disabled, onClick, ...props },
  ref,
) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-disabled={disabled || undefined}
      onClick={disabled ? undefined : onClick}
      {...styled('rw-action', props)}
      ref={ref}
    />
  )
})
