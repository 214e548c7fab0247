import type { Cluster, Redis } from 'ioredis'

/*
 * A run is a hash and a stream. The hash holds `ticket`, `count` (of events), `ended`, `stopped`, and the times until
 * which the writer is taken to be alive and the run to be wanted. Times are Redis's own, so servers' clocks do not
 * matter. A stream entry is a batch of events, one per line, and its id is `0-<number of its last event>`.
 *
 * ioredis sends a command again if the connection broke before the reply, so each script is safe to repeat.
 */

const PRELUDE = `
local run, events = KEYS[1], KEYS[2]
local function now()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
local function keep(ms)
  redis.call('PEXPIRE', run, ms)
  redis.call('PEXPIRE', events, ms)
end
local function add(channel, count, lines, field)
  redis.call('XADD', events, '0-' .. count, field, lines)
  redis.call('HSET', run, 'count', count)
  if field == 'last' then redis.call('HSET', run, 'ended', 1) end
  redis.call('PUBLISH', channel, 'events')
end
`

const SCRIPTS = {
  /** ticket, leaseMs, wantedMs, keepMs → 1 if this ticket holds the run. */
  open: `
if redis.call('HSETNX', run, 'ticket', ARGV[1]) == 1 then
  redis.call('HSET', run, 'count', 0, 'aliveUntil', now() + ARGV[2], 'wantedUntil', now() + ARGV[3])
  keep(ARGV[4])
end
return redis.call('HGET', run, 'ticket') == ARGV[1] and 1 or 0`,

  /** channel, count before, count after, lines, 'more' or 'last', keepMs → 0 if the run has been given up for dead. */
  append: `
local count, ended, lost = unpack(redis.call('HMGET', run, 'count', 'ended', 'lost'))
if lost then return 0 end
if count == ARGV[3] then return 1 end
if count ~= ARGV[2] or ended then return 0 end
add(ARGV[1], ARGV[3], ARGV[4], ARGV[5])
if ARGV[5] == 'last' or count == '0' then keep(ARGV[6]) end
return 1`,

  /** The writer's pulse. leaseMs, keepMs → 1 if the run should go on. */
  renew: `
local wantedUntil, ended, stopped = unpack(redis.call('HMGET', run, 'wantedUntil', 'ended', 'stopped'))
if not wantedUntil or ended then return 0 end
redis.call('HSET', run, 'aliveUntil', now() + ARGV[1])
keep(ARGV[2])
return (not stopped and now() <= tonumber(wantedUntil)) and 1 or 0`,

  /** A reader's pulse. channel, wantedMs, the event that ends a dead writer's run → 1 if more events may come. */
  attend: `
local aliveUntil, ended, count = unpack(redis.call('HMGET', run, 'aliveUntil', 'ended', 'count'))
if not aliveUntil or ended then return 0 end
if now() <= tonumber(aliveUntil) then
  redis.call('HSET', run, 'wantedUntil', now() + ARGV[2])
  return 1
end
add(ARGV[1], count + 1, ARGV[3], 'last')
redis.call('HSET', run, 'lost', 1)
keep(redis.call('PTTL', run))
return 0`,

  /** channel. The mark is for a writer that misses the message. */
  stop: `
if redis.call('EXISTS', run) == 0 then return 0 end
redis.call('HSET', run, 'stopped', 1)
redis.call('PUBLISH', ARGV[1], 'stop')
return 1`,
}

export type Script = keyof typeof SCRIPTS
/** A client with `stringNumbers` gives its numbers as text. */
type Command = (...args: (string | number)[]) => Promise<number | string>

/** Gives a function that runs a script on a run's keys, by its hash where Redis has it cached. */
export function defineScripts(redis: Redis | Cluster) {
  for (const [name, body] of Object.entries(SCRIPTS)) {
    redis.defineCommand(`runwire_${name}`, { numberOfKeys: 2, lua: PRELUDE + body })
  }
  const commands = redis as unknown as Record<`runwire_${Script}`, Command>
  return async (script: Script, keys: { run: string; events: string }, ...args: (string | number)[]) =>
    Number(await commands[`runwire_${script}`](keys.run, keys.events, ...args)) === 1
}
