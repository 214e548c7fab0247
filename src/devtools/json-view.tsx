'use client'
import { useState, type ReactNode } from 'react'
import { isContainer, type JsonObject } from '../json/value.js'
import { useCopy } from '../markdown/use-copy.js'
import { formatCount, plural } from './describe.js'

const PAGE = 100
const TEXT_PAGE = 2000
/** Small containers start open down to this depth. */
const OPEN_DEPTH = 3
const OPEN_SIZE = 10

function More({ left, onClick }: { left: number; onClick: () => void }) {
  if (left <= 0) return null
  return (
    <button type="button" className="rw-devtools-more" onClick={onClick}>
      {formatCount(left)} more…
    </button>
  )
}

function Leaf({ value }: { value: unknown }) {
  const [shown, setShown] = useState(TEXT_PAGE)
  if (typeof value !== 'string') return <span data-kind="literal">{String(value)}</span>
  return (
    <>
      <span data-kind="string">{JSON.stringify(value.slice(0, shown))}</span>
      <More left={value.length - shown} onClick={() => setShown(shown * 10)} />
    </>
  )
}

function Members({ value, depth }: { value: JsonObject; depth: number }) {
  const [shown, setShown] = useState(PAGE)
  const keys = Array.isArray(value) ? value.slice(0, shown).map((_, index) => `${index}`) : Object.keys(value)
  return (
    <>
      {keys.slice(0, shown).map((key) => (
        <Member key={key} name={key} value={value[key]} depth={depth} opens={keys.length <= OPEN_SIZE} />
      ))}
      <More left={sizeOf(value) - shown} onClick={() => setShown(shown + PAGE)} />
    </>
  )
}

const sizeOf = (value: JsonObject) => (Array.isArray(value) ? value : Object.keys(value)).length

function Member({
  name,
  value,
  depth,
  opens,
}: {
  name: string
  value: unknown
  depth: number
  opens: boolean
}) {
  const [open, setOpen] = useState(opens && depth < OPEN_DEPTH)
  const label = <span data-kind="key">{name}: </span>
  const size = isContainer(value) ? sizeOf(value) : 0
  if (!isContainer(value) || size === 0) {
    return (
      <div>
        {label}
        {isContainer(value) ? Array.isArray(value) ? '[]' : '{}' : <Leaf value={value} />}
      </div>
    )
  }
  return (
    <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {label}
        <span data-kind="size">{plural(size, Array.isArray(value) ? 'item' : 'key')}</span>
      </summary>
      {open && <Members value={value} depth={depth + 1} />}
    </details>
  )
}

/** A JSON value as a tree. It draws only what is open, a page at a time, so any size is cheap. */
export function JsonView({ value }: { value: unknown }): ReactNode {
  const [copied, copy] = useCopy()
  return (
    <div className="rw-devtools-json">
      <button
        type="button"
        className="rw-devtools-button"
        onClick={() => copy(JSON.stringify(value, null, 2))}
      >
        {copied ? 'Copied' : 'Copy'}
      </button>
      {!isContainer(value) ? (
        <Leaf value={value} />
      ) : sizeOf(value) > 0 ? (
        <Members value={value} depth={0} />
      ) : (
        JSON.stringify(value)
      )}
    </div>
  )
}
