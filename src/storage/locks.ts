import { createId } from '../protocol/id.js'
import type { Channel } from './channel.js'
import type { Database, ThreadKey } from './database.js'

const PING_MS = 400
/** A holder that misses this many pings in a row is gone. Several, since the page that asks may itself be held up. */
const MISSED_PINGS = 4

export const takeWebLock = (name: string): Promise<() => void> =>
  new Promise((resolve, reject) => {
    navigator.locks.request(name, () => new Promise<void>((release) => resolve(release))).catch(reject)
  })

/** Asks whether the holder is there, and gives its answer: it is silent if it has closed. */
function ping(channel: Channel, threadId: string): Promise<'released' | 'held' | 'silent'> {
  return new Promise((resolve) => {
    let answer: 'held' | 'silent' = 'silent'
    const timer = setTimeout(() => end(answer), PING_MS)
    const close = channel.listen((notice) => {
      if (notice.threadId !== threadId) return
      if (notice.type === 'held') answer = 'held'
      if (notice.type === 'released') end('released')
    })
    function end(result: 'released' | typeof answer) {
      clearTimeout(timer)
      close()
      resolve(result)
    }
    channel.post({ type: 'ping', threadId })
  })
}

/**
 * A lock for pages on plain HTTP, which have no Web Locks. The holder answers pings, and needs no timer, which a
 * hidden tab would starve. A page that is frozen loses the lock, and its next save is then refused as a conflict.
 */
export async function takeStoredLock(
  open: () => Promise<Database>,
  channel: Channel,
  key: ThreadKey,
): Promise<() => void> {
  const [, threadId] = key
  const me = createId()

  /** Puts `successor` in place of the holder, if that is `expected` or nobody. Gives the holder afterwards. */
  async function swap(expected: string | undefined, successor: string | undefined) {
    const { store, done } = (await open()).transaction('locks', 'readwrite')
    const swapped = store.get(key).then(async (holder) => {
      if (holder !== undefined && holder !== expected) return holder
      await (successor === undefined ? store.delete(key) : store.put(successor, key))
      return successor
    })
    return (await Promise.all([swapped, done]))[0]
  }

  let holder = await swap(undefined, me)
  for (let missed = 0; holder !== me;) {
    missed = (await ping(channel, threadId)) === 'silent' ? missed + 1 : 0
    const current = await swap(missed >= MISSED_PINGS ? holder : undefined, me)
    if (current !== holder) missed = 0
    holder = current
  }

  const close = channel.listen((notice) => {
    if (notice.type === 'ping' && notice.threadId === threadId) channel.post({ type: 'held', threadId })
  })
  return () => {
    close()
    const announce = () => channel.post({ type: 'released', threadId })
    // If this fails, the lock passes on for want of an answer.
    swap(me, undefined).then(announce, announce)
  }
}
