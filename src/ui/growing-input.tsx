import type { TextareaHTMLAttributes } from 'react'
import { part } from '../dom/part.js'

/** More than fills the box at its tallest. */
const MIRRORED = 4000

/** A `textarea` as tall as its text. */
export const GrowingInput = /* @__PURE__ */ part<
  TextareaHTMLAttributes<HTMLTextAreaElement> & { value: string },
  HTMLTextAreaElement
>(function GrowingInput(props, ref) {
  return (
    <div className="rw-grow" data-text={props.value.slice(0, MIRRORED)}>
      <textarea rows={1} dir={props.value ? 'auto' : undefined} enterKeyHint="send" {...props} ref={ref} />
    </div>
  )
})
