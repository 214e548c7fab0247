'use client'
import { useState, type ChangeEvent } from 'react'
import * as basic from '../../basic/components.js'
import { splitIso } from '../../basic/format.js'
import { defineBasic } from '../define.js'
import { Label, useField } from './field.js'

const INPUT_TYPES = { shortText: 'text', number: 'number', obscured: 'password' }

export const TextField = /* @__PURE__ */ defineBasic(basic.TextField, function TextFieldView(view) {
  const { label, value = '', placeholder, variant } = view.props
  const { id, control, frame, messages } = useField(view)
  const onChange = (event: ChangeEvent<{ value: string }>) => view.set.value(event.target.value)
  const shared = { id, className: 'rw-a2ui-input', value, placeholder, onChange, ...control }
  return (
    <div {...frame} {...view.root}>
      <Label id={id} text={label} />
      {variant === 'longText' ? (
        <textarea rows={4} {...shared} />
      ) : (
        <input type={INPUT_TYPES[variant]} step={variant === 'number' ? 'any' : undefined} {...shared} />
      )}
      {messages}
    </div>
  )
})

export const CheckBox = /* @__PURE__ */ defineBasic(basic.CheckBox, function CheckBoxView(view) {
  const { control, frame, messages } = useField(view)
  return (
    <div {...frame} data-inline {...view.root}>
      <label className="rw-a2ui-option">
        <input
          type="checkbox"
          checked={view.props.value}
          onChange={(event) => view.set.value(event.target.checked)}
          {...control}
        />
        {view.props.label}
      </label>
      {messages}
    </div>
  )
})

export const Slider = /* @__PURE__ */ defineBasic(basic.Slider, function SliderView(view) {
  const { label, value, min, max, steps } = view.props
  const { id, control, frame, messages } = useField(view)
  // Once it has held a fraction it keeps the fine step, or a drag would stick at each whole number.
  const [fine, setFine] = useState(false)
  if (!fine && (max - min <= 1 || ![min, max, value].every(Number.isInteger))) setFine(true)
  const step = steps ? (max - min) / steps : fine ? 10 ** Math.floor(Math.log10((max - min) / 100 || 1)) : 1
  return (
    <div {...frame} {...view.root}>
      {label && (
        <span className="rw-a2ui-slider-head">
          <Label id={id} text={label} />
          <span aria-hidden>{Number(value.toPrecision(12))}</span>
        </span>
      )}
      <input
        id={id}
        type="range"
        className="rw-a2ui-slider"
        min={min}
        max={max}
        step={step > 0 ? step : 'any'}
        value={value}
        onChange={(event) => view.set.value(Number(event.target.value))}
        {...control}
      />
      {messages}
    </div>
  )
})

/** ISO 8601 text in the form that a native input takes: as written, without its zone. */
function forInput(text: string | undefined, type: string, defaultTime = '00:00'): string {
  const { date, time } = splitIso(text ?? '')
  // A native input passes through years of five and six digits, and must get them back.
  if (!date && !time) return /^\d{5,6}-/.test(text ?? '') ? text! : ''
  if (type === 'time') return time?.slice(0, 5) ?? ''
  if (type === 'date' || !date) return date ?? ''
  return `${date}T${time?.slice(0, 5) ?? defaultTime}`
}

export const DateTimeInput = /* @__PURE__ */ defineBasic(basic.DateTimeInput, function DateTimeView(view) {
  const { label, value, enableDate, enableTime, min, max } = view.props
  const { id, control, frame, messages } = useField(view)
  const type = !enableTime ? 'date' : enableDate ? 'datetime-local' : 'time'
  return (
    <div {...frame} {...view.root}>
      <Label id={id} text={label} />
      <input
        id={id}
        type={type}
        className="rw-a2ui-input"
        value={forInput(value, type)}
        min={forInput(min, type) || undefined}
        max={forInput(max, type, '23:59') || undefined}
        onChange={(event) => view.set.value(event.target.value)}
        {...control}
      />
      {messages}
    </div>
  )
})
