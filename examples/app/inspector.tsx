import { useRef, useState } from 'react'
import { Inspector } from 'runwire/devtools'
import 'runwire/devtools.css'
import './inspector.css'

/** A button that shows the inspector for the thread above it. Hidden, the inspector still listens. */
export function InspectorToggle() {
  const [open, setOpen] = useState(false)
  const button = useRef<HTMLButtonElement>(null)
  function close() {
    setOpen(false)
    button.current?.focus()
  }
  return (
    <>
      <button
        ref={button}
        type="button"
        className="rw-button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        Inspector
      </button>
      <Inspector hidden={!open} onClose={close} className="inspector" />
    </>
  )
}
