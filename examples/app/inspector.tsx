import { useRef, useState, type CSSProperties } from 'react'
import { Inspector } from 'runwire/devtools'
import 'runwire/devtools.css'

const DRAWER: CSSProperties = {
  position: 'fixed',
  inset: '3.5rem 0 0 auto',
  zIndex: 10,
  width: 'min(36rem, 100%)',
  height: 'auto',
  borderRadius: 0,
  boxShadow: '-8px 8px 24px rgb(0 0 0 / 0.12)',
}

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
      <Inspector hidden={!open} onClose={close} style={DRAWER} />
    </>
  )
}
