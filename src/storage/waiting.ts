import type { QueueChange, SavedQueueItem } from '../thread/saved.js'
import type { ThreadKey, Transaction } from './database.js'

// Messages from tabs that wait for the lock are kept beside the thread, so that its holder's saves meet no conflict.

export async function readWaiting<Mode extends IDBTransactionMode>(
  transaction: Transaction<Mode>,
  key: ThreadKey,
): Promise<SavedQueueItem[]> {
  return JSON.parse((await transaction.objectStore('waiting').get(key)) ?? '[]') as SavedQueueItem[]
}

export async function editWaiting(
  transaction: Transaction<'readwrite'>,
  key: ThreadKey,
  { added, removed }: QueueChange,
): Promise<void> {
  const store = transaction.objectStore('waiting')
  const items = [...(await readWaiting(transaction, key)), ...added].filter(({ id }) => !removed.includes(id))
  await (items.length > 0 ? store.put(JSON.stringify(items), key) : store.delete(key))
}
