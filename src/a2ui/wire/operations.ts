import { member, parseJson, type JsonObject } from '../../json/value.js'
import { ENVELOPE_KEY } from './envelope.js'
import type { Issue } from './issues.js'
import { MessageReader } from './message-reader.js'
import type { Theme, Version } from './messages.js'

/** What `createSurface` says about a surface. */
export interface SurfaceSettings {
  root: string
  catalogId: string | undefined
  theme: Theme | undefined
  sendDataModel: boolean
}

/** A component as its message gave it. `index` is its place in that message. */
export interface ComponentSource {
  id: string
  raw: JsonObject
  version: Version
  index: number
}

type Change =
  | { type: 'create'; settings: SurfaceSettings }
  | { type: 'components'; components: ComponentSource[] }
  /** `undefined` deletes. A `seed` is written only where there is no value yet. */
  | { type: 'data'; keys: string[]; value: unknown; seed: boolean }
  | { type: 'delete' }
  | { type: 'call'; id: string; call: JsonObject }
  | { type: 'response'; id: string; value: unknown; error: unknown }

/** One step of a message of any version. */
export type Operation = Change & { surfaceId: string; version: Version }

export type MessageIssue = Issue & { surfaceId: string; version: Version }

/** The single messages in a batch. A line that is not JSON stays text, for the reader to report. */
export function listMessages(input: unknown): unknown[] {
  if (typeof input === 'string') {
    // A model's output, or a paste from a page, may still be in its code fence.
    const text = input.trim().replace(/^```\w*|```$/g, '')
    const whole = parseJson(text)
    if (whole !== undefined) return listMessages(whole)
    const lines = text.split(/[\r\n]/).filter((line) => line.trim())
    // One value over several lines has one fault, not one per line.
    if (/^\s*[[{]\s*$/.test(lines[0] ?? '')) return [text]
    return lines.flatMap((line) => parseJson(line) ?? line)
  }
  const list = member(input, 'messages') ?? member(input, ENVELOPE_KEY) ?? input
  return Array.isArray(list) ? list : [list]
}

export interface Reading {
  operations: Operation[]
  issues: MessageIssue[]
}

/**
 * Reads messages of every version into operations. A bad message costs only itself. `strict` also reports
 * what a renderer can do without, such as a missing version.
 */
export function readOperations(input: unknown, strict = false): Reading {
  const reader = new MessageReader(strict)
  for (const message of listMessages(input)) reader.read(message)
  return reader
}
