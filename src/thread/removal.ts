import type { StorageContext, ThreadStorage } from './saved.js'

/** A thread of this page that has loaded from a storage. */
export interface LiveThread {
  readonly threadId: string
  readonly scope: string | undefined
  /** Stops the thread, and resolves when it has no save left to make. */
  settle(): Promise<void>
  /** Empties the thread, and saves nothing. */
  erase(): void
}

const live = /* @__PURE__ */ new WeakMap<ThreadStorage, Set<WeakRef<LiveThread>>>()
const collected = /* @__PURE__ */ new FinalizationRegistry<() => void>((forget) => forget())

/** Makes a thread known to `removeThread` and `clearThreads`, for as long as anything else holds it. */
export function enlist(storage: ThreadStorage, thread: LiveThread): void {
  const threads = live.get(storage) ?? new Set()
  const reference = new WeakRef(thread)
  live.set(storage, threads.add(reference))
  collected.register(thread, () => threads.delete(reference))
}

/** A method that the app's storage need not have, but that this call needs. */
export function methodOf<Name extends keyof ThreadStorage>(
  storage: ThreadStorage,
  name: Name,
): NonNullable<ThreadStorage[Name]> {
  if (!storage[name]) throw new TypeError(`This storage has no ${name} method.`)
  return storage[name].bind(storage) as NonNullable<ThreadStorage[Name]>
}

/** A save that landed after the removal would bring a thread back, so its run ends first. */
async function erase(
  storage: ThreadStorage,
  matches: (thread: LiveThread) => boolean,
  remove: () => unknown,
) {
  const find = () => [...(live.get(storage) ?? [])].flatMap((item) => item.deref() ?? []).filter(matches)
  await Promise.all(find().map((thread) => thread.settle()))
  await remove()
  for (const thread of find()) thread.erase()
}

/** Deletes a thread from storage. If it is live in this page, it is stopped first and is empty afterwards. */
export async function removeThread(
  storage: ThreadStorage,
  threadId: string,
  { scope }: StorageContext = {},
): Promise<void> {
  const remove = methodOf(storage, 'remove')
  const matches = (thread: LiveThread) => thread.scope === scope && thread.threadId === threadId
  await erase(storage, matches, () => remove(threadId, { scope }))
}

/** Deletes every thread of a scope, in the way of `removeThread`. */
export async function clearThreads(storage: ThreadStorage, { scope }: StorageContext = {}): Promise<void> {
  const clear = methodOf(storage, 'clear')
  await erase(
    storage,
    (thread) => thread.scope === scope,
    () => clear({ scope }),
  )
}
