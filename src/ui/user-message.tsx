'use client'
import { useEffect, useRef, useState } from 'react'
import { useThreadInstance } from '../react/context.js'
import { useThread } from '../react/hooks.js'
import { turnText } from '../react/turns.js'
import { isComposing, isSendKey, tidy, toContent } from '../react/use-composer.js'
import { isBusy } from '../thread/status.js'
import { EditAction, MessageActions } from './actions.js'
import { Attachments, mediaOf } from './attachments.js'
import { useConfig, useLabels } from './config.js'
import { GrowingInput } from './growing-input.js'
import { part, styled, type PartProps } from './part.js'
import type { TurnProps } from './renderers.js'

/** Edits a user's turn and sends it again, with its attachments, as a new branch. It takes the focus when it opens. */
export const MessageEditor = /* @__PURE__ */ part<
  TurnProps & PartProps & { onClose: () => void },
  HTMLFormElement
>(function MessageEditor({ turn, onClose, ...props }, ref) {
  const labels = useLabels()
  const thread = useThreadInstance()
  const busy = useThread(({ status }) => isBusy(status))
  const [text, setText] = useState(() => turnText(turn))
  const input = useRef<HTMLTextAreaElement>(null)
  useEffect(() => {
    input.current?.focus()
    input.current?.setSelectionRange(input.current.value.length, input.current.value.length)
  }, [])

  const content = toContent(tidy(text), mediaOf(turn.messages[0]?.content))
  const canSave = content.length > 0 && !busy
  function save(event: { preventDefault: () => void }) {
    event.preventDefault()
    if (!canSave) return
    onClose()
    void thread.editMessage(turn.id, content)
  }

  return (
    <form {...styled('rw-editor', props)} onSubmit={save} ref={ref}>
      <GrowingInput
        aria-label={labels.editInput}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (isSendKey(event)) save(event)
          else if (event.key === 'Escape' && !isComposing(event)) onClose()
        }}
        ref={input}
      />
      <div className="rw-buttons">
        <button type="button" className="rw-button" onClick={onClose}>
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
  const refocus = useRef(false)
  const text = turnText(turn)

  function close() {
    refocus.current = true
    setEditedId(undefined)
  }
  function returnFocus(button: HTMLButtonElement | null) {
    if (!button || !refocus.current) return
    refocus.current = false
    button.focus({ preventScroll: true })
  }

  return (
    <article aria-label={labels.you} data-role="user" {...styled('rw-turn', props)} ref={ref}>
      <Attachments content={turn.messages[0]?.content} />
      {editedId === turn.id ? (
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
