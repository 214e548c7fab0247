import { member } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import { elapsedMs, isToken, toJson } from '../testing/recording-format.js'
import { Publisher } from '../thread/publisher.js'
import type { Outcome, Traffic } from '../thread/types.js'

export interface EventEntry {
  at: number
  /** Its place in the response, from 1. */
  number: number
  /** Empty for a frame that is no event. */
  type: string
  /** Held as text, whose size is known and which keeps none of the thread's objects alive. */
  json: string
  /** Shared by the deltas of one item. */
  group: string | undefined
}

export interface DiagnosticEntry {
  at: number
  diagnostic: Diagnostic
}

export type Entry = EventEntry | DiagnosticEntry

export interface LoggedRun {
  number: number
  startedAt: Date
  /** `startedAt` on the clock that times events. */
  origin: number
  /** As JSON. Absent if the request went before the log was listening. */
  request: string | undefined
  entries: Entry[]
  /** These three count dropped entries too. */
  events: number
  diagnostics: number
  dropped: number
  firstTokenMs?: number
  end?: { at: number; outcome: Outcome | undefined }
}

/** Rough costs besides their text, which also bound how many there can be. */
const ENTRY_BYTES = 100
const RUN_BYTES = 10_000
/** Room is made for many events at once, since the timeline is then grouped anew. */
const KEPT_SHARE = 0.8
const GROUPED = /_(CONTENT|ARGS|CHUNK|DELTA)$|^RAW$/

const sizeOf = (entry: Entry) =>
  ENTRY_BYTES + ('json' in entry ? entry.json : entry.diagnostic.message).length
const ownSizeOf = ({ request = '' }: LoggedRun) => RUN_BYTES + request.length

function groupOf(frame: unknown, type: string): string | undefined {
  if (!GROUPED.test(type)) return undefined
  const id = member(frame, 'toolCallId') ?? member(frame, 'messageId')
  return typeof id === 'string' ? `${type} ${id}` : type
}

/** A thread's latest traffic, within a size. It changes in place, and tells subscribers at most once a frame. */
export class TrafficLog {
  runs: LoggedRun[] = []
  private bytes = 0
  private started = 0
  private version = 0
  private lastEvent: EventEntry | undefined
  private readonly publisher = new Publisher(() => ({ version: this.version }))

  constructor(private readonly maxBytes: number) {}

  readonly subscribe = (listener: () => void): (() => void) => {
    this.publisher.listeners.add(listener)
    return () => void this.publisher.listeners.delete(listener)
  }

  readonly getVersion = (): number => this.publisher.snapshot.version

  readonly add = (traffic: Traffic): void => {
    const last = this.runs.at(-1)
    if (traffic.type === 'request') this.begin(toJson(traffic.input))
    else if (traffic.type === 'diagnostic') this.addDiagnostic(last ?? this.begin(), traffic.diagnostic)
    else {
      const run = last && !last.end ? last : this.begin()
      if (traffic.type === 'frame') this.addEvent(run, traffic.frame)
      else run.end = { at: elapsedMs(run.origin), outcome: traffic.run.outcome }
    }
    if (this.bytes > this.maxBytes) this.makeRoom()
    this.version++
    this.publisher.soon()
  }

  /** Forgets the runs that have ended. */
  clear(): void {
    while (this.runs.length > 1 || this.runs[0]?.end) this.dropRun()
    this.version++
    this.publisher.now()
  }

  private begin(request?: string): LoggedRun {
    const run: LoggedRun = {
      number: ++this.started,
      startedAt: new Date(),
      origin: performance.now(),
      request,
      entries: [],
      events: 0,
      diagnostics: 0,
      dropped: 0,
    }
    this.runs.push(run)
    this.bytes += ownSizeOf(run)
    return run
  }

  private addEvent(run: LoggedRun, frame: unknown) {
    const at = elapsedMs(run.origin)
    const given = member(frame, 'type')
    const type = typeof given === 'string' ? given : ''
    const entry = { at, number: ++run.events, type, json: toJson(frame), group: groupOf(frame, type) }
    // Neighbours mostly agree on these, and can share one copy.
    const before = this.lastEvent
    if (before?.type === type) entry.type = before.type
    if (before && before.group === entry.group) entry.group = before.group
    if (run.request && isToken(frame)) run.firstTokenMs ??= at
    this.push(run, (this.lastEvent = entry))
  }

  private addDiagnostic(run: LoggedRun, diagnostic: Diagnostic) {
    run.diagnostics++
    this.push(run, { at: elapsedMs(run.origin), diagnostic })
  }

  private push(run: LoggedRun, entry: Entry) {
    run.entries.push(entry)
    this.bytes += sizeOf(entry)
  }

  private dropRun() {
    const run = this.runs.shift()!
    this.bytes -= run.entries.reduce((sum, entry) => sum + sizeOf(entry), ownSizeOf(run))
  }

  private makeRoom() {
    const goal = this.maxBytes * KEPT_SHARE
    while (this.bytes > goal && this.runs.length > 1) this.dropRun()
    const run = this.runs[0]!
    // The request stays, and a huge one must not push out every event.
    const floor = Math.max(goal, ownSizeOf(run) + goal / 2)
    if (this.bytes <= floor / KEPT_SHARE) return
    let count = 0
    while (this.bytes > floor && count < run.entries.length) this.bytes -= sizeOf(run.entries[count++]!)
    run.entries = run.entries.slice(count)
    run.dropped += count
  }
}
