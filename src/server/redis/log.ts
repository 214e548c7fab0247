import type { Cluster, Redis } from 'ioredis'
import { Bell } from '../bell.js'
import { noop } from '../errors.js'
import { GRACE_MS, TTL_MS, type RunLog, type RunLogOptions } from '../run-log.js'
import { Channels, isCluster } from './channels.js'
import { defineScripts } from './scripts.js'

export interface RedisRunLogOptions extends RunLogOptions {
  /** How long a server may go unheard before its runs end as errors. The default is 15 seconds. */
  leaseMs?: number
  /** How long a run collects small events after one write, to send them in the next. The default is 40 ms. */
  batchMs?: number
  /** Begins every key and channel. The default is `runwire:`. */
  prefix?: string
}

export interface RedisRunLog extends RunLog {
  /** Ends the one connection that the log opened for itself. Ending the client that it was given does so too. */
  close(): void
}

const SERVER_LOST =
  '{"type":"RUN_ERROR","message":"The server that ran the agent has stopped.","code":"SERVER_LOST"}'
const ENTRIES_PER_READ = 128
/** After a write this large there is no pause, or it would cap a fast agent's speed. */
const LARGE_BATCH_BYTES = 8 * 2 ** 10
const YEAR_MS = 365 * 86_400_000

/** Redis takes whole numbers, and `Infinity` is a natural way to write "never". */
const toDuration = (ms: number) => Math.ceil(Math.min(ms, YEAR_MS))

/** A run log on Redis Streams, which lets any server process rejoin or stop a run that another is running. */
export function redisRunLog(redis: Redis | Cluster, options: RedisRunLogOptions = {}): RedisRunLog {
  // A replica may lag, and a reader would take what it has for the whole run.
  if (isCluster(redis) && redis.options.scaleReads !== 'master')
    throw new TypeError('A run log cannot read from replicas. Give it a Cluster without scaleReads.')
  const { prefix = 'runwire:', batchMs = 40 } = options
  const graceMs = toDuration(options.graceMs ?? GRACE_MS)
  // Readers fetch a run's last events after it has ended, and `PEXPIRE 0` would delete them first.
  const ttlMs = toDuration(Math.max(options.ttlMs ?? TTL_MS, 1000))
  const leaseMs = toDuration(options.leaseMs ?? 15_000)
  const pulseMs = Math.ceil(Math.max(Math.min(leaseMs, graceMs, 60_000) / 3, 20))
  // A reader may leave just before its next pulse, and the grace period counts from then.
  const wantedMs = graceMs + 2 * pulseMs
  const keepMs = leaseMs + ttlMs
  const call = defineScripts(redis)
  const channels = new Channels(redis)

  function keysOf(id: string) {
    const run = `${prefix}run:{${id}}`
    return { run, events: `${run}:events`, channel: run }
  }

  return {
    async open(id, ticket, cancel) {
      const keys = keysOf(id)
      if (!(await call('open', keys, ticket, leaseMs, wantedMs, keepMs))) return undefined
      const renew = () => void call('renew', keys, leaseMs, keepMs).then((goOn) => goOn || cancel(), noop)
      const pulse = setInterval(renew, pulseMs)
      const unlisten = channels.listen(keys.channel, (message) => {
        if (message === 'stop') cancel()
        else if (message === 'subscribed') renew()
      })
      let count = 0

      return {
        async append(events, last) {
          const lines = events.join('\n')
          let goesOn = false
          try {
            const batch = [count, (count += events.length), lines, last ? 'last' : 'more']
            if (!(await call('append', keys, keys.channel, ...batch, last ? ttlMs : keepMs))) {
              throw new Error(
                'Redis has lost this run, or gave it up when this server went unheard for leaseMs.',
              )
            }
            goesOn = !last
          } finally {
            if (!goesOn) {
              clearInterval(pulse)
              unlisten()
            }
          }
          // The agent's next events pile up until this resolves.
          if (goesOn && batchMs > 0 && lines.length < LARGE_BATCH_BYTES) {
            await new Promise((resolve) => setTimeout(resolve, batchMs))
          }
        },
      }
    },

    ticketOf: async (id) => (await redis.hget(keysOf(id).run, 'ticket')) ?? undefined,

    async *read(id, after, signal) {
      if (signal.aborted) return
      const keys = keysOf(id)
      const bell = new Bell()
      let live = true
      async function attend() {
        if (!(await call('attend', keys, keys.channel, wantedMs, SERVER_LOST))) live = false
      }
      // On a timer of its own, since a slow reader is still a reader. An outage shows in the read that follows.
      const pulse = setInterval(() => void attend().then(bell.ring, bell.ring), pulseMs)
      const unlisten = channels.listen(keys.channel, bell.ring)
      function leave() {
        clearInterval(pulse)
        unlisten()
        bell.ring()
      }
      signal.addEventListener('abort', leave)

      try {
        await attend()
        while (!signal.aborted) {
          const mayGrow = live
          const entries = await redis.xrange(keys.events, `0-${after + 1}`, '+', 'COUNT', ENTRIES_PER_READ)
          const newest = entries.at(-1)
          if (newest) {
            const count = Number(newest[0].slice('0-'.length))
            // The first entry may begin with events that the reader already has.
            yield entries.flatMap(([, [, lines]]) => lines!.split('\n')).slice(after - count)
            after = count
            if (newest[1][0] === 'last') return
          }
          if (entries.length === ENTRIES_PER_READ) continue
          if (!mayGrow) return
          await bell.wait()
        }
      } finally {
        signal.removeEventListener('abort', leave)
        leave()
      }
    },

    async stop(id) {
      const keys = keysOf(id)
      await call('stop', keys, keys.channel)
    },

    close: channels.close,
  }
}
