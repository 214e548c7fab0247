'use client'
import { useContext, useEffect, useMemo, useState, useSyncExternalStore, type ReactNode } from 'react'
import { ThreadCache, type ThreadCacheOptions } from '../thread/cache.js'
import type { ThreadStorage } from '../thread/saved.js'
import type { ThreadStatus } from '../thread/types.js'
import { CacheContext } from './cache-context.js'

export interface ThreadCacheProviderProps extends ThreadCacheOptions {
  /** The storage of the threads and query hooks under it. */
  storage?: ThreadStorage | undefined
  /** The user's id. A new one stops the last one's threads, and mounts the children afresh. */
  scope?: string | undefined
  children?: ReactNode
}

function ScopedCache({ storage, scope, children, ...options }: ThreadCacheProviderProps) {
  const [cache] = useState(() => new ThreadCache(options))
  useEffect(() => cache.open(), [cache])
  const shared = useMemo(() => ({ cache, storage, scope }), [cache, storage, scope])
  return <CacheContext.Provider value={shared}>{children}</CacheContext.Provider>
}

/**
 * Keeps the threads that are made under it running when the app switches away from them.
 *
 * @example
 * <ThreadCacheProvider storage={storage} scope={user.id}>
 *   <Chat url="/api/agent" threadId={threadId} />
 * </ThreadCacheProvider>
 */
export function ThreadCacheProvider(props: ThreadCacheProviderProps): ReactNode {
  // The key also drops what the children hold of the last user, such as a draft or the selected thread.
  return <ScopedCache key={JSON.stringify([props.scope])} {...props} />
}

const never = () => () => {}

/** The status of a thread in the cache, shown or not, or `undefined` if it is not there. It loads nothing. */
export function useThreadStatus(threadId: string): ThreadStatus | undefined {
  const { cache, scope } = useContext(CacheContext) ?? {}
  return useSyncExternalStore(
    cache?.subscribe ?? never,
    () => cache?.find(threadId, scope)?.getSnapshot().status,
    () => undefined,
  )
}
