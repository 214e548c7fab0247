import { openDB, type DBSchema, type IDBPDatabase, type IDBPTransaction } from 'idb'

export const FORMAT = 1

/** A key cannot be `undefined`, and no user's id is a number. */
export type ScopeKey = string | 0
export type ThreadKey = [scope: ScopeKey, threadId: string]

/** A thread's entry in the list, and the way to its content. */
export interface Head {
  /** Of this record and of the thread's parts. */
  format: number
  scope: ScopeKey
  id: string
  title?: string | undefined
  /** The start of the first question, which stands in for a title. */
  preview?: string | undefined
  /** When a message was last added. */
  updatedAt: number
  lastMessageId?: string | undefined
  /** Tells this thread from a deleted one with the same id. */
  life: string
  /** The number of the part that the others hang from. Each save has a higher one. Absent before the first. */
  root?: number
}

interface Schema extends DBSchema {
  threads: { key: ThreadKey; value: Head; indexes: { recent: [ScopeKey, number, string] } }
  /** JSON texts. */
  parts: { key: [...ThreadKey, number]; value: string }
  /** Queued messages, as a JSON list, from tabs that wait for the lock. */
  waiting: { key: ThreadKey; value: string }
  /** Who holds a thread, where there are no Web Locks. */
  locks: { key: ThreadKey; value: string }
}

export const CONTENT: ['threads', 'parts', 'waiting'] = ['threads', 'parts', 'waiting']

export type Database = IDBPDatabase<Schema>
export type Transaction<Mode extends IDBTransactionMode> = IDBPTransaction<Schema, typeof CONTENT, Mode>

/** Every key that begins with `prefix`. An array sorts after any string or number. */
export const startingWith = (...prefix: IDBValidKey[]): IDBKeyRange =>
  IDBKeyRange.bound(prefix, [...prefix, []])

export function checkFormat({ format }: Head): void {
  if (format === FORMAT) return
  throw new Error(
    format > FORMAT
      ? `It was saved in format ${format} by a newer version of this app. Reload the page.`
      : 'Its record has no known format.',
  )
}

/** Gives a function that opens the database on first use, and again after the browser or another tab has closed it. */
export function connect(name: string): () => Promise<Database> {
  let opening: Promise<Database> | undefined
  const forget = () => void (opening = undefined)

  async function open() {
    if (typeof indexedDB === 'undefined') throw new Error('There is no IndexedDB here.')
    const database: Database = await openDB<Schema>(name, 1, {
      upgrade(created) {
        const threads = created.createObjectStore('threads', { keyPath: ['scope', 'id'] })
        threads.createIndex('recent', ['scope', 'updatedAt', 'id'])
        created.createObjectStore('parts')
        created.createObjectStore('waiting')
        created.createObjectStore('locks')
      },
      blocking() {
        database.close()
        forget()
      },
      terminated: forget,
    })
    return database
  }

  return () =>
    (opening ??= open().catch((error: unknown) => {
      forget()
      throw error
    }))
}

/** Runs `work` in one transaction, which is undone if it throws. It may leave its writes unawaited. */
export async function change<Value>(
  database: Database,
  work: (transaction: Transaction<'readwrite'>, track: (write: Promise<unknown>) => void) => Promise<Value>,
): Promise<Value> {
  const transaction = database.transaction(CONTENT, 'readwrite')
  // A write that fails aborts the transaction, whose error says why.
  const track = (write: Promise<unknown>) => void write.catch(() => {})
  track(transaction.done)
  const value = await work(transaction, track).catch((error: unknown) => {
    if (!transaction.error) transaction.abort()
    throw error
  })
  // Otherwise the commit waits for the page to hear of each write, which a page that is closing never does.
  transaction.commit()
  await transaction.done
  return value
}
