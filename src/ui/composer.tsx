'use client'
import { useEffect, useRef, type ReactNode } from 'react'
import { part, styled, type PartProps } from '../dom/part.js'
import { useThreadInstance } from '../react/context.js'
import { useThread } from '../react/hooks.js'
import { textOf } from '../react/turns.js'
import { useComposer, type ComposerState } from '../react/use-composer.js'
import type { DraftAttachment } from '../react/use-draft.js'
import { isBusy } from '../thread/status.js'
import { ActionButton } from './action-button.js'
import { useConfig, useLabels } from './config.js'
import { GrowingInput } from './growing-input.js'
import { Icon } from './icon.js'

/** The messages that wait for the run to end. After Stop or an error they wait for the person. */
export const Queue = /* @__PURE__ */ part<PartProps & { onAction?: () => void }, HTMLUListElement>(
  function Queue({ onAction, ...props }, ref) {
    const labels = useLabels()
    const thread = useThreadInstance()
    const queued = useThread(({ queue }) => queue).filter(({ message }) => message)
    const held = useThread(({ status }) => !isBusy(status) && status !== 'loading')
    if (queued.length === 0) return null
    const act = (action: () => void) => () => {
      onAction?.()
      action()
    }
    return (
      <ul aria-label={labels.queued} {...styled('rw-queue', props)} ref={ref}>
        {queued.map(({ id, message }, index) => {
          const text = textOf(message?.content) || labels.attachment
          return (
            <li key={id}>
              <span className="rw-hint rw-status">{labels.queued}</span>
              <span className="rw-title">
                <bdi>{text}</bdi>
              </span>
              {held && index === 0 && (
                <button type="button" className="rw-button" onClick={act(thread.sendQueued)}>
                  {labels.sendQueued}
                </button>
              )}
              <ActionButton label={labels.remove(text)} onClick={act(() => thread.removeQueued(id))}>
                <Icon name="close" />
              </ActionButton>
            </li>
          )
        })}
      </ul>
    )
  },
)

function Thumbnail({ file }: { file: File }) {
  const image = useRef<HTMLImageElement>(null)
  useEffect(() => {
    const reader = new FileReader()
    reader.onload = () => image.current?.setAttribute('src', reader.result as string)
    reader.readAsDataURL(file)
    return () => reader.abort()
  }, [file])
  return <img alt="" ref={image} />
}

function Draft({
  attachment: { file, part: ready },
  onRemove,
}: {
  attachment: DraftAttachment
  onRemove: () => void
}) {
  const labels = useLabels()
  return (
    <li className="rw-file" aria-busy={!ready}>
      {ready?.type === 'image' ? <Thumbnail file={file} /> : <Icon name={ready ? 'file' : 'running'} />}
      <span dir="auto">{file.name}</span>
      <ActionButton label={labels.remove(file.name)} onClick={onRemove}>
        <Icon name="close" />
      </ActionButton>
    </li>
  )
}

/** The whole chat takes a drop: a file that missed the box would make the browser leave the page. */
function useDropZone({ onDragOver, onDragLeave, onDrop }: ComposerState['dropProps']) {
  const box = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const zone = box.current?.closest<HTMLElement>('.rw-chat') ?? box.current
    const listeners = [
      ['dragover', onDragOver],
      ['dragleave', onDragLeave],
      ['drop', onDrop],
    ] as const
    for (const [type, listener] of listeners) zone?.addEventListener(type, listener)
    return () => {
      for (const [type, listener] of listeners) zone?.removeEventListener(type, listener)
    }
  }, [onDragOver, onDragLeave, onDrop])
  return box
}

export interface ComposerProps extends PartProps {
  /** Off by default, since a chat is often not the only thing on its page. */
  autoFocus?: boolean
  /** More controls, before Send. */
  children?: ReactNode
}

/** The message box, with attachments, the queue, Send and Stop. */
export const Composer = /* @__PURE__ */ part<ComposerProps, HTMLFormElement>(function Composer(
  { autoFocus, children, ...props },
  ref,
) {
  const labels = useLabels()
  const { attachments: rules } = useConfig()
  const composer = useComposer({ attachments: rules, labels })
  const { attachments, busy, canSend, empty } = composer
  const saveFailed = useThread((snapshot) => snapshot.saveFailed)
  const box = useDropZone(composer.dropProps)
  const input = useRef<HTMLTextAreaElement>(null)
  const picker = useRef<HTMLInputElement>(null)
  const focusInput = () => input.current?.focus()

  return (
    <form
      data-state={busy ? 'busy' : 'ready'}
      {...styled('rw-composer', props)}
      onSubmit={(event) => event.preventDefault()}
      ref={ref}
    >
      <Queue onAction={focusInput} />
      {saveFailed && (
        <p className="rw-problem" role="alert">
          {labels.saveFailed}
        </p>
      )}
      {composer.errors.map((error, index) => (
        <p key={index} className="rw-problem" role="alert">
          {error}
        </p>
      ))}
      <div className="rw-box" ref={box}>
        {attachments.length > 0 && (
          <ul className="rw-attachments">
            {attachments.map((attachment) => (
              <Draft
                key={attachment.id}
                attachment={attachment}
                onRemove={() => {
                  focusInput()
                  composer.removeAttachment(attachment.id)
                }}
              />
            ))}
          </ul>
        )}
        <div className="rw-row">
          {rules !== false && (
            <>
              <ActionButton label={labels.attach} onClick={() => picker.current?.click()}>
                <Icon name="plus" />
              </ActionButton>
              <input
                type="file"
                hidden
                multiple
                accept={rules?.accept}
                onChange={({ target }) => {
                  composer.addFiles(target.files ?? [])
                  // Or picking the same file again would change nothing.
                  target.value = ''
                }}
                ref={picker}
              />
            </>
          )}

          <GrowingInput
            aria-label={labels.input}
            placeholder={labels.placeholder}
            // oxlint-disable-next-line jsx-a11y/no-autofocus -- Only when the app asks.
            autoFocus={autoFocus}
            {...composer.inputProps}
            ref={input}
          />
          {children}
          {busy && (
            <ActionButton
              label={labels.stop}
              data-primary={empty ? '' : undefined}
              onClick={({ detail, nativeEvent }) => {
                // On a phone the focus would raise the keyboard over the reply.
                if ((nativeEvent as PointerEvent).pointerType !== 'touch') focusInput()
                // Stop takes Send's place, where the second half of a double click lands.
                if (detail < 2) composer.stop()
              }}
            >
              <Icon name="stop" />
            </ActionButton>
          )}
          {!(busy && empty) && (
            <ActionButton
              label={labels.send}
              data-primary=""
              disabled={!canSend}
              onClick={() => {
                focusInput()
                composer.send()
              }}
            >
              <Icon name="up" />
            </ActionButton>
          )}
        </div>
        {composer.dragging && <div className="rw-drop">{labels.dropFiles}</div>}
      </div>
    </form>
  )
})
