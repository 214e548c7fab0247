'use client'
import { useEffect, useRef, useState } from 'react'
import { holdFocus } from '../dom/part.js'
import { useThreadStatus } from '../react/thread-cache.js'
import { isComposing } from '../react/use-composer.js'
import type { ThreadSummary } from '../thread/saved.js'
import type { ThreadStatus } from '../thread/types.js'
import { ActionButton } from './action-button.js'
import { Icon } from './icon.js'
import type { ThreadListLabels } from './thread-list-labels.js'

export interface ThreadActions {
  onSelect: (threadId: string) => void
  /** Shows a button that renames a thread. */
  onRename?: ((threadId: string, title: string) => unknown) | undefined
  /** Shows a button that deletes a thread, after a confirmation. */
  onRemove?: ((threadId: string) => unknown) | undefined
}

interface ItemProps extends ThreadActions {
  thread: ThreadSummary
  active: boolean
  labels: ThreadListLabels
}

const MARKS: Partial<Record<ThreadStatus, 'running' | 'waiting' | 'failed'>> = {
  submitted: 'running',
  streaming: 'running',
  waiting: 'waiting',
  error: 'failed',
}

interface EditorProps {
  title: string
  label: string
  /** `title` is absent if the edit was given up. */
  onClose: (title: string | undefined, byKey: boolean) => void
}

function TitleEditor({ title, label, onClose }: EditorProps) {
  const input = useRef<HTMLInputElement>(null)
  // Some browsers fire `blur` on an input that is being removed.
  const closed = useRef(false)
  useEffect(() => {
    input.current?.focus()
    input.current?.select()
  }, [])

  function close(value: string | undefined, byKey: boolean) {
    if (!closed.current) onClose(value?.trim(), byKey)
    closed.current = true
  }

  return (
    <input
      className="rw-thread-input"
      aria-label={label}
      dir="auto"
      defaultValue={title}
      onBlur={(event) => close(event.currentTarget.value, false)}
      onKeyDown={(event) => {
        if (isComposing(event) || (event.key !== 'Enter' && event.key !== 'Escape')) return
        // Or the key would go on to press the button that takes the focus.
        event.preventDefault()
        close(event.key === 'Enter' ? event.currentTarget.value : undefined, true)
      }}
      ref={input}
    />
  )
}

export function ThreadListItem({ thread, active, labels, onSelect, onRename, onRemove }: ItemProps) {
  const { id } = thread
  const title = thread.title || labels.untitled
  const mark = MARKS[useThreadStatus(id) ?? 'ready']
  const [mode, setMode] = useState<'rename' | 'remove'>()
  const wantsFocus = useRef(false)

  function enter(next: typeof mode, withFocus = true) {
    wantsFocus.current = withFocus
    setMode(next)
  }
  function takeFocus(button: HTMLButtonElement | null) {
    if (!button || !wantsFocus.current) return
    wantsFocus.current = false
    button.focus()
  }

  return (
    <li className="rw-thread" data-active={active ? '' : undefined}>
      {mode === 'rename' && (
        <TitleEditor
          title={thread.title ?? ''}
          label={labels.titleInput}
          onClose={(next, byKey) => {
            enter(undefined, byKey)
            if (next && next !== thread.title) onRename?.(id, next)
          }}
        />
      )}
      {mode === 'remove' && (
        <fieldset className="rw-thread-confirm">
          <legend>{labels.removeQuestion(title)}</legend>
          <button type="button" className="rw-button" onClick={() => enter(undefined)} ref={takeFocus}>
            {labels.cancel}
          </button>
          <button
            type="button"
            className="rw-button"
            data-destructive=""
            onClick={({ currentTarget }) => {
              holdFocus(currentTarget)
              enter(undefined, false)
              onRemove?.(id)
            }}
          >
            {labels.confirmRemove}
          </button>
        </fieldset>
      )}
      {!mode && (
        <>
          <button
            type="button"
            className="rw-thread-open"
            aria-current={active || undefined}
            onClick={() => onSelect(id)}
            ref={takeFocus}
          >
            <span dir="auto">{title}</span>
            {mark && <Icon name={mark} />}
            {mark && <span className="rw-hidden"> ({labels[mark]})</span>}
          </button>
          {onRename && (
            <ActionButton label={labels.rename(title)} onClick={() => enter('rename', false)}>
              <Icon name="edit" />
            </ActionButton>
          )}
          {onRemove && (
            <ActionButton label={labels.remove(title)} onClick={() => enter('remove')}>
              <Icon name="close" />
            </ActionButton>
          )}
        </>
      )}
    </li>
  )
}
