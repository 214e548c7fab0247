import { AgentError } from './error.js'

/** Something that went wrong without, or before, failing the run. */
export interface Diagnostic {
  /** The rule. docs/errors.md lists them all. */
  code: string
  /** The event, what was wrong, what was done about it and the fix, in one text. */
  message: string
  /** What the backend should do. */
  fix?: string
  /** `warning` is tolerated in strict mode too, `repaired` only by default, and `fatal` in neither. */
  level?: 'warning' | 'repaired' | 'fatal'
  eventType?: string
  /** The event's place in its response, counted from 1 before chunks are expanded. */
  eventNumber?: number
  runId?: string
}

const FIXES = {
  'bad-frame': 'Send one JSON event per frame, with a blank line after it.',
  'unknown-event': 'Send AG-UI 1.0 events, and CUSTOM for anything else.',
  'unknown-field': 'Put extra data in metadata.',
  'unknown-value': 'Send a value that AG-UI 1.0 defines.',
  'missing-field': 'Send every required field.',
  'invalid-field': 'Follow the schema, and omit empty fields.',
  'retired-shape': 'Update to AG-UI 1.0.',
  version: 'State protocolVersion "1.0".',
  'run-not-started': 'Send RUN_STARTED first.',
  'duplicate-run-started': 'End one run before starting the next.',
  'run-ended': 'Send one RUN_FINISHED or RUN_ERROR, last, then close.',
  'duplicate-start': 'Start an item once.',
  'not-open': 'Send start, content and end in that order, with one id.',
  'open-at-finish': 'End every item before RUN_FINISHED.',
  'wrong-owner': "Keep an item's subagentRunId.",
  'unannounced-subagent': 'Send SUBAGENT_STARTED before its events and children.',
  'chunk-without-id': 'Give a first chunk its id, and a call its name.',
  'chunk-conflict': "Repeat a chunk's fields unchanged, or omit them.",
  'patch-failed': 'Send a snapshot first, and escape "/" in a key as "~1".',
  'unknown-target': 'Send the message or call first.',
  'reused-id': 'Keep ids unique in a thread.',
  'replayed-call': 'Stream a call once, and restate history by snapshot.',
  'snapshot-conflict': 'Snapshot the whole history, with the ids that were streamed.',
}

export type Rule = keyof typeof FIXES

/** Judges the slips of one stream. In strict mode, `repair` throws as `fail` does. */
export class Slips {
  eventType: string | undefined
  eventNumber: number | undefined
  /** The event is a snapshot, from which messages of unknown roles were removed. */
  lostMessages = false

  constructor(
    readonly strict: boolean,
    private readonly report: (diagnostic: Diagnostic) => void,
  ) {}

  /** Reports what the protocol tells a client to tolerate. */
  warn(rule: Rule, problem: string): void {
    this.report(this.describe(rule, 'warning', problem))
  }

  /** Reports a slip that has one sensible reading, which the caller then applies. */
  repair(rule: Rule, problem: string, repair: string): void {
    if (this.strict) this.fail(rule, problem)
    this.report(this.describe(rule, 'repaired', `${problem}; ${repair}`))
  }

  fail(rule: Rule, problem: string): never {
    const diagnostic = this.describe(rule, 'fatal', problem)
    throw new AgentError('protocol', diagnostic.message, { diagnostic })
  }

  private describe(code: Rule, level: Diagnostic['level'], text: string): Diagnostic {
    const { eventType, eventNumber } = this
    const fix = FIXES[code]
    const where = [eventNumber && `Event ${eventNumber}`, eventType, `(${code})`].filter(Boolean).join(' ')
    return { code, level, message: `${where}: ${text}. ${fix}`, fix, eventType, eventNumber }
  }
}

/** A value as it appears in a message: JSON, cut short. */
export function quote(value: unknown): string {
  if (typeof value === 'object' && value) return Array.isArray(value) ? 'a list' : 'an object'
  if (typeof value !== 'string') return String(value)
  return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value)
}
