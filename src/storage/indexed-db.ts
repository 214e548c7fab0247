import type { SavedThread, StorageContext, ThreadPage, ThreadStorage } from '../thread/saved.js'
import { createChannel, isAbout } from './channel.js'
import { CONTENT, change, checkFormat, connect, startingWith, type Head, type ThreadKey } from './database.js'
import { takeStoredLock, takeWebLock } from './locks.js'
import { Records, newHead } from './records.js'
import { editWaiting } from './waiting.js'

export interface IndexedDbStorageOptions {
  /** The database's name. The default is `runwire`. */
  name?: string
}

type Method<Name extends keyof ThreadStorage, Result> = (
  ...args: Parameters<NonNullable<ThreadStorage[Name]>>
) => Promise<Result>

/** A `ThreadStorage` with every method. */
export interface IndexedDbStorage extends Required<ThreadStorage> {
  load: Method<'load', SavedThread | undefined>
  save: Method<'save', void>
  setAside: Method<'setAside', void>
  list: Method<'list', ThreadPage>
  create: Method<'create', void>
  rename: Method<'rename', void>
  remove: Method<'remove', void>
  clear: Method<'clear', void>
}

const scopeKey = ({ scope }: StorageContext) => scope ?? 0
const keyOf = (threadId: string, context: StorageContext): ThreadKey => [scopeKey(context), threadId]

function existing(head: Head | undefined, threadId: string): Head {
  if (!head) throw new Error(`There is no thread "${threadId}".`)
  checkFormat(head)
  return head
}

/**
 * Keeps threads in the browser, and in step between its tabs. It touches nothing until a thread uses it, so a module
 * that also runs on a server may create it.
 *
 * @example
 * const storage = indexedDbStorage()
 * <Chat url="/api/agent" threadId="main" storage={storage} />
 */
export function indexedDbStorage({ name = 'runwire' }: IndexedDbStorageOptions = {}): IndexedDbStorage {
  const open = connect(name)
  const records = new Records()
  const nameOf = (...key: unknown[]) => `runwire:${JSON.stringify([name, ...key])}`
  const channelOf = (context: StorageContext) => createChannel(nameOf(scopeKey(context)))

  async function editHead(threadId: string, context: StorageContext, edit: (head?: Head) => Head) {
    await change(await open(), async (transaction) => {
      const threads = transaction.objectStore('threads')
      const head = await threads.get(keyOf(threadId, context))
      if (head) checkFormat(head)
      await threads.put(edit(head))
    })
    channelOf(context).post({ type: 'listed', threadId })
  }

  /** Deletes one thread, or with no id all of the scope's. */
  async function erase(context: StorageContext, threadId?: string) {
    const range = threadId === undefined ? [scopeKey(context)] : keyOf(threadId, context)
    await change(await open(), async (transaction) => {
      await Promise.all(CONTENT.map((store) => transaction.objectStore(store).delete(startingWith(...range))))
    })
    channelOf(context).post({ type: 'stop', threadId })
    channelOf(context).post({ type: 'changed', threadId, listed: true })
  }

  return {
    load: async (threadId, context) => records.load(await open(), keyOf(threadId, context)),

    async save(threadId, thread, context) {
      const listed = await records.save(await open(), keyOf(threadId, context), thread, context.previous)
      channelOf(context).post({ type: 'changed', threadId, listed })
    },

    async lock(threadId, context) {
      const key = keyOf(threadId, context)
      const channel = channelOf(context)
      const release = await (globalThis.navigator?.locks
        ? takeWebLock(nameOf(...key))
        : takeStoredLock(open, channel, key))
      const close = channel.listen((notice) => {
        if (notice.type === 'stop' && isAbout(notice, threadId)) context.onStop?.()
      })
      return () => {
        close()
        release()
      }
    },

    async setAside(threadId, queueChange, context) {
      const key = keyOf(threadId, context)
      await change(await open(), async (transaction) => {
        existing(await transaction.objectStore('threads').get(key), threadId)
        await editWaiting(transaction, key, queueChange)
      })
      channelOf(context).post({ type: 'changed', threadId, listed: false })
    },

    requestStop: (threadId, context) => channelOf(context).post({ type: 'stop', threadId }),

    watch: (threadId, onChange, context) =>
      channelOf(context).listen((notice) => {
        if (notice.type === 'changed' && isAbout(notice, threadId)) onChange()
      }),

    watchList: (onChange, context) =>
      channelOf(context).listen((notice) => {
        if (notice.type === 'listed' || (notice.type === 'changed' && notice.listed)) onChange()
      }),

    async list({ cursor, limit, ...context }) {
      const database = await open()
      const scope = scopeKey(context)
      const before = cursor === undefined ? [[]] : (JSON.parse(cursor) as [updatedAt: number, id: string])
      const range = IDBKeyRange.bound([scope], [scope, ...before], false, true)
      const heads: Head[] = []
      let more = false
      for await (const { value } of database
        .transaction('threads')
        .store.index('recent')
        .iterate(range, 'prev')) {
        if ((more = heads.length >= limit)) break
        heads.push(value)
      }
      const last = heads.at(-1)
      return {
        threads: heads.map(({ id, title, preview, updatedAt }) => ({
          id,
          title: title || preview,
          updatedAt,
        })),
        nextCursor: more && last ? JSON.stringify([last.updatedAt, last.id]) : undefined,
      }
    },

    create: ({ id, title }, context) =>
      editHead(id, context, (head = newHead(keyOf(id, context))) => ({
        ...head,
        title: title ?? head.title,
      })),

    rename: (threadId, title, context) =>
      editHead(threadId, context, (head) => ({ ...existing(head, threadId), title })),

    remove: (threadId, context) => erase(context, threadId),
    clear: (context) => erase(context),
  }
}
