/** What the tabs of one scope tell each other. A notice with no `threadId` is about every thread. */
export type Notice =
  | { type: 'changed'; threadId?: string; listed: boolean }
  /** Only the list has changed. */
  | { type: 'listed'; threadId: string }
  | { type: 'stop'; threadId?: string }
  | { type: 'ping' | 'held' | 'released'; threadId: string }

export interface Channel {
  /** Reaches every listener, those of this page too. */
  post(notice: Notice): void
  listen(listener: (notice: Notice) => void): () => void
}

export const isAbout = ({ threadId }: Notice, id: string): boolean =>
  threadId === undefined || threadId === id

/** A channel that is open only while something listens to it. */
export const createChannel = (name: string): Channel => ({
  post(notice) {
    const channel = new BroadcastChannel(name)
    channel.postMessage(notice)
    channel.close()
  },
  listen(listener) {
    const channel = new BroadcastChannel(name)
    channel.onmessage = ({ data }: MessageEvent<Notice>) => listener(data)
    return () => channel.close()
  },
})
