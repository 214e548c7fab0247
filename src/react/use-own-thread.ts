'use client'
import { useContext, useEffect, useInsertionEffect, useState } from 'react'
import type { JsonObject } from '../json/value.js'
import type { ThreadCache } from '../thread/cache.js'
import { createThread } from '../thread/create-thread.js'
import type { Thread, ThreadOptions } from '../thread/types.js'
import { httpTransport, type HttpOptions } from '../transport/http.js'
import { CacheContext } from './cache-context.js'

/** A thread's options, with one of `url`, `transport` or `thread`. */
export interface AgentRunOptions<State = JsonObject, Result = unknown>
  extends Partial<ThreadOptions<State, Result>>, Partial<HttpOptions> {
  /** A thread that the app made. It keeps running when the component unmounts. */
  thread?: Thread<State, Result>
}

/** A thread, and the means to keep its options as fresh as the last render. */
interface Binding<State, Result> {
  thread: Thread<State, Result>
  update(options: AgentRunOptions<State, Result>): void
  /** Takes the options back from a thread that was passed in, or stops the component's own. */
  release: () => void
  /** How many mounted components use it. */
  mounts: number
}

function bind<State, Result>(
  first: AgentRunOptions<State, Result>,
  cache?: ThreadCache,
): Binding<State, Result> {
  // One object for the thread's life, so that a request that goes again after a 401 sees the new headers.
  const latest = { ...first }
  const http = httpTransport(latest as HttpOptions)
  const threadOptions = () => {
    const transport = latest.transport ?? (latest.url === undefined ? undefined : http)
    const { transport: _, ...rest } = latest
    return transport ? { ...rest, transport } : rest
  }
  if (!first.thread && !first.transport && first.url === undefined) {
    throw new TypeError('Pass a url, a transport or a thread.')
  }
  const create = () => createThread(threadOptions() as ThreadOptions<State, Result>)
  const thread = first.thread ?? cache?.get(first.threadId, first.scope, create) ?? create()
  let takeBack: (() => void) | undefined
  return {
    thread,
    mounts: 0,
    release: () => (first.thread ? takeBack?.() : thread.stop()),
    update(options) {
      for (const key of Object.keys(latest)) latest[key as keyof typeof latest] = undefined
      Object.assign(latest, options)
      if (!first.thread) return thread.setOptions(threadOptions())
      // A thread that was passed in has its own options where the component gives none, or none any more.
      const given = Object.entries(threadOptions()).filter(([, value]) => value !== undefined)
      takeBack = thread.addOptions(Object.fromEntries(given))
    },
  }
}

/** The thread for these options: the one passed in, the cache's, or one that is stopped when the component unmounts. */
export function useOwnThread<State, Result>(own: AgentRunOptions<State, Result>): Thread<State, Result> {
  const shared = useContext(CacheContext)
  const { thread: given, threadId } = own
  const cache = given ? undefined : shared?.cache
  const { scope = shared?.scope, storage = shared?.storage } = own
  const options = cache ? { ...own, scope, storage } : own
  const create = () => ({ given, threadId, scope, binding: bind(options, cache) })
  let [held, setHeld] = useState(create)
  // An app that learns the id from the first run and passes it back has not switched threads.
  const sameId = threadId === held.threadId || threadId === held.binding.thread.getSnapshot().threadId
  if (given !== held.given || scope !== held.scope || (!given && !sameId)) setHeld((held = create()))
  else if (threadId !== held.threadId) setHeld({ ...held, threadId })
  const { binding } = held

  // Before any other effect, which may send.
  useInsertionEffect(() => {
    binding.update(options)
    return given && binding.release
  })

  useEffect(() => cache?.retain(binding.thread) ?? retain(binding), [binding, cache])
  return binding.thread
}

function retain(binding: { mounts: number; release(): void }) {
  binding.mounts++
  return () => {
    binding.mounts--
    // StrictMode's trial unmount is followed by a mount in the same tick. React 18 cleans up no insertion effect
    // in a suspended tree, so options go here too.
    queueMicrotask(() => binding.mounts === 0 && binding.release())
  }
}
