import { pause } from '../protocol/timers.js'
import type { RetryOptions } from './settings.js'

/** How long a response asks its caller to wait, if it says. No wait at all is read as not saying. */
function askedDelay(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? ''
  const readings = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^\d+(\.\d+)?$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
  ]
  return readings.find((ms) => ms > 0)
}

/** The wait after failed attempt number `attempt`, counted from 1, or `undefined` to give up. */
export function retryDelay(
  retry: RetryOptions | false | undefined,
  attempt: number,
  headers: Headers | undefined,
): number | undefined {
  if (retry === false) return undefined
  const { attempts = 3, delayMs = 1000, maxDelayMs = 60_000 } = retry ?? {}
  if (attempt >= attempts) return undefined
  const asked = askedDelay(headers)
  // To come back sooner than asked would only be refused again.
  if (asked !== undefined) return asked <= maxDelayMs ? asked : undefined
  return Math.min(delayMs * 2 ** (attempt - 1), maxDelayMs) * (1 - Math.random() / 4)
}

export async function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  await pause(ms, signal)
  signal?.throwIfAborted()
}
