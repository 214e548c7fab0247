import type { Cluster, Redis } from 'ioredis'
import { noop } from '../errors.js'

type Listener = (message: string) => void

export const isCluster = (redis: Redis | Cluster): redis is Cluster => redis.isCluster

/**
 * Shares one subscribing connection among all the runs and readers of a process. Messages only save waiting:
 * whoever listens also looks at Redis on a timer, so one that is lost costs time and nothing else.
 */
export class Channels {
  private readonly listeners = new Map<string, Set<Listener>>()
  private connection: Redis | Cluster | undefined

  constructor(private readonly redis: Redis | Cluster) {}

  /** `listener` also hears `subscribed`, since it may have missed messages until then. Gives the way to stop. */
  listen(channel: string, listener: Listener): () => void {
    const connection = (this.connection ??= this.connect())
    let listeners = this.listeners.get(channel)
    if (!listeners) {
      this.listeners.set(channel, (listeners = new Set()))
      connection.subscribe(channel).then(() => this.tell(channel, 'subscribed'), noop)
    }
    listeners.add(listener)
    return () => {
      if (!listeners.delete(listener) || listeners.size > 0) return
      this.listeners.delete(channel)
      connection.unsubscribe(channel).catch(noop)
    }
  }

  readonly close = (): void => {
    this.redis.off('end', this.close)
    this.connection?.disconnect()
    this.connection = undefined
  }

  private tell(channel: string, message: string) {
    for (const listener of this.listeners.get(channel) ?? []) listener(message)
  }

  private connect() {
    const { redis } = this
    redis.once('end', this.close)
    const connection = isCluster(redis)
      ? redis.duplicate([], { enableOfflineQueue: true })
      : redis.duplicate({ enableOfflineQueue: true, maxRetriesPerRequest: null })
    connection.on('message', (channel: string, message: string) => this.tell(channel, message))
    // The app's own connection reports the same outage.
    connection.on('error', noop)
    return connection
  }
}
