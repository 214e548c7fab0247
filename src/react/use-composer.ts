'use client'
import { useState, type ChangeEvent, type ClipboardEvent, type KeyboardEvent } from 'react'
import { messageOf } from '../protocol/error.js'
import { createId } from '../protocol/id.js'
import type { ContentPart } from '../protocol/types.js'
import { toContentPart, type AttachmentOptions } from '../thread/attachments.js'
import { useThreadInstance } from './context.js'
import { useThread } from './hooks.js'
import { isBusy } from './use-turns.js'

export interface ComposerAttachments extends AttachmentOptions {
  /** As on a file input, such as `image/*,.pdf`. Pasted and dropped files are held to it too. */
  accept?: string
}

export interface ComposerOptions {
  /** `false` takes no files. */
  attachments?: ComposerAttachments | false | undefined
  /** Words the error for a file that `accept` rules out. */
  fileNotAccepted?: (name: string) => string
}

export interface DraftAttachment {
  id: string
  file: File
  /** Missing while the file is read or uploaded. */
  part?: ContentPart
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

export const notAccepted = (name: string) => `${name} is not a kind of file that can be attached here.`

/** The state and behaviour of a message box, for any markup. Spread `inputProps` on a `textarea`. */
export function useComposer({
  attachments: rules = {},
  fileNotAccepted = notAccepted,
}: ComposerOptions = {}) {
  const thread = useThreadInstance()
  const busy = useThread(({ status }) => isBusy(status))
  const queue = useThread((snapshot) => snapshot.queue)
  const [text, setText] = useState('')
  const [attachments, setAttachments] = useState<readonly DraftAttachment[]>([])
  const [errors, setErrors] = useState<readonly string[]>([])
  const [dragging, setDragging] = useState(false)

  const parts = attachments.flatMap(({ part }) => part ?? [])
  const empty = !text.trim() && attachments.length === 0
  const canSend = !empty && parts.length === attachments.length
  const removeAttachment = (id: string) => setAttachments((all) => all.filter((each) => each.id !== id))

  async function attach(file: File, { accept, ...options }: ComposerAttachments) {
    const id = createId()
    try {
      if (!accepts(file, accept)) throw new Error(fileNotAccepted(file.name))
      setAttachments((all) => [...all, { id, file }])
      const part = await toContentPart(file, options)
      setAttachments((all) => all.map((each) => (each.id === id ? { id, file, part } : each)))
    } catch (error) {
      removeAttachment(id)
      setErrors((all) => [...all, messageOf(error)])
    }
  }

  function addFiles(files: Iterable<File>) {
    if (!rules) return
    setErrors([])
    for (const file of files) void attach(file, rules)
  }

  function send() {
    if (!canSend) return
    setText('')
    setAttachments([])
    setErrors([])
    thread.sendMessage(toContent(tidy(text), parts)).catch((error: unknown) => {
      // The thread refused it, so the draft comes back, ahead of anything typed since.
      setText((typed) => (typed ? `${text}\n${typed}` : text))
      setAttachments((added) => [...attachments, ...added])
      setErrors([messageOf(error)])
    })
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
