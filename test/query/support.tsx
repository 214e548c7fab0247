import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { ThreadCacheProvider } from 'runwire/react'
import { vi } from 'vitest'

/** An app's own backend as a few functions. `titles` has each scope's titles by thread id. */
export function createBackend(titles = {}) {
  const of = ({ scope }) => (titles[scope] ??= {})
  return {
    load: vi.fn(async (id, context) =>
      id in of(context) ? { messages: [{ id: 'u', role: 'user', content: of(context)[id] }] } : undefined,
    ),
    list: vi.fn(async ({ cursor = 0, limit, ...context }) => {
      const all = Object.entries(of(context)).map(([id, title]) => ({ id, title }))
      const end = Number(cursor) + limit
      return { threads: all.slice(Number(cursor), end), nextCursor: end < all.length ? String(end) : null }
    }),
    create: vi.fn(
      async ({ id, title }, context) => (titles[context.scope] = { [id]: title, ...of(context) }),
    ),
    rename: vi.fn(async (id, title, context) => (of(context)[id] = title)),
    remove: vi.fn(async (id, context) => delete of(context)[id]),
    clear: vi.fn(async ({ scope }) => delete titles[scope]),
  }
}

export const createClient = (queries = {}) =>
  new QueryClient({ defaultOptions: { queries: { retry: false, ...queries } } })

export const providers =
  (props = {}, client = createClient()) =>
  ({ children }) => (
    <StrictMode>
      <QueryClientProvider client={client}>
        <ThreadCacheProvider {...props}>{children}</ThreadCacheProvider>
      </QueryClientProvider>
    </StrictMode>
  )
