import { clearThreads, createThread, removeThread, ThreadConflictError } from 'runwire'
import { describe, expect, it, vi } from 'vitest'
import { call, channel, codes, contents, interrupted, run, setUp, started, text } from '../thread/support.ts'
import { assistant, createDisk, deferred, open, openTab, settle, user } from './support.ts'

const history = { messages: [user('u1'), assistant('a1')], state: { count: 1 } }
const streamOf = (events) => ({
  async *load() {
    yield* events
  },
})

describe('a thread that the backend keeps', () => {
  it('loads nothing until it is used', async () => {
    const load = vi.fn()
    const { now } = setUp([], { storage: { load } })
    await settle()
    expect(now().status).toBe('loading')
    expect(load).not.toHaveBeenCalled()
  })

  it('L5: holds a message until the history is there, and sends the ids unchanged', async () => {
    const loading = deferred()
    const load = vi.fn(() => loading)
    const { thread, requests, now } = setUp([], { storage: { load }, threadId: 't', scope: 'ann' })
    const sent = thread.sendMessage('Next')
    thread.setState((draft) => void (draft.note = 'mine'))
    await settle()
    expect([requests, now().queue.length, now().status]).toEqual([[], 1, 'loading'])
    loading.resolve(history)
    expect((await sent).outcome.type).toBe('success')
    expect(load.mock.calls).toEqual([['t', { scope: 'ann' }]])
    expect(requests[0].messages).toMatchObject([...history.messages, { content: 'Next' }])
    expect(requests[0].state).toEqual({ count: 1, note: 'mine' })
  })

  it('sends and saves nothing after a failed load, until a retry succeeds', async () => {
    const load = vi.fn().mockRejectedValueOnce(new Error('503')).mockRejectedValueOnce(new Error('504'))
    const [save, onError] = [vi.fn(), vi.fn()]
    const { thread, requests, now } = setUp([], { storage: { load, save }, onError })
    expect((await thread.sendMessage('One')).outcome.error.message).toMatch(/could not be loaded: 503/)
    expect((await thread.sendMessage('Two')).outcome.type).toBe('error')
    await thread.regenerate()
    thread.reset()
    await thread.retry()
    expect([now().status, now().error.message]).toEqual(['error', expect.stringContaining('504')])
    expect([requests, save.mock.calls, onError.mock.calls.length]).toEqual([[], [], 2])

    load.mockResolvedValue(history)
    await thread.retry()
    await expect.poll(() => contents(now())).toEqual(['u1', 'a1', 'One', 'Reply 1', 'Two', 'Reply 2'])
  })

  it('starts no run when a load is retried with nothing queued', async () => {
    const load = vi
      .fn()
      .mockRejectedValueOnce(new Error('503'))
      .mockResolvedValue({ messages: [user('u')] })
    const { thread, requests, now } = await openTab({ load })
    await thread.retry()
    expect([now().status, contents(now()), requests]).toEqual(['ready', ['u'], []])
  })

  it('keeps, and does not send, a message that Stop overtook', async () => {
    const loading = deferred()
    const save = vi.fn()
    const { thread, requests } = setUp([], { storage: { load: () => loading, save } })
    const sent = thread.sendMessage('Next')
    thread.stop()
    expect((await sent).outcome.type).toBe('cancelled')
    loading.resolve(history)
    await settle()
    expect(requests).toEqual([])
    expect(save.mock.lastCall[1]).toMatchObject({ ...history, queue: [{ message: { content: 'Next' } }] })
  })

  it.each([[[user('u')]], ['<html>'], [{ items: [] }], [{ messages: [{ role: 'user' }] }]])(
    'refuses %j as a history',
    async (found) => {
      const { now } = await openTab({ load: () => found })
      expect(now().status).toBe('error')
      expect(now().error.message).toMatch(/must give \{ messages \}|\/0\/id/)
    },
  )

  it('reads null as absent', async () => {
    const found = { messages: [{ ...user('u'), name: null }], state: null, interrupts: null, queue: null }
    const { now } = await openTab({ load: () => found }, [], { initialState: { items: [] } })
    expect(now()).toMatchObject({ status: 'ready', messages: [user('u')], state: { items: [] } })
  })

  it('starts from the initial messages if there is no history, and saves nothing for being opened', async () => {
    const save = vi.fn()
    const { thread, now } = await openTab({ load: () => null, save }, [], {
      initialMessages: [assistant('hi')],
    })
    thread.stop()
    await settle()
    expect([contents(now()), save.mock.calls]).toEqual([['hi'], []])
  })

  it('L10: restores an open interrupt, which can be answered', async () => {
    const found = { ...history, interrupts: [{ id: 'i', reason: 'confirm' }] }
    const { thread, requests, now } = await openTab({ load: () => found })
    expect(now().status).toBe('waiting')
    await thread.answer('i', { status: 'resolved', payload: true })
    expect(requests[0].resume).toEqual([{ interruptId: 'i', status: 'resolved', payload: true }])
  })

  it('follows a backend that says when a thread has changed, but not in the middle of a run', async () => {
    const reply = channel()
    let found = history
    let notify
    const storage = { load: () => found, watch: (_id, onChange) => ((notify = onChange), () => {}) }
    const { thread, now } = await openTab(storage, [reply])
    void thread.sendMessage('Next')
    await reply.send(started(), open('a2', 'Live'))
    found = { messages: [...now().messages, user('elsewhere')] }
    notify()
    await settle()
    expect(contents(now())).toEqual(['u1', 'a1', 'Next', 'Live'])
    thread.stop()
    await expect.poll(() => contents(now()).at(-1)).toBe('elsewhere')
  })
})

describe('a history given as events', () => {
  const failed = [started('r1'), ...text('a1', 'Half'), { type: 'RUN_ERROR', message: 'Down' }]

  it('E11: loads past a failed run, and runs no tool', async () => {
    const execute = vi.fn()
    const onEvent = vi.fn()
    const state = { type: 'STATE_SNAPSHOT', snapshot: { count: 2 } }
    const storage = streamOf([failed, ...run(state, call('c', 'pay'))])
    const { now, requests } = await openTab(storage, [], { tools: [{ name: 'pay', execute }], onEvent })
    expect(now()).toMatchObject({ status: 'ready', state: { count: 2 } })
    expect([now().toolCalls.get('c').status, now().runs.size]).toEqual(['unknown', 2])
    expect([execute.mock.calls, onEvent.mock.calls, requests]).toEqual([[], [], []])
  })

  it('shows the error of a last run that failed', async () => {
    const { now } = await openTab(streamOf(failed))
    expect([now().error.message, contents(now())]).toEqual(['Down', ['Half']])
  })

  it('takes bare snapshots, and an interrupt at the end', async () => {
    const snapshot = { type: 'MESSAGES_SNAPSHOT', messages: history.messages }
    expect((await openTab(streamOf([snapshot]))).now()).toMatchObject({
      status: 'ready',
      messages: history.messages,
    })
    const asked = await openTab(streamOf(interrupted([{ id: 'i', reason: 'confirm' }], snapshot)))
    expect(asked.now()).toMatchObject({ status: 'waiting', interrupts: [{ id: 'i' }] })
  })

  it('refuses a stream that was cut, which would be a short history', async () => {
    const { thread, now, requests } = await openTab(streamOf([started(), ...text('a', 'Half')]))
    await thread.sendMessage('Next')
    expect([now().error.message, now().messages, requests]).toEqual([expect.stringMatching(/middle/), [], []])
  })
})

describe('saving', () => {
  it('does not save per token', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    try {
      const save = vi.fn()
      async function* transport() {
        yield [started(), ...open('a', '')]
        for (let token = 0; token < 500; token++) {
          await new Promise((resolve) => setTimeout(resolve, 10))
          yield { type: 'TEXT_MESSAGE_CONTENT', messageId: 'a', delta: 'x' }
        }
      }
      await import('../../src/thread/storage-sync.ts')
      const thread = createThread({ transport, storage: { load: () => undefined, save } })
      void thread.sendMessage('Hi')
      await vi.waitFor(() => expect(save).toHaveBeenCalled())
      await vi.advanceTimersByTimeAsync(6000)
      expect(save.mock.calls.length).toBeGreaterThan(4)
      expect(save.mock.calls.length).toBeLessThan(10)
      expect(save.mock.lastCall[1].messages[1].content).toHaveLength(500)
    } finally {
      vi.useRealTimers()
    }
  })

  it('reports a failed save once, goes on, and saves by itself when it can', async () => {
    const disk = createDisk()
    const { thread, now } = await openTab(disk)
    disk.full = new Error('Quota exceeded')
    await thread.sendMessage('One')
    await thread.sendMessage('Two')
    await settle()
    expect(contents(now())).toEqual(['One', 'Reply 1', 'Two', 'Reply 2'])
    expect([codes(now()), now().status]).toEqual([['save-failed'], 'ready'])
    expect(now().diagnostics[0].message).toContain('Quota exceeded')
    disk.full = undefined
    await expect.poll(() => disk.read()?.messages).toEqual(now().messages)
  })

  it('keeps both sides when a backend without a lock refuses a stale save', async () => {
    let stored = history
    const storage = {
      load: () => stored,
      save(_id, thread, { previous }) {
        if (previous !== stored) throw new ThreadConflictError()
        stored = thread
      },
    }
    const [phone, laptop] = [await openTab(storage), await openTab(storage, [channel()])]
    await phone.thread.sendMessage('Phone')
    await settle()
    await laptop.thread.sendMessage('Laptop')
    await expect.poll(() => contents(stored)).toEqual(['u1', 'a1', 'Laptop'])
    expect(contents(stored.forks[0].versions[0])).toEqual(['Phone', 'Reply 1'])
  })
})

describe('deleting from a backend', () => {
  function backend() {
    const threads = new Map()
    const storage = {
      load: (id, { scope }) => threads.get(`${scope}/${id}`),
      save: (id, thread, { scope }) => settle().then(() => threads.set(`${scope}/${id}`, thread)),
      remove: (id, { scope }) => threads.delete(`${scope}/${id}`),
      clear: ({ scope }) => threads.forEach((_, key) => key.startsWith(`${scope}/`) && threads.delete(key)),
    }
    return { threads, storage }
  }

  it('stops a running thread first, so that no late save brings it back', async () => {
    const { threads, storage } = backend()
    const reply = channel()
    const { thread, now, links, requests } = await openTab(storage, [reply])
    void thread.sendMessage('Secret')
    void thread.sendMessage('Queued')
    await reply.send(started(), open('a', 'Half'))
    await removeThread(storage, 't')
    thread.stop()
    await settle().then(settle)
    expect([threads.size, now().messages, now().queue, links[0].signal.aborted]).toEqual([0, [], [], true])
    await thread.sendMessage('Afresh')
    expect(contents(requests[1])).toEqual(['Afresh'])
  })

  it('clears one scope only', async () => {
    const { threads, storage } = backend()
    const [ann, bob] = [
      await openTab(storage, [], { scope: 'ann' }),
      await openTab(storage, [], { scope: 'bob' }),
    ]
    await Promise.all([ann.thread.sendMessage('A'), bob.thread.sendMessage('B')])
    await clearThreads(storage, { scope: 'ann' })
    await expect.poll(() => [...threads.keys()]).toEqual(['bob/t'])
    expect([ann.now().messages.length, bob.now().messages.length]).toEqual([0, 2])
  })

  it('names the method that a storage lacks', async () => {
    await expect(removeThread({ load() {} }, 't')).rejects.toThrow('This storage has no remove method.')
  })
})
