import { AgentError } from '../protocol/error.js'
import { pause } from '../protocol/timers.js'

/** The header in which a server gives a run's token, and in which a client rejoins or stops that run. */
export const RUN_TOKEN = 'runwire-run'

/** Waits before the next try, or until `signal` aborts. The jitter keeps a server's clients from all returning at once. */
export const backOff = (tries: number, signal?: AbortSignal): Promise<void> =>
  pause(Math.min(100 * 2 ** tries, 3000) * (1 + Math.random()), signal)

/** Whether another try may get through. A 200 without events is a cut before the first, or a captive portal. */
export const mayPass = (error: unknown): boolean =>
  error instanceof AgentError && (error.retryable || error.status === 200)
