import type { EventType } from './types.js'

/** A kind of thing that a run opens and closes, and the events that do it. */
export interface ItemKind {
  noun: string
  idField: string
  start: EventType
  content?: EventType
  end: EventType
  /** What a start event needs besides its id. */
  startFields?: object
}

export const TEXT: ItemKind = {
  noun: 'message',
  idField: 'messageId',
  start: 'TEXT_MESSAGE_START',
  content: 'TEXT_MESSAGE_CONTENT',
  end: 'TEXT_MESSAGE_END',
  startFields: { role: 'assistant' },
}

export const REASONING: ItemKind = {
  noun: 'reasoning message',
  idField: 'messageId',
  start: 'REASONING_MESSAGE_START',
  content: 'REASONING_MESSAGE_CONTENT',
  end: 'REASONING_MESSAGE_END',
  startFields: { role: 'reasoning' },
}

export const CALL: ItemKind = {
  noun: 'tool call',
  idField: 'toolCallId',
  start: 'TOOL_CALL_START',
  content: 'TOOL_CALL_ARGS',
  end: 'TOOL_CALL_END',
}

export const SPAN: ItemKind = {
  noun: 'reasoning span',
  idField: 'messageId',
  start: 'REASONING_START',
  end: 'REASONING_END',
}

/** An event seen through an `ItemKind`, whose field names are known only at run time. */
export type ItemEvent = { type: EventType; metadata?: object; rawEvent?: unknown } & Record<
  string,
  string | undefined
>
