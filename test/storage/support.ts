import { createThread } from 'runwire'
import { expect } from 'vitest'
import { replies, tick } from '../thread/support.ts'

export const user = (id, content = id) => ({ id, role: 'user', content })
export const assistant = (id, content = id) => ({ id, role: 'assistant', content })
export const open = (messageId, delta) => [
  { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
  { type: 'TEXT_MESSAGE_CONTENT', messageId, delta },
]

export function deferred() {
  const handles = {}
  const promise = new Promise((resolve, reject) => Object.assign(handles, { resolve, reject }))
  return Object.assign(promise, handles)
}

/** Lets everything that waits only on promises happen. */
export async function settle() {
  await import('../../src/thread/storage-sync.ts')
  for (let turn = 0; turn < 3; turn++) await tick()
}

function notify(pages) {
  for (const { watchers } of pages) for (const watcher of watchers) watcher()
}

/** One thread's worth of storage as JSON, with a lock, shared by pages that can be closed at any moment. */
export function createDisk() {
  const pages = new Set()
  const waiting = []
  let holder
  const passOn = () => {
    holder = waiting.shift()
    holder?.grant()
  }

  const disk = {
    text: undefined,
    saves: [],
    aside: [],
    /** An error that each save throws. */
    full: undefined,
    read: () => disk.text && JSON.parse(disk.text),

    connect() {
      const page = { watchers: new Set() }
      const dead = new Promise(() => {})
      pages.add(page)
      const storage = {
        async load() {
          if (!pages.has(page)) return dead
          const thread = disk.read()
          return thread && { ...thread, queue: [...thread.queue, ...structuredClone(disk.aside)] }
        },
        async setAside(_id, { added, removed }) {
          if (!pages.has(page)) return dead
          disk.aside = [...disk.aside, ...added].filter(({ id }) => !removed.includes(id))
          notify(pages)
        },
        async save(_id, thread, { previous }) {
          if (!pages.has(page)) return dead
          if (disk.full) throw disk.full
          if (holder?.page !== page) throw new Error('Saved without the lock.')
          disk.text = JSON.stringify(thread)
          disk.saves.push(thread)
          disk.aside = disk.aside.filter((item) => !previous?.queue.some(({ id }) => id === item.id))
          notify([...pages].filter((other) => other !== page))
        },
        lock: (_id, { onStop }) =>
          new Promise((resolve) => {
            if (!pages.has(page)) return
            waiting.push({ page, onStop, grant: () => resolve(() => holder?.page === page && passOn()) })
            if (!holder) passOn()
          }),
        requestStop: () => queueMicrotask(() => holder?.onStop()),
        watch(_id, onChange) {
          page.watchers.add(onChange)
          return () => page.watchers.delete(onChange)
        },
      }
      function close() {
        pages.delete(page)
        waiting.splice(0, Infinity, ...waiting.filter((item) => item.page !== page))
        if (holder?.page === page) passOn()
      }
      return { storage, close, isOpen: () => pages.has(page) }
    },

    get locked() {
      return holder !== undefined
    },
  }
  return disk
}

/** A thread that is watched, as in a page, once it has loaded. */
export async function openTab(source, responses = [], options = {}) {
  const { storage, close } = source.connect?.() ?? { storage: source }
  const transport = replies(...responses)
  const thread = createThread({ transport, storage, threadId: 't', ...options })
  const leave = thread.subscribe(() => {})
  const now = thread.getSnapshot
  await expect.poll(() => now().status).not.toBe('loading')
  await settle()
  const until = (status) => expect.poll(() => now().status).toBe(status)
  return { thread, now, until, close, leave, requests: transport.requests, links: transport.links }
}

/** What a person sees of a thread, as JSON. */
export const view = ({ status, messages, messageInfo, state, toolCalls, interrupts, queue, error }) =>
  JSON.parse(
    JSON.stringify({
      status,
      messages,
      info: messages.map(({ id }) => messageInfo.get(id)),
      state,
      calls: [...toolCalls.values()].map(({ args: _args, ...call }) => call),
      interrupts,
      queue,
      error: error?.message,
    }),
  )
