'use client'
/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- A <select> cannot be windowed. The list holds the focus and takes the keys. */
import {
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
} from 'react'
import { problemOf } from '../testing/findings.js'
import { formatCount, formatMs, summarize } from './describe.js'
import type { Row } from './rows.js'

/** Rows have one height, so what is in view is a division and nothing is measured. */
const ROW_PX = 26
const SPARE_ROWS = 8

interface RowListProps {
  rows: readonly Row[]
  /** The index of the selected row, or -1. */
  selected: number
  onSelect: (index: number) => void
}

function Cells({ row: { events, note } }: { row: Row }) {
  if (note) {
    return (
      <>
        <span data-cell="number" aria-hidden="true">
          {events.length > 0 ? '↳' : '!'}
        </span>
        <span data-cell="type">{note.diagnostic.code}</span>
        <span data-cell="summary">{problemOf(note.diagnostic).slice(0, 300)}</span>
      </>
    )
  }
  const { number, type, at } = events[0]!
  return (
    <>
      <span data-cell="number">{number}</span>
      <span data-cell="type" data-family={type.split('_', 1)[0]}>
        {type.slice(0, 60) || '(not an event)'}
      </span>
      {events.length > 1 && <span data-cell="count">×{formatCount(events.length)}</span>}
      <span data-cell="summary">{summarize(events)}</span>
      <span data-cell="time">{formatMs(at)}</span>
    </>
  )
}

/** The height of the list, as it changes. */
function useHeight(list: RefObject<HTMLElement | null>): number {
  const [height, setHeight] = useState(600)
  useEffect(() => {
    const element = list.current!
    if (typeof ResizeObserver === 'undefined') return undefined
    const observer = new ResizeObserver(() => {
      setHeight(element.clientHeight)
      // In a narrow panel the details open below the list, and could cover the row that was just picked.
      const row = element.querySelector('[aria-selected=true]')?.getBoundingClientRect()
      element.scrollTop += row ? Math.max(0, row.bottom - element.getBoundingClientRect().bottom) : 0
    })
    observer.observe(element)
    return () => observer.disconnect()
  }, [list])
  return height
}

/** Draws the rows in view. It follows the newest until the person scrolls up or selects one. */
export function RowList({ rows, selected, onSelect }: RowListProps): ReactNode {
  const id = useId()
  const list = useRef<HTMLDivElement>(null)
  const height = useHeight(list)
  /** Where the person has scrolled to, or `undefined` while following. */
  const [held, setHeld] = useState<number>()
  /** The last position seen or set, to tell a scroll upward from a list that grew. */
  const position = useRef(0)
  const count = rows.length
  const end = Math.max(0, count * ROW_PX - height)
  const top = Math.min(held ?? end, end)

  useLayoutEffect(() => {
    if (held !== undefined) return
    list.current!.scrollTop = end
    position.current = list.current!.scrollTop
  }, [held, end])

  function onScroll() {
    const { scrollTop, scrollHeight, clientHeight } = list.current!
    const isAtEnd = scrollHeight - clientHeight - scrollTop < ROW_PX / 2
    if (scrollTop !== position.current) setHeld(isAtEnd ? undefined : scrollTop)
    position.current = scrollTop
  }

  function select(index: number) {
    const element = list.current!
    const inView = Math.min(Math.max(top, (index + 1) * ROW_PX - height), index * ROW_PX)
    element.scrollTop = inView
    position.current = element.scrollTop
    setHeld(inView)
    onSelect(index)
  }

  function onKeyDown(event: KeyboardEvent) {
    const page = Math.floor(height / ROW_PX)
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: count, Home: -count }
    const step = steps[event.key as keyof typeof steps] as number | undefined
    if (step === undefined || count === 0) return
    event.preventDefault()
    const from = selected >= 0 ? selected : Math.ceil(top / ROW_PX) - 1
    select(event.key === 'End' ? count - 1 : Math.min(Math.max(from + step, 0), count - 1))
  }

  const first = Math.max(0, Math.floor(top / ROW_PX) - SPARE_ROWS)
  const shown = rows.slice(first, Math.ceil((top + height) / ROW_PX) + SPARE_ROWS)
  return (
    <div
      ref={list}
      role="listbox"
      tabIndex={0}
      aria-label="Events"
      aria-activedescendant={
        selected >= first && selected < first + shown.length ? `${id}-${selected}` : undefined
      }
      className="rw-devtools-rows"
      onScroll={onScroll}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: count * ROW_PX, paddingTop: first * ROW_PX }}>
        {shown.map((row, offset) => (
          <div
            key={first + offset}
            id={`${id}-${first + offset}`}
            role="option"
            aria-selected={first + offset === selected}
            aria-posinset={first + offset + 1}
            aria-setsize={count}
            data-level={row.note && (row.note.diagnostic.level ?? 'warning')}
            style={{ height: ROW_PX }}
            onClick={() => select(first + offset)}
          >
            <Cells row={row} />
          </div>
        ))}
      </div>
    </div>
  )
}
