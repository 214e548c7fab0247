'use client'
import { useMutation, useQueryClient, type InfiniteData, type QueryClient } from '@tanstack/react-query'
import { createId } from '../protocol/id.js'
import { clearThreads, methodOf, removeThread } from '../thread/removal.js'
import type { ThreadPage, ThreadSummary } from '../thread/saved.js'
import { applyEdit, type Edit } from './edits.js'
import { queryKeys, type ThreadSource } from './options.js'
import { useSource } from './source.js'

export interface ThreadMutation<Mutate> {
  /** Shows the change in the list at once, and takes it back if storage refuses. It never rejects: see `error`. */
  mutate: Mutate
  isPending: boolean
  /** Why the last change failed. */
  error: Error | null
  /** Clears `error`. */
  reset: () => void
}

/** The source travels with the edit, so that a later render cannot move it to another user. */
export interface EditVariables extends ThreadSource {
  edit: Edit
}

async function store({ storage, scope, edit }: EditVariables): Promise<unknown> {
  switch (edit.type) {
    case 'create':
      return methodOf(storage, 'create')(edit.thread, { scope })
    case 'rename':
      return methodOf(storage, 'rename')(edit.id, edit.title, { scope })
    case 'remove':
      return removeThread(storage, edit.id, { scope })
    case 'clear':
      return clearThreads(storage, { scope })
  }
}

/** Writes a stored edit into the cache, so that it stays on show even if the list cannot be fetched again. */
async function commit(client: QueryClient, { scope, edit }: EditVariables) {
  const queryKey = queryKeys.list(scope)
  await client.cancelQueries({ queryKey })
  client.setQueriesData<InfiniteData<ThreadPage>>({ queryKey }, (data) => {
    const pages = data?.pages.map((page, index) =>
      edit.type === 'create' && index > 0 ? page : { ...page, threads: applyEdit(page.threads, edit) },
    )
    return data && pages && { ...data, pages }
  })
  if (edit.type === 'remove') void client.resetQueries({ queryKey: queryKeys.history(scope, edit.id) })
  if (edit.type === 'clear') void client.resetQueries({ queryKey: queryKeys.histories(scope) })
  void client.invalidateQueries({ queryKey })
}

function useEdit(given: Partial<ThreadSource> | undefined) {
  const client = useQueryClient()
  const source = useSource(given)
  const { mutateAsync, isPending, error, reset } = useMutation({
    mutationKey: queryKeys.list(source.scope),
    networkMode: 'always',
    // A retry could go out under the next user's credentials.
    retry: false,
    mutationFn: store,
    onSuccess: (_result, variables) => commit(client, variables),
  })
  const send = (edit: Edit): Promise<boolean> =>
    mutateAsync({ ...source, edit }).then(
      () => true,
      () => false,
    )
  return { send, isPending, error, reset }
}

/** Adds an empty thread. `mutate` gives its id at once. A thread's first message adds it too, with no need for this. */
export function useCreateThread(
  source?: Partial<ThreadSource>,
): ThreadMutation<(thread?: Partial<ThreadSummary>) => string> {
  const { send, ...state } = useEdit(source)
  function mutate({ id = createId(), title }: Partial<ThreadSummary> = {}) {
    void send({ type: 'create', thread: { id, title, updatedAt: Date.now() } })
    return id
  }
  return { ...state, mutate }
}

/** `mutate` resolves to whether the title was stored. */
export function useRenameThread(
  source?: Partial<ThreadSource>,
): ThreadMutation<(threadId: string, title: string) => Promise<boolean>> {
  const { send, ...state } = useEdit(source)
  return { ...state, mutate: (id, title) => send({ type: 'rename', id, title }) }
}

/** Stops a thread if it is running, and deletes it. `mutate` resolves to whether it is gone. */
export function useRemoveThread(
  source?: Partial<ThreadSource>,
): ThreadMutation<(threadId: string) => Promise<boolean>> {
  const { send, ...state } = useEdit(source)
  return { ...state, mutate: (id) => send({ type: 'remove', id }) }
}

/** Deletes every thread of the scope, from storage, from memory and from the query cache. */
export function useClearThreads(source?: Partial<ThreadSource>): ThreadMutation<() => Promise<boolean>> {
  const { send, ...state } = useEdit(source)
  return { ...state, mutate: () => send({ type: 'clear' }) }
}
