'use client'
import { useState, type ReactNode } from 'react'
import { part, type PartProps } from '../dom/part.js'
import { Icon } from './icon.js'

export interface DisclosureProps extends PartProps {
  /** Whether it is open until the person opens or closes it. */
  defaultOpen?: boolean | undefined
}

/** A `details` that draws its body only while open, so that a closed one costs nothing as it streams. */
export const Disclosure = /* @__PURE__ */ part<
  DisclosureProps & { summary: ReactNode; children: ReactNode },
  HTMLDetailsElement
>(function Disclosure({ summary, children, defaultOpen = false, ...props }, ref) {
  const [chosen, choose] = useState<boolean>()
  const open = chosen ?? defaultOpen
  return (
    <details
      {...props}
      open={open}
      onToggle={({ currentTarget }) => currentTarget.open !== open && choose(!open)}
      ref={ref}
    >
      <summary className="rw-summary">
        {summary}
        <Icon name="next" />
      </summary>
      {open && <div className="rw-body">{children}</div>}
    </details>
  )
})
