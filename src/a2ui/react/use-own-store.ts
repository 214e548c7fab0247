'use client'
import { useState } from 'react'
import { useCommitEffect } from '../../dom/use-commit-effect.js'
import type { Settings, SurfaceOptions } from '../runtime/options.js'
import { warnOfFault } from '../runtime/outbox.js'
import { createStore, type CoreStore } from '../runtime/store.js'
import type { Messages, RendererMessage } from '../wire/messages.js'

/** A render may be thrown away, so what this store has to say waits in `held` until one is committed. */
function createHeldStore(messages: Messages, settings: Settings) {
  const held: ((options: SurfaceOptions) => unknown)[] = []
  const onMessage = (message: RendererMessage) =>
    new Promise((resolve) => held.push((options) => resolve(options.onMessage?.(message))))
  const store = createStore({
    ...settings,
    onError: (error, message) => held.push((options) => (options.onError ?? warnOfFault)(error, message)),
    onMessage: settings.onMessage && onMessage,
  })
  store.sync(messages, { calls: false })
  return { store, held }
}

/** A store that follows `messages`. The first value is applied at once, so that a server can draw it. */
export function useOwnStore(messages: Messages, settings: Settings): CoreStore {
  const [{ store, held }] = useState(() => createHeldStore(messages, settings))
  useCommitEffect(() => {
    const { catalogs, locale, onAction, onError, onMessage, maxNodes, maxDepth, callTimeoutMs } = settings
    store.setOptions({ catalogs, locale, onAction, onError, onMessage, maxNodes, maxDepth, callTimeoutMs })
    for (const tell of held.splice(0)) tell(settings)
  })
  useCommitEffect(() => store.sync(messages), [store, messages])
  return store
}
