'use client'
import { useContext, useState } from 'react'
import { ChoicePicker as definition } from '../../basic/components.js'
import { LabelsContext } from '../context.js'
import { defineBasic } from '../define.js'
import { useField } from './field.js'

export const ChoicePicker = /* @__PURE__ */ defineBasic(definition, function ChoicePickerView(view) {
  const { label, options, value: chosen, variant, displayStyle, filterable } = view.props
  const { id, control, frame, messages } = useField(view)
  const labels = useContext(LabelsContext)
  const [filter, setFilter] = useState('')
  const single = variant === 'mutuallyExclusive'
  const wanted = filterable ? filter.trim().toLowerCase() : ''

  function toggle(value: string) {
    if (single) view.set.value([value])
    else view.set.value(chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value])
  }

  const shown = options.flatMap((option, index) => {
    if (!option.label.toLowerCase().includes(wanted)) return []
    const checked = chosen.includes(option.value)
    const choose = () => toggle(option.value)
    return displayStyle === 'chips' ? (
      <button key={index} type="button" className="rw-a2ui-chip" aria-pressed={checked} onClick={choose}>
        {option.label}
      </button>
    ) : (
      <label key={index} className="rw-a2ui-option">
        {/* The name is this instance's own, so that two rows or two surfaces never share a radio group. */}
        <input
          type={single ? 'radio' : 'checkbox'}
          name={id}
          value={option.value}
          checked={checked}
          onChange={choose}
        />
        {option.label}
      </label>
    )
  })

  return (
    <fieldset
      role={single && displayStyle !== 'chips' ? 'radiogroup' : undefined}
      {...frame}
      {...view.root}
      {...control}
    >
      {label && <legend className="rw-a2ui-label">{label}</legend>}
      {filterable && (
        <input
          type="search"
          className="rw-a2ui-input"
          aria-label={labels.filter}
          placeholder={labels.filter}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <div className="rw-a2ui-options" data-style={displayStyle}>
        {shown}
        {wanted && shown.length === 0 && <span className="rw-a2ui-checks">{labels.noMatches}</span>}
      </div>
      {messages}
    </fieldset>
  )
})
