// @vitest-environment jsdom
import { act, cleanup, renderHook, waitFor } from '@testing-library/react'
import { isStop } from 'runwire'
import { useAgentRun, useThreadStatus } from 'runwire/react'
import { afterEach, expect, it, vi } from 'vitest'
import { createDisk, open, openTab, settle } from '../storage/support.ts'
import { channel, contents, finished, replies, started, tick } from '../thread/support.ts'
import { providers } from './support.tsx'

afterEach(cleanup)

/** A hook on thread `a`, in the middle of a reply. */
async function renderRunning(cache, options) {
  const reply = channel()
  const transport = replies(reply)
  const hook = renderHook(
    (props) => ({ chat: useAgentRun({ transport, ...props }), statusOfA: useThreadStatus('a') }),
    { initialProps: { threadId: 'a', ...options }, wrapper: providers(cache) },
  )
  const { thread } = hook.result.current.chat
  act(() => void thread.sendMessage('Hi'))
  await act(settle)
  await act(() => reply.send(started(), open('m', 'Hel')))
  const show = (props) => act(async () => (hook.rerender(props), tick()))
  return { ...hook, show, thread, reply, transport }
}

it('keeps a thread running and saving while another is shown', async () => {
  const save = vi.fn()
  const { result, show, thread, reply } = await renderRunning({ storage: { load() {}, save }, scope: 'ann' })
  await show({ threadId: 'b' })
  expect([result.current.chat.messages, result.current.statusOfA]).toEqual([[], 'streaming'])
  await act(() => reply.close({ type: 'TEXT_MESSAGE_CONTENT', messageId: 'm', delta: 'lo' }, finished()))
  expect(result.current.statusOfA).toBe('ready')
  expect(save.mock.lastCall).toMatchObject(['a', { messages: [{}, { content: 'Hello' }] }, { scope: 'ann' }])
  await show({ threadId: 'a' })
  expect(result.current.chat.thread).toBe(thread)
})

it('finds a thread again by the id that it gave itself', async () => {
  const { result, show, thread } = await renderRunning({}, { threadId: undefined })
  await show({ threadId: 'b' })
  await show({ threadId: thread.getSnapshot().threadId })
  expect(contents(result.current.chat)).toEqual(['Hi', 'Hel'])
})

it('shares one thread between two hooks', () => {
  const options = { transport: replies(), threadId: 'a' }
  const { result } = renderHook(() => [useAgentRun(options), useAgentRun(options)], { wrapper: providers() })
  expect(result.current[0].thread).toBe(result.current[1].thread)
})

it.each([{ idleMs: 1 }, { maxIdle: 0 }])(
  'releases a thread once it is idle, and no sooner (%j)',
  async (cache) => {
    const { result, show, thread, reply } = await renderRunning(cache)
    await show({ threadId: 'b' })
    await act(settle)
    expect(result.current.statusOfA).toBe('streaming')
    await act(() => reply.close(finished()))
    await waitFor(() => expect(result.current.statusOfA).toBeUndefined(), { timeout: 15_000 })
    await show({ threadId: 'a' })
    expect(result.current.chat.thread).not.toBe(thread)
  },
)

it('catches an idle thread up with another tab when it is shown again', async () => {
  const disk = createDisk()
  const { result, show, reply } = await renderRunning({}, { storage: disk.connect().storage })
  await show({ threadId: 'b' })
  await act(() => reply.close(finished()))
  await (await openTab(disk)).thread.sendMessage('Elsewhere')
  await show({ threadId: 'a' })
  await act(settle)
  expect(contents(result.current.chat)).toEqual(['Hi', 'Hel', 'Elsewhere', 'Reply 1'])
})

it('stops the threads behind the shown one when a hook’s scope changes', async () => {
  const { result, show, thread, transport } = await renderRunning({}, { scope: 'ann' })
  void thread.sendMessage('Queued')
  await show({ threadId: 'b', scope: 'ann' })
  await show({ threadId: 'a', scope: 'bob' })
  expect([isStop(transport.links[0].signal), transport.requests.length]).toEqual([true, 1])
  expect([result.current.chat.messages, result.current.chat.queue]).toEqual([[], []])
})

it('stops every thread when the provider unmounts', async () => {
  const { show, unmount, transport } = await renderRunning({})
  await show({ threadId: 'b' })
  unmount()
  await tick()
  expect(isStop(transport.links[0].signal)).toBe(true)
})

it.each([providers(), undefined])('spares another tab’s run when it unmounts', async (wrapper) => {
  const disk = createDisk()
  const other = await openTab(disk, [channel()])
  void other.thread.sendMessage('Hi')
  const options = { transport: replies(), threadId: 't', storage: disk.connect().storage }
  const { result, unmount } = renderHook(() => useAgentRun(options), { wrapper })
  await act(settle)
  expect(result.current.status).toBe('streaming')
  unmount()
  await settle()
  expect(other.links[0].signal.aborted).toBe(false)
})
