import { createId } from '../protocol/id.js'
import { ThreadConflictError, type SavedThread } from '../thread/saved.js'
import {
  CONTENT,
  FORMAT,
  change,
  checkFormat,
  type Database,
  type Head,
  type ThreadKey,
  type Transaction,
} from './database.js'
import { fromParts, toParts, type PartIndex } from './parts.js'
import { editWaiting, readWaiting } from './waiting.js'

const PREVIEW_CHARS = 80

/** One stored version of a thread. */
interface Version {
  life: string
  root: number
  thread: SavedThread
  index: PartIndex
}

export const newHead = ([scope, id]: ThreadKey): Head => ({
  format: FORMAT,
  scope,
  id,
  updatedAt: Date.now(),
  life: createId(),
})

function previewOf({ messages }: SavedThread): string | undefined {
  const content = messages.find((message) => message.role === 'user')?.content ?? ''
  const text = typeof content === 'string' ? content : content.find((part) => part.type === 'text')?.text
  const line =
    text
      ?.trimStart()
      .slice(0, 4 * PREVIEW_CHARS)
      .replace(/\s+/g, ' ') ?? ''
  // By code point, so that no character is cut in two.
  return Array.from(line).slice(0, PREVIEW_CHARS).join('').trimEnd() || undefined
}

/** Reads and writes the content of threads. It remembers a version for as long as its caller holds it. */
export class Records {
  private readonly versions = new WeakMap<SavedThread, Version>()
  private readonly latest = new Map<string, WeakRef<Version>>()

  async load(database: Database, key: ThreadKey): Promise<SavedThread | undefined> {
    const transaction = database.transaction(CONTENT)
    // A read that fails says so itself.
    transaction.done.catch(() => {})
    const version = await this.read(transaction, key, await transaction.objectStore('threads').get(key))
    const waiting = await readWaiting(transaction, key)
    if (!version || waiting.length === 0) return version?.thread
    const thread = { ...version.thread, queue: [...(version.thread.queue ?? []), ...waiting] }
    this.versions.set(thread, version)
    return thread
  }

  /** Gives whether the list has changed. */
  async save(database: Database, key: ThreadKey, thread: SavedThread, previous?: SavedThread | null) {
    const { version, listed } = await change(database, async (transaction, track) => {
      const parts = transaction.objectStore('parts')
      const old = await transaction.objectStore('threads').get(key)
      // This throws for a record that cannot be read, which is therefore never overwritten.
      const stored = await this.read(transaction, key, old)
      const expected = previous && this.versions.get(previous)
      if (expected !== undefined && (expected?.life !== stored?.life || expected?.root !== stored?.root))
        throw new ThreadConflictError()

      // The saver has seen these, and so has queued, sent or dropped them.
      const seen = [...(previous?.queue ?? []), ...(thread.queue ?? [])].map(({ id }) => id)
      if (seen.length > 0) await editWaiting(transaction, key, { added: [], removed: seen })

      const { root, index, added } = toParts(thread, stored?.index, stored?.root ?? 0)
      const kept = new Set(index.values())
      for (const number of stored ? [stored.root, ...stored.index.values()] : []) {
        if (!kept.has(number)) track(parts.delete([...key, number]))
      }
      for (const [number, text] of added) track(parts.put(text, [...key, number]))

      const lastMessageId = thread.messages.at(-1)?.id
      const head = { ...(old ?? newHead(key)), root, lastMessageId, preview: previewOf(thread) }
      const listed = !old || old.lastMessageId !== lastMessageId || old.preview !== head.preview
      if (listed) head.updatedAt = Date.now()
      track(transaction.objectStore('threads').put(head))
      return { version: { life: head.life, root, thread, index }, listed }
    })
    this.remember(key, version)
    return listed
  }

  private async read<Mode extends IDBTransactionMode>(
    transaction: Transaction<Mode>,
    key: ThreadKey,
    head: Head | undefined,
  ): Promise<Version | undefined> {
    if (head) checkFormat(head)
    if (head?.root === undefined) return undefined
    const { life, root } = head
    const latest = this.latest.get(JSON.stringify(key))?.deref()
    const known = latest?.life === life && latest.root <= root ? latest : undefined
    if (known?.root === root) return known

    const parts = transaction.objectStore('parts')
    const since = IDBKeyRange.bound([...key, known?.root ?? 0], [...key, root])
    const [keys, texts] = await Promise.all([parts.getAllKeys(since), parts.getAll(since)])
    const found = new Map(keys.map(([, , number], position) => [number, texts[position]!]))
    return this.remember(key, { life, root, ...fromParts(root, found, known?.index) })
  }

  private remember(key: ThreadKey, version: Version): Version {
    this.versions.set(version.thread, version)
    this.latest.set(JSON.stringify(key), new WeakRef(version))
    return version
  }
}
