/** Holds the events of runs, as JSON text numbered from 1, so that a run can outlive its connection. */
export interface RunLog {
  /**
   * Begins a run's log and keeps `ticket` with it, or gives `undefined` if `id` has one already. The log calls
   * `cancel` when the run is stopped, or has had no reader for the grace period.
   */
  open(id: string, ticket: string, cancel: () => void): Promise<RunLogWriter | undefined>
  /** The ticket that a log was opened with, until the log expires. */
  ticketOf(id: string): Promise<string | undefined>
  /**
   * Yields the events after number `after`, in batches, until the run's last one or until `signal` aborts.
   * If the writer has died, the last one is a `RUN_ERROR`.
   */
  read(id: string, after: number, signal: AbortSignal): AsyncIterable<string[]>
  /** Has the run cancelled, wherever it is running. */
  stop(id: string): Promise<void>
}

export interface RunLogWriter {
  /** Adds one event or more. It is not called again until it has resolved, nor after `last` or a failure. */
  append(events: string[], last: boolean): Promise<void>
}

export interface RunLogOptions {
  /** How long a run goes on with no reader. The default is 1 minute. */
  graceMs?: number
  /** How long a log is kept after its run ends. The default is 10 minutes. */
  ttlMs?: number
}

export const GRACE_MS = 60_000
export const TTL_MS = 600_000
