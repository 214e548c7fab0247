'use client'
import { useId, type ReactNode } from 'react'
import { isEqual, member } from '../json/value.js'
import { useLabels } from './config.js'
import type { Field } from './schema-fields.js'

const numberOf = (value: unknown) => (typeof value === 'number' ? value : undefined)
const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined)

const INPUT_TYPES = {
  uri: 'url',
  email: 'email',
  date: 'date',
  'date-time': 'datetime-local',
  password: 'password',
}

/** An instant as a `datetime-local` input takes it. */
function toLocalTime(instant = '') {
  const date = new Date(instant)
  return new Date(+date - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16)
}

/** More options than this go in a menu. */
const MAX_RADIOS = 5

function Control({ field, ...aria }: { field: Field; id: string; 'aria-describedby': string | undefined }) {
  const labels = useLabels()
  const { schema, name, required } = field
  const preset = schema.default ?? schema.const
  const shared = { ...aria, name, required, className: 'rw-input' }
  switch (field.kind) {
    case 'boolean':
      return <input {...aria} name={name} type="checkbox" defaultChecked={preset === true} />
    case 'number':
      return (
        <input
          {...shared}
          type="number"
          defaultValue={numberOf(preset)}
          min={numberOf(schema.minimum)}
          max={numberOf(schema.maximum)}
          step={schema.type === 'integer' ? 1 : 'any'}
        />
      )
    case 'choice':
      return (
        <select {...shared} defaultValue={field.options.findIndex(({ value }) => isEqual(value, preset))}>
          <option value="">{labels.choose}</option>
          {field.options.map(({ label }, index) => (
            <option key={index} value={index}>
              {label}
            </option>
          ))}
        </select>
      )
    case 'text': {
      const text = {
        ...shared,
        dir: 'auto',
        defaultValue: schema.format === 'date-time' ? toLocalTime(textOf(preset)) : textOf(preset),
        minLength: numberOf(schema.minLength),
        maxLength: numberOf(schema.maxLength),
      }
      const type = member(INPUT_TYPES, textOf(schema.format) ?? '') as string | undefined
      return type ? <input {...text} type={type} /> : <textarea {...text} rows={1} />
    }
    case 'lines':
      return <textarea {...shared} rows={3} defaultValue={Array.isArray(preset) ? preset.join('\n') : ''} />
    default:
      return (
        <textarea
          {...shared}
          rows={3}
          dir="ltr"
          data-json=""
          placeholder="JSON"
          defaultValue={JSON.stringify(preset ?? undefined, null, 2)}
        />
      )
  }
}

/** The controls for one field of an interrupt's `responseSchema`. */
export function SchemaField({ field }: { field: Field }): ReactNode {
  const labels = useLabels()
  const id = useId()
  const description = textOf(field.schema.description)
  const hintId = description ? `${id}-hint` : undefined
  const hint = description && (
    <span id={hintId} className="rw-hint">
      {description}
    </span>
  )
  const label = (
    <>
      {field.label}
      {!field.required && field.kind !== 'boolean' && <span className="rw-hint"> ({labels.optional})</span>}
    </>
  )

  if (
    field.kind === 'group' ||
    field.kind === 'choices' ||
    (field.kind === 'choice' && field.options.length <= MAX_RADIOS)
  ) {
    const presets = [field.schema.default].flat()
    return (
      <fieldset className="rw-field" data-kind={field.kind} aria-describedby={hintId}>
        <legend>{label}</legend>
        {field.kind === 'group' ? (
          field.fields.map((child) => <SchemaField key={child.name} field={child} />)
        ) : (
          <div className="rw-options">
            {field.options.map((option, index) => (
              <label key={index}>
                <input
                  type={field.kind === 'choice' ? 'radio' : 'checkbox'}
                  name={field.name}
                  value={index}
                  required={field.kind === 'choice' && field.required}
                  defaultChecked={presets.some((preset) => isEqual(preset, option.value))}
                />
                {option.label}
              </label>
            ))}
          </div>
        )}
        {hint}
      </fieldset>
    )
  }
  return (
    <div className="rw-field" data-kind={field.kind}>
      <label htmlFor={id}>{label}</label>
      <Control field={field} id={id} aria-describedby={hintId} />
      {hint}
    </div>
  )
}
