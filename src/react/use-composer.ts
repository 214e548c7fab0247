'use client'
import { useState, type ChangeEvent, type ClipboardEvent, type KeyboardEvent } from 'react'
import { messageOf } from '../protocol/error.js'
import { createId } from '../protocol/id.js'
import type { ContentPart } from '../protocol/types.js'
import { toContentPart, type AttachmentOptions } from '../thread/attachments.js'
import { useThreadInstance } from './context.js'
import { useThread } from './hooks.js'
import { BLANK, useDraft } from './use-draft.js'
import { isBusy } from '../thread/status.js'

export interface ComposerAttachments extends AttachmentOptions {
  /** As on a file input, such as `image/*,.pdf`. Pasted and dropped files are held to it too. */
  accept?: string
}

/** Why a file was not attached. */
export const fileLabels = {
  fileNotAccepted: (name: string) => `${name} is not a kind of file that can be attached here.`,
  /** `error` is from `upload`, or an `AgentError` with the code `limit` for a file that is too large. */
  fileFailed: (name: string, error: unknown) =>
    messageOf(error).includes(name) ? messageOf(error) : `${name}: ${messageOf(error)}`,
}

export interface ComposerOptions {
  /** `false` takes no files. */
  attachments?: ComposerAttachments | false | undefined
  labels?: typeof fileLabels
}

/** What React's drag events and the DOM's have in common. */
type Drag = Pick<DragEvent, 'dataTransfer' | 'preventDefault' | 'currentTarget' | 'relatedTarget'>

/** Whether a key press belongs to an input method. Safari marks the one that confirms text only by code 229. */
export const isComposing = ({ nativeEvent }: KeyboardEvent) =>
  nativeEvent.isComposing || nativeEvent.keyCode === 229

export const isSendKey = (event: KeyboardEvent) =>
  event.key === 'Enter' && !event.shiftKey && !isComposing(event)

/** Text alone stays a string, which every backend takes. */
export const toContent = (text: string, parts: ContentPart[]): string | ContentPart[] =>
  parts.length ? [...(text ? [{ type: 'text', text } as const] : []), ...parts] : text

/** Leading spaces can be a code sample's indentation, so only blank lines go from the start. */
export const tidy = (text: string) => text.trimEnd().replace(/^\s*\n/, '')

function accepts({ name, type }: File, accept = ''): boolean {
  const rules = accept.toLowerCase().match(/[^\s,]+/g)
  const matches = (rule: string) =>
    rule.startsWith('.')
      ? name.toLowerCase().endsWith(rule)
      : rule === type || rule === '*/*' || rule === `${type.split('/')[0]}/*`
  return !rules || rules.some(matches)
}

/** The state and behaviour of a message box, for any markup. Spread `inputProps` on a `textarea`. */
export function useComposer({ attachments: rules = {}, labels = fileLabels }: ComposerOptions = {}) {
  const thread = useThreadInstance()
  const busy = useThread(({ status }) => isBusy(status))
  const queue = useThread((snapshot) => snapshot.queue)
  const [dragging, setDragging] = useState(false)
  const [{ text, attachments, errors }, update] = useDraft(thread)

  const parts = attachments.flatMap(({ part }) => part ?? [])
  const empty = !text.trim() && attachments.length === 0
  const canSend = !empty && parts.length === attachments.length
  const setText = (next: string) => update(() => ({ text: next }))
  const removeAttachment = (id: string) =>
    update((draft) => ({ attachments: draft.attachments.filter((each) => each.id !== id) }))
  const refuse = (reason: string) => update((draft) => ({ errors: [...draft.errors, reason] }))

  async function attach(file: File, { accept, ...options }: ComposerAttachments) {
    if (!accepts(file, accept)) return refuse(labels.fileNotAccepted(file.name))
    const id = createId()
    update((draft) => ({ attachments: [...draft.attachments, { id, file }] }))
    try {
      const part = await toContentPart(file, options)
      update((draft) => ({
        attachments: draft.attachments.map((each) => (each.id === id ? { id, file, part } : each)),
      }))
    } catch (error) {
      removeAttachment(id)
      refuse(labels.fileFailed(file.name, error))
    }
  }

  function addFiles(files: Iterable<File>) {
    if (!rules) return
    update(() => ({ errors: [] }))
    for (const file of files) void attach(file, rules)
  }

  function send() {
    if (!canSend) return
    update(() => BLANK)
    thread.sendMessage(toContent(tidy(text), parts)).catch((error: unknown) =>
      // The thread refused it, so the draft comes back, ahead of anything typed since.
      update((draft) => ({
        text: draft.text ? `${text}\n${draft.text}` : text,
        attachments: [...attachments, ...draft.attachments],
        errors: [messageOf(error)],
      })),
    )
  }

  const takes = (event: Drag) => rules !== false && event.dataTransfer?.types.includes('Files')

  return {
    text,
    setText,
    attachments,
    addFiles,
    removeAttachment,
    /** Why the last files were not attached, or the last message not sent. */
    errors,
    /** There is no text and no attachment. */
    empty,
    /** There is something to send, and no attachment is still on its way. */
    canSend,
    /** During a run, the message joins `queue`. */
    send,
    busy,
    stop: thread.stop,
    queue,
    /** Files are held over the element that has `dropProps`. */
    dragging,
    inputProps: {
      value: text,
      onChange: (event: ChangeEvent<HTMLTextAreaElement | HTMLInputElement>) => setText(event.target.value),
      onKeyDown: (event: KeyboardEvent) => {
        if (!isSendKey(event)) return
        event.preventDefault()
        send()
      },
      onPaste: (event: ClipboardEvent) => {
        const { files, types } = event.clipboardData
        // Office programs add a picture of the text that they copy. The text is what was meant.
        if (!rules || !files.length || (types.includes('text/html') && types.includes('text/plain'))) return
        event.preventDefault()
        addFiles(files)
      },
    },
    dropProps: {
      onDragOver: (event: Drag) => {
        if (!takes(event)) return
        event.preventDefault()
        setDragging(true)
      },
      onDragLeave: ({ currentTarget, relatedTarget }: Drag) => {
        if (!(currentTarget as Node).contains(relatedTarget as Node | null)) setDragging(false)
      },
      onDrop: (event: Drag) => {
        if (!takes(event)) return
        event.preventDefault()
        setDragging(false)
        addFiles(event.dataTransfer!.files)
      },
    },
  }
}

export type ComposerState = ReturnType<typeof useComposer>
