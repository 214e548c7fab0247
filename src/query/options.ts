import { infiniteQueryOptions, queryOptions } from '@tanstack/react-query'
import { isObject, parseJson } from '../json/value.js'
import { AgentError } from '../protocol/error.js'
import type { AgentCapabilities } from '../protocol/types.js'
import { Exchange } from '../sse/exchange.js'
import { readHistory } from '../thread/history.js'
import { methodOf } from '../thread/removal.js'
import type { SavedThread, StorageContext, ThreadPage, ThreadStorage } from '../thread/saved.js'
import { request, type RequestOptions } from '../transport/request.js'

// No React here, so that a server component or a route's loader can prefetch with these.

export interface ThreadSource extends StorageContext {
  storage: ThreadStorage
}

export interface ThreadListOptions extends ThreadSource {
  /** The default is 30. */
  pageSize?: number | undefined
}

export interface CapabilitiesOptions extends Omit<RequestOptions, 'codec'>, StorageContext {}

type Scope = StorageContext['scope']

const CAPABILITIES_TIMEOUT_MS = 30_000
const CAPABILITIES_STALE_MS = 300_000

/** Every key begins with the scope, so one user's data never answers another's query. */
export const queryKeys = {
  scope: (scope: Scope) => ['runwire', scope ?? null] as const,
  list: (scope: Scope) => [...queryKeys.scope(scope), 'threads'] as const,
  histories: (scope: Scope) => [...queryKeys.scope(scope), 'history'] as const,
  history: (scope: Scope, threadId: string) => [...queryKeys.histories(scope), threadId] as const,
  capabilities: (scope: Scope, url: string | URL) =>
    [...queryKeys.scope(scope), 'capabilities', String(url)] as const,
}

const STORAGE_QUERY = {
  // A storage may be on the device, and must answer offline.
  networkMode: 'always',
  refetchOnReconnect: true,
  // An app-wide `keepPreviousData` would show the last user's threads to the next.
  placeholderData: undefined,
} as const

/** The thread list, a page at a time. */
export const threadListOptions = ({ storage, scope, pageSize = 30 }: ThreadListOptions) =>
  infiniteQueryOptions({
    ...STORAGE_QUERY,
    queryKey: [...queryKeys.list(scope), pageSize] as const,
    queryFn: async ({ pageParam, signal }): Promise<ThreadPage> => {
      const list = methodOf(storage, 'list')
      const page = await list({ scope, cursor: pageParam ?? undefined, limit: pageSize, signal })
      if (!Array.isArray(page?.threads)) throw new TypeError('list must give { threads, nextCursor }.')
      return page
    },
    // Not `undefined`, which would not survive dehydration as JSON.
    initialPageParam: null as string | null,
    getNextPageParam: ({ nextCursor }) => nextCursor || null,
  })

/** A thread as storage has it, or `null` if there is none. It is plain data, and no live thread is made. */
export const threadHistoryOptions = ({ storage, scope, threadId }: ThreadSource & { threadId: string }) =>
  queryOptions({
    ...STORAGE_QUERY,
    queryKey: queryKeys.history(scope, threadId),
    queryFn: async (): Promise<SavedThread | null> => {
      const saved = await readHistory(await storage.load(threadId, { scope }), threadId, {}, () => {})
      // A run in progress holds the token that can stop it, which has no place in a page's HTML.
      return saved && { ...saved, run: undefined }
    },
  })

/** What the agent at `url` says it can do, from a plain `GET`. */
export const capabilitiesOptions = ({ scope, ...http }: CapabilitiesOptions) =>
  queryOptions({
    queryKey: queryKeys.capabilities(scope, http.url),
    staleTime: CAPABILITIES_STALE_MS,
    placeholderData: undefined,
    retry: (failures, error) => failures < 3 && error instanceof AgentError && error.retryable,
    queryFn: async ({ signal }): Promise<AgentCapabilities> => {
      const exchange = new Exchange(signal, CAPABILITIES_TIMEOUT_MS)
      try {
        const response = await request(http, exchange, { headers: { accept: 'application/json' } })
        const found = parseJson(await exchange.wait('Could not read the capabilities', () => response.text()))
        if (isObject(found)) return found
        throw new AgentError(
          'protocol',
          `${String(http.url)} did not answer with a JSON object of capabilities.`,
        )
      } finally {
        exchange.close()
      }
    },
  })
