'use client'
import {
  useInfiniteQuery,
  useMutationState,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query'
import { useContext, useEffect, useMemo } from 'react'
import type { AgentCapabilities } from '../protocol/types.js'
import { CacheContext } from '../react/cache-context.js'
import { isBusy } from '../thread/status.js'
import type { SavedThread, ThreadSummary } from '../thread/saved.js'
import { applyEdit } from './edits.js'
import type { EditVariables } from './mutations.js'
import {
  capabilitiesOptions,
  queryKeys,
  threadHistoryOptions,
  threadListOptions,
  type CapabilitiesOptions,
  type ThreadListOptions,
  type ThreadSource,
} from './options.js'
import { useSource } from './source.js'

/** It has the props of `<ThreadList>` of the same names. */
export interface ThreadListResult {
  /** The pages so far, with the changes that are on their way to storage. */
  threads: readonly ThreadSummary[]
  /** The first page or a further one is on its way. */
  loading: boolean
  error: Error | null
  hasMore: boolean
  loadMore: () => void
  refetch: () => void
}

/** Fetches the list, or one thread's history, again when it may have changed. */
function useFreshness({ storage, scope }: ThreadSource, threadId?: string) {
  const client = useQueryClient()
  const cache = useContext(CacheContext)?.cache
  useEffect(() => {
    const queryKey = threadId === undefined ? queryKeys.list(scope) : queryKeys.history(scope, threadId)
    // Cancelled first, since a first fetch that is under way would otherwise stand for the new one.
    const refresh = () =>
      void client.cancelQueries({ queryKey }).then(() => client.invalidateQueries({ queryKey }))
    const unwatch =
      threadId === undefined
        ? storage.watchList?.(refresh, { scope })
        : storage.watch?.(threadId, refresh, { scope })
    if (unwatch) return unwatch
    // A backend that cannot say so has most likely changed when a run's reply begins and when it ends.
    return cache?.subscribe((now, before) => {
      const turned = isBusy(before.status) && now.status !== before.status && now.status !== 'submitted'
      if (turned && (threadId ?? now.threadId) === now.threadId) refresh()
    })
  }, [client, cache, storage, scope, threadId])
}

/** The scope's threads, the latest first. The storage and scope default to those of the `ThreadCacheProvider`. */
export function useThreadList({ pageSize, ...given }: Partial<ThreadListOptions> = {}): ThreadListResult {
  const source = useSource(given)
  const query = useInfiniteQuery(threadListOptions({ ...source, pageSize }))
  useFreshness(source)
  // Laid over the cache and not written into it, so that neither a failure nor a fetch can undo another edit.
  const pending = useMutationState({
    filters: { mutationKey: ['runwire'], status: 'pending' },
    select: ({ state }) => state.variables as EditVariables,
  })
  const { data } = query
  const { scope } = source
  const threads = useMemo(() => {
    // A thread that moved between two fetches can be on two pages.
    const byId = new Map(data?.pages.flatMap((page) => page.threads).map((thread) => [thread.id, thread]))
    const edits = pending.filter((variables) => variables.scope === scope).map(({ edit }) => edit)
    return edits.reduce(applyEdit, [...byId.values()])
  }, [data, pending, scope])
  return {
    threads,
    loading: query.isPending || query.isFetchingNextPage,
    error: query.error,
    hasMore: query.hasNextPage,
    loadMore: () => void query.fetchNextPage(),
    refetch: () => void query.refetch(),
  }
}

/** A thread as storage has it, for a preview or for a first paint. `data` is `null` if there is none. */
export function useThreadHistory(
  threadId: string,
  given?: Partial<ThreadSource>,
): UseQueryResult<SavedThread | null> {
  const source = useSource(given)
  useFreshness(source, threadId)
  return useQuery(threadHistoryOptions({ ...source, threadId }))
}

/** What the agent at `url` says it can do. */
export function useCapabilities(options: CapabilitiesOptions): UseQueryResult<AgentCapabilities> {
  const shared = useContext(CacheContext)
  return useQuery(capabilitiesOptions({ ...options, scope: options.scope ?? shared?.scope }))
}
