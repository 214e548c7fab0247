import { AgentError } from '../protocol/error.js'
import type { AgentEvent } from '../protocol/types.js'
import { ROOM, type Wire } from './wire.js'

const HIGH_WATER_BYTES = 16 * 2 ** 10
export const MAX_BYTES = 64 * 2 ** 20

export const lengthOf = ({ length }: { length: number }): number => length

/** The queue between an agent and its one reader, who takes all that is waiting at once. */
export class Outbox<Item> implements Wire {
  private items: Item[] = []
  private bytes = 0
  private bytesEver = 0
  private closed = false
  private wakeReader: (() => void) | undefined
  private wakeWriters: (() => void) | undefined
  private full: Promise<void> | undefined

  constructor(
    private readonly encode: (event: AgentEvent) => Item,
    private readonly sizeOf: (item: Item) => number,
    private readonly maxBufferBytes = MAX_BYTES,
    private readonly maxRunBytes = Infinity,
  ) {}

  write(event: AgentEvent): void {
    const item = this.encode(event)
    this.items.push(item)
    const size = this.sizeOf(item)
    this.bytes += size
    this.bytesEver += size
    this.wake()
  }

  overLimit(): AgentError | undefined {
    const { maxBufferBytes, maxRunBytes } = this
    if (this.bytesEver > maxRunBytes) {
      return new AgentError('limit', `The run is over ${maxRunBytes} bytes. Send less, or raise maxRunBytes.`)
    }
    if (this.bytes <= maxBufferBytes) return undefined
    const message = `Over ${maxBufferBytes} bytes wait for a slow reader. Await each write, or raise maxBufferBytes.`
    return new AgentError('limit', message)
  }

  room(): Promise<void> {
    if (this.bytes < HIGH_WATER_BYTES || this.closed) return ROOM
    return (this.full ??= new Promise((resolve) => (this.wakeWriters = resolve)))
  }

  /** Whether the last item has been taken. */
  get done(): boolean {
    return this.closed && this.items.length === 0
  }

  /** Resolves when there are items to take, or it is `done`. */
  wait(): Promise<void> {
    if (this.items.length > 0 || this.closed) return Promise.resolve()
    return new Promise((resolve) => (this.wakeReader = resolve))
  }

  take(): Item[] {
    const { items } = this
    this.items = []
    this.bytes = 0
    this.makeRoom()
    return items
  }

  close(): void {
    this.closed = true
    this.wake()
    this.makeRoom()
  }

  private wake() {
    this.wakeReader?.()
    this.wakeReader = undefined
  }

  private makeRoom() {
    this.wakeWriters?.()
    this.wakeWriters = this.full = undefined
  }
}
