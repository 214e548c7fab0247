// @vitest-environment jsdom
import { keepPreviousData, onlineManager, useQuery } from '@tanstack/react-query'
import { act, cleanup, renderHook, waitFor } from '@testing-library/react'
import {
  useClearThreads,
  useCreateThread,
  useInvalidateOnTool,
  useRemoveThread,
  useRenameThread,
  useThreadHistory,
  useThreadList,
} from 'runwire/query'
import { useAgentRun } from 'runwire/react'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { deferred } from '../storage/support.ts'
import { call, channel, finished, replies, result, run, started } from '../thread/support.ts'
import { createBackend, createClient, providers } from './support.tsx'

afterEach(cleanup)
const eventually = (check) => waitFor(check, { timeout: 15_000 })

async function renderList(storage, options = {}) {
  const { result: hooks } = renderHook(
    () => ({
      list: useThreadList(options),
      history: useThreadHistory('a'),
      create: useCreateThread(),
      rename: useRenameThread(),
      remove: useRemoveThread(),
      clear: useClearThreads(),
    }),
    { wrapper: providers({ storage, scope: 'ann' }) },
  )
  const shows = (titles) =>
    eventually(() => expect(hooks.current.list.threads.map(({ title }) => title)).toEqual(titles))
  await eventually(() => expect(hooks.current.list.loading).toBe(false))
  return { hooks, shows }
}

describe('the thread list', () => {
  it('pages, and shows once a thread that moved between pages', async () => {
    const titles = { ann: { a: 'A', b: 'B', c: 'C' } }
    const { hooks, shows } = await renderList(createBackend(titles), { pageSize: 2 })
    await shows(['A', 'B'])
    expect(hooks.current.list.hasMore).toBe(true)
    titles.ann = { new: 'New', ...titles.ann }
    act(hooks.current.list.loadMore)
    await shows(['A', 'B', 'C'])
    expect(hooks.current.list.hasMore).toBe(false)
  })

  it('works offline, and names what is wrong with a list', async () => {
    onlineManager.setOnline(false)
    const { hooks } = await renderList({ load() {}, list: () => [] }).finally(() =>
      onlineManager.setOnline(true),
    )
    expect(hooks.current.list.error.message).toBe('list must give { threads, nextCursor }.')
  })

  it('shows edits at once, and takes back only the one that fails', async () => {
    const storage = createBackend({ ann: { a: 'A', b: 'B' } })
    const { hooks, shows } = await renderList(storage)
    const [creating, renaming] = [deferred(), deferred()]
    const create = storage.create.getMockImplementation()
    storage.create.mockImplementation((...args) => creating.then(() => create(...args)))
    storage.rename.mockReturnValue(renaming)

    const renamed = vi.fn()
    let id
    act(() => {
      void hooks.current.rename.mutate('a', 'Renamed').then(renamed)
      id = hooks.current.create.mutate({ title: 'New' })
    })
    await shows(['New', 'Renamed', 'B'])
    // This one's refetch comes while the others are pending.
    await act(() => hooks.current.remove.mutate('b'))
    await shows(['New', 'Renamed'])
    renaming.reject(new Error('Forbidden'))
    await shows(['New', 'A'])
    expect([renamed.mock.lastCall[0], hooks.current.rename.error.message]).toEqual([false, 'Forbidden'])

    storage.list.mockRejectedValue(new Error('Down'))
    creating.resolve()
    await eventually(() => expect(hooks.current.list.error?.message).toBe('Down'))
    await shows(['New', 'A'])
    expect(hooks.current.list.threads[0].id).toBe(id)
  })

  it('clears one scope, histories included', async () => {
    const titles = { ann: { a: 'A' }, bob: { b: 'B' } }
    const { hooks, shows } = await renderList(createBackend(titles))
    await eventually(() => expect(hooks.current.history.data?.messages).toHaveLength(1))
    await act(hooks.current.clear.mutate)
    await shows([])
    await eventually(() => expect(hooks.current.history.data).toBeNull())
    expect(titles.bob).toEqual({ b: 'B' })
  })

  it('never shows the last user’s threads, even where the app keeps previous data', async () => {
    const storage = createBackend({ ann: { a: 'A' }, bob: { b: 'B' } })
    const seen = []
    const { rerender } = renderHook(
      (scope) => seen.push(...useThreadList({ storage, scope }).threads.map(({ id }) => `${scope}:${id}`)),
      { initialProps: 'ann', wrapper: providers({}, createClient({ placeholderData: keepPreviousData })) },
    )
    await eventually(() => expect(seen).toContain('ann:a'))
    rerender('bob')
    await eventually(() => expect(seen).toContain('bob:b'))
    expect(seen).not.toContain('bob:a')
  })

  it('fetches a backend’s list again after a run', async () => {
    const titles = {}
    const transport = replies(() => ((titles.ann = { t: 'Titled by the server' }), run()))
    const { result: hooks } = renderHook(
      () => ({ list: useThreadList(), chat: useAgentRun({ transport, threadId: 't' }) }),
      { wrapper: providers({ storage: createBackend(titles), scope: 'ann' }) },
    )
    await eventually(() => expect(hooks.current.list.loading).toBe(false))
    await act(() => hooks.current.chat.sendMessage('Hi'))
    await eventually(() =>
      expect(hooks.current.list.threads).toEqual([{ id: 't', title: 'Titled by the server' }]),
    )
  })
})

describe('useInvalidateOnTool', () => {
  function renderTodos(transport, { own = false, ...options } = {}) {
    const client = createClient({ staleTime: Infinity })
    client.setQueryData(['todos', 7], 0)
    const queryFn = vi.fn(() => 1)
    const hook = renderHook(
      (threadId) => {
        const chat = useAgentRun({ transport, threadId, ...options })
        useQuery({ queryKey: ['todos', 7], queryFn })
        useInvalidateOnTool(
          { add: ['todos'], edit: ({ args }) => [['todos', args.id]] },
          own ? chat.thread : undefined,
        )
        return chat
      },
      { initialProps: 'a', wrapper: providers({}, client) },
    )
    return { ...hook, queryFn }
  }

  it.each([false, true])('fires once for each named tool that ends (given a thread: %s)', async (own) => {
    const transport = replies(
      run(call('1', 'other'), result('1', 'ok'), call('2', 'constructor'), result('2', 'ok')),
      run(call('3', 'edit', '{"id":8}'), result('3', 'ok')),
      run(call('4', 'edit', '{"id":7}'), result('4', 'ok')),
      run(call('5', 'add')),
    )
    const { result: chat, queryFn } = renderTodos(transport, { own, tools: [{ name: 'add', execute() {} }] })
    for (const fetches of [0, 0, 1, 2, 2]) {
      await act(() => chat.current.sendMessage('Go'))
      expect(queryFn).toHaveBeenCalledTimes(fetches)
    }
  })

  it('fires for a thread that is no longer shown, and not for a history', async () => {
    const reply = channel()
    const toolCalls = [{ id: 'old', type: 'function', function: { name: 'add', arguments: '{}' } }]
    const messages = [
      { id: 'a', role: 'assistant', toolCalls },
      { id: 'r', role: 'tool', toolCallId: 'old', content: 'ok' },
    ]
    const storage = { load: () => ({ messages }) }
    const { result: chat, rerender, queryFn } = renderTodos(replies(reply), { storage })
    act(() => void chat.current.sendMessage('Go'))
    await eventually(() => expect(chat.current.status).toBe('submitted'))
    await act(() => reply.send(started(), call('new', 'add')))
    rerender('b')
    await eventually(() => expect(chat.current.status).toBe('ready'))
    expect(queryFn).not.toHaveBeenCalled()
    await act(() => reply.close(result('new', 'ok'), finished()))
    expect(queryFn).toHaveBeenCalledOnce()
  })
})
