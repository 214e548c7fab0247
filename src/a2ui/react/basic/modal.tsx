'use client'
import { useContext, useEffect, useId, useRef, useState, type KeyboardEvent } from 'react'
import { Modal as definition } from '../../basic/components.js'
import { LabelsContext } from '../context.js'
import { defineBasic } from '../define.js'

const CONTROLS = 'button, a[href], input, select, textarea, [tabindex]'

/** Whether an element holds a control. Its content may arrive or change long after it mounts. */
function useHoldsControl() {
  const ref = useRef<HTMLSpanElement>(null)
  const [holds, setHolds] = useState(true)
  useEffect(() => {
    const element = ref.current!
    const look = () => setHolds(element.querySelector(CONTROLS) !== null)
    const observer = new MutationObserver(look)
    observer.observe(element, { childList: true, subtree: true })
    look()
    return () => observer.disconnect()
  }, [])
  return [ref, holds] as const
}

export const Modal = /* @__PURE__ */ defineBasic(definition, function ModalView({ props, root, aria }) {
  const id = useId()
  const labels = useContext(LabelsContext)
  const dialog = useRef<HTMLDialogElement>(null)
  const [open, setOpen] = useState(false)
  const [trigger, holdsControl] = useHoldsControl()
  useEffect(() => {
    if (open && !dialog.current!.open) dialog.current!.showModal?.()
  }, [open])

  // A trigger such as a Text or an Image takes no focus, so its wrapper plays the button.
  const asButton = !holdsControl && {
    role: 'button',
    tabIndex: 0,
    'aria-haspopup': 'dialog' as const,
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== 'Enter' && event.key !== ' ') return
      event.preventDefault()
      setOpen(true)
    },
  }

  /* oxlint-disable jsx-a11y/click-events-have-key-events, jsx-a11y/no-static-element-interactions, jsx-a11y/no-noninteractive-element-interactions -- The trigger's control and Escape serve the keyboard. */
  return (
    <div className="rw-a2ui-modal" {...root}>
      <span ref={trigger} id={id} className="rw-a2ui-trigger" onClick={() => setOpen(true)} {...asButton}>
        {props.trigger}
      </span>
      <dialog
        ref={dialog}
        className="rw-a2ui-dialog"
        aria-labelledby={aria['aria-label'] ? undefined : id}
        {...aria}
        onClose={(event) => event.target === event.currentTarget && setOpen(false)}
        // The body fills the dialog, so a press on the dialog itself is on its backdrop.
        onMouseDown={(event) => {
          if (event.target !== event.currentTarget) return
          event.preventDefault()
          event.currentTarget.close()
        }}
      >
        {open && (
          <div className="rw-a2ui-dialog-body">
            {props.content}
            <button
              type="button"
              className="rw-a2ui-close"
              aria-label={labels.close}
              onClick={() => dialog.current!.close()}
            >
              ×
            </button>
          </div>
        )}
      </dialog>
    </div>
  )
})
