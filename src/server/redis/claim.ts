import type { Cluster, Redis } from 'ioredis'

/** A `claim` for `modelAgent` that every process on one Redis shares: it gives `true` to an id's first caller only. */
export function redisClaim(
  redis: Redis | Cluster,
  { prefix = 'runwire:' }: { prefix?: string } = {},
): (id: string, ttlMs: number) => Promise<boolean> {
  return async (id, ttlMs) =>
    (await redis.set(`${prefix}claim:${id}`, 1, 'PX', Math.max(1, Math.ceil(ttlMs)), 'NX')) === 'OK'
}
