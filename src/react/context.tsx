'use client'
import { createContext, useContext, useEffect, type ReactNode } from 'react'
import type { JsonObject } from '../json/value.js'
import type { Thread } from '../thread/types.js'
import { useOwnThread, type AgentRunOptions } from './use-own-thread.js'

export const ThreadContext = /* @__PURE__ */ createContext<unknown>(undefined)

export interface ThreadProviderProps<State = JsonObject, Result = unknown> extends AgentRunOptions<
  State,
  Result
> {
  children?: ReactNode
}

/** Shares a thread with the hooks and components under it. It takes a `thread`, or the options to make one. */
export function ThreadProvider<State = JsonObject, Result = unknown>({
  children,
  ...options
}: ThreadProviderProps<State, Result>): ReactNode {
  return <ThreadContext.Provider value={useOwnThread(options)}>{children}</ThreadContext.Provider>
}

export function useProvidedThread<State = JsonObject, Result = unknown>(): Thread<State, Result> {
  const thread = useContext(ThreadContext) as Thread<State, Result> | undefined
  if (!thread) throw new Error('This hook needs a <ThreadProvider> or <Chat> above it.')
  return thread
}

/** The nearest provider's thread itself, which never causes a render. */
export function useThreadInstance<State = JsonObject, Result = unknown>(): Thread<State, Result> {
  const thread = useProvidedThread<State, Result>()
  // The thread tells StrictMode's second run of an effect by the unsubscribe before it.
  useEffect(() => thread.subscribe(() => {}), [thread])
  return thread
}
