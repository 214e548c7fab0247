import type { EventSourceMessage } from 'eventsource-parser'
import { isObject, type JsonObject } from '../json/value.js'
import type { ToolDeclaration } from '../protocol/types.js'
import type { Reply } from './reply.js'
import type { ModelOptions } from './settings.js'
import type { Conversation } from './turns.js'
import type { FinishReason, TurnOptions } from './types.js'

export interface WireRequest extends Conversation {
  tools: ToolDeclaration[]
  toolChoice: TurnOptions['toolChoice']
}

export interface StreamReader {
  read(chunk: JsonObject, frame: EventSourceMessage): void
  /** Writes what was held back. */
  flush?(): void
}

/** What differs between the two protocols. */
export interface Dialect {
  path: string
  headers(apiKey: string | undefined): Record<string, string | undefined>
  body(request: WireRequest, options: ModelOptions): JsonObject
  createReader(reply: Reply): StreamReader
  finishReasons: Readonly<Record<string, FinishReason>>
}

// Servers leave out any field or send null for it, so each is read as what it should be, or else as empty.
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '')
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {})
export const asObjects = (value: unknown): JsonObject[] =>
  Array.isArray(value) ? value.filter(isObject) : []
export const asCount = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) && (value as number) >= 0 ? (value as number) : undefined
