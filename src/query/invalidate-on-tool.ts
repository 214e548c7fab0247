'use client'
import { useQueryClient, type QueryKey } from '@tanstack/react-query'
import { useContext, useEffect } from 'react'
import { useLatest } from '../dom/use-latest.js'
import { member } from '../json/value.js'
import { CacheContext } from '../react/cache-context.js'
import { ThreadContext } from '../react/context.js'
import { isBusy } from '../thread/status.js'
import type { Thread, ThreadSnapshot, ToolCall } from '../thread/types.js'

/** By a tool's name, the key of the queries that it outdates, or a function that gives any number of keys for a call. */
export type ToolInvalidations = Record<string, QueryKey | ((call: ToolCall) => readonly QueryKey[])>

type Snapshot = ThreadSnapshot<unknown>
type Watchable = Pick<Thread<unknown>, 'getSnapshot' | 'subscribe'>

const hasEnded = (call: ToolCall | undefined) => call?.status === 'complete' || call?.status === 'error'

/** The calls that have just got their result. Those that come with a history or another branch are old. */
function justEnded(now: Snapshot, before: Snapshot): ToolCall[] {
  if (now.toolCalls === before.toolCalls || before.status === 'loading') return []
  return [...now.toolCalls.values()].filter((call) => {
    const earlier = before.toolCalls.get(call.id)
    return hasEnded(call) && !hasEnded(earlier) && (earlier !== undefined || isBusy(before.status))
  })
}

/**
 * Invalidates the app's queries when a tool finishes, on the server or in the page, and also if it fails.
 * It follows `thread`, or else the provider's thread and every thread of the `ThreadCacheProvider`, shown or not.
 *
 * @example
 * useInvalidateOnTool({ addTodo: ['todos'] })
 */
export function useInvalidateOnTool(invalidations: ToolInvalidations, thread?: Watchable): void {
  const client = useQueryClient()
  const shared = useContext(CacheContext)
  const provided = useContext(ThreadContext) as Watchable | undefined
  const cache = thread ? undefined : shared?.cache
  const single = thread ?? (provided && !cache?.has(provided) ? provided : undefined)
  if (!cache && !single)
    throw new TypeError('Pass a thread, or use this hook under a <ThreadProvider> or <ThreadCacheProvider>.')

  const latest = useLatest(invalidations)

  useEffect(() => {
    function compare(now: Snapshot, before: Snapshot) {
      for (const call of justEnded(now, before)) {
        const rule = member(latest.current, call.name) as ToolInvalidations[string] | undefined
        const keys = typeof rule === 'function' ? rule(call) : rule ? [rule] : []
        for (const queryKey of keys) void client.invalidateQueries({ queryKey })
      }
    }
    let previous = single?.getSnapshot()
    const leaveThread = single?.subscribe(() => {
      const before = previous!
      compare((previous = single.getSnapshot()), before)
    })
    const leaveCache = cache?.subscribe(compare)
    return () => {
      leaveThread?.()
      leaveCache?.()
    }
  }, [client, cache, single, latest])
}
