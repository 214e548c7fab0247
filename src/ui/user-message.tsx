'use client'
import { useEffect, useRef, useState } from 'react'
import { part, styled, type PartProps } from '../dom/part.js'
import { useThreadInstance } from '../react/context.js'
import { turnText, type Turn } from '../react/turns.js'
import { isComposing, isSendKey, tidy, toContent } from '../react/use-composer.js'
import { EditAction, MessageActions, useBusy } from './actions.js'
import { Attachments, mediaOf } from './attachments.js'
import { useConfig, useLabels } from './config.js'
import { GrowingInput } from './growing-input.js'
import type { TurnProps } from './renderers.js'
import { useKept } from './use-kept.js'

/** What the person has typed in a turn's editor, until they send it or cancel. */
const useEdit = (turn: Turn) => useKept<string>(`edit ${turn.id}`)

/** Edits a user's turn and sends it again, with its attachments, as a new branch. It takes the focus when it opens. */
export const MessageEditor = /* @__PURE__ */ part<
  TurnProps & PartProps & { onClose: () => void },
  HTMLFormElement
>(function MessageEditor({ turn, onClose, ...props }, ref) {
  const labels = useLabels()
  const thread = useThreadInstance()
  const busy = useBusy()
  const [edit, setEdit] = useEdit(turn)
  const text = edit ?? turnText(turn)
  const input = useRef<HTMLTextAreaElement>(null)
  // An editor that comes back with its thread was not opened just now.
  const [isNew] = useState(edit === undefined)
  useEffect(() => {
    if (!isNew) return
    input.current?.focus()
    input.current?.setSelectionRange(input.current.value.length, input.current.value.length)
  }, [isNew])

  function close() {
    setEdit(undefined)
    onClose()
  }

  const content = toContent(tidy(text), mediaOf(turn.messages[0]?.content))
  const canSave = content.length > 0 && !busy
  function save(event: { preventDefault: () => void }) {
    event.preventDefault()
    if (!canSave) return
    close()
    void thread.editMessage(turn.id, content)
  }

  return (
    <form {...styled('rw-editor', props)} onSubmit={save} ref={ref}>
      <GrowingInput
        aria-label={labels.editInput}
        value={text}
        onChange={(event) => setEdit(event.target.value)}
        onKeyDown={(event) => {
          if (isSendKey(event)) save(event)
          else if (event.key === 'Escape' && !isComposing(event)) close()
        }}
        ref={input}
      />
      <div className="rw-buttons">
        <button type="button" className="rw-button" onClick={close}>
          {labels.cancel}
        </button>
        <button type="submit" className="rw-button" data-primary="" disabled={!canSave}>
          {labels.save}
        </button>
      </div>
    </form>
  )
})

/** What the person sent, as they typed it. */
export const UserMessage = /* @__PURE__ */ part<TurnProps & PartProps, HTMLElement>(function UserMessage(
  { turn, ...props },
  ref,
) {
  const labels = useLabels()
  const { editing = true, branching = true } = useConfig()
  const [editedId, setEditedId] = useState<string>()
  const [edit, setEdit] = useEdit(turn)
  const refocus = useRef(false)
  const text = turnText(turn)

  function close() {
    refocus.current = true
    setEditedId(undefined)
    setEdit(undefined)
  }
  function returnFocus(button: HTMLButtonElement | null) {
    if (!button || !refocus.current) return
    refocus.current = false
    button.focus({ preventScroll: true })
  }

  return (
    <article aria-label={labels.you} data-role="user" {...styled('rw-turn', props)} ref={ref}>
      <Attachments content={turn.messages[0]?.content} />
      {editedId === turn.id || edit !== undefined ? (
        <MessageEditor turn={turn} onClose={close} />
      ) : (
        <>
          {text && (
            <div className="rw-bubble" dir="auto">
              {text}
            </div>
          )}
          <MessageActions turn={turn}>
            {editing && branching && <EditAction onClick={() => setEditedId(turn.id)} ref={returnFocus} />}
          </MessageActions>
        </>
      )}
    </article>
  )
})
