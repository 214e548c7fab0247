'use client'
import { useSyncExternalStore } from 'react'
import type { ContentPart } from '../protocol/types.js'

export interface DraftAttachment {
  id: string
  file: File
  /** Missing while the file is read or uploaded. */
  part?: ContentPart
}

interface Draft {
  text: string
  attachments: readonly DraftAttachment[]
  errors: readonly string[]
}

export const BLANK: Draft = { text: '', attachments: [], errors: [] }

function createDraftStore() {
  let draft = BLANK
  const listeners = new Set<() => void>()
  return {
    read: () => draft,
    subscribe: (listener: () => void) => {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    update: (change: (draft: Draft) => Partial<Draft>) => {
      draft = { ...draft, ...change(draft) }
      for (const listener of listeners) listener()
    },
  }
}

const stores = /* @__PURE__ */ new WeakMap<object, ReturnType<typeof createDraftStore>>()

/** A draft lives as long as its thread. So it is there after a switch and back, and never reaches another user's. */
export function useDraft(thread: object) {
  if (!stores.has(thread)) stores.set(thread, createDraftStore())
  const { read, subscribe, update } = stores.get(thread)!
  return [useSyncExternalStore(subscribe, read, read), update] as const
}
