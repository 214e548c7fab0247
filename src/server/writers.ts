import { toResultContent } from '../protocol/tool.js'
import type { AgentEvent, Metadata } from '../protocol/types.js'
import type { Scope } from './scope.js'
import type { CallOptions, CallWriter, MessageOptions, TextOptions, TextSource, Writer } from './types.js'
import { ROOM } from './wire.js'

const CUT = 'The arguments were cut off, so the tool did not run.'

const endsInHalfAPair = (text: string) => (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800

interface Item {
  id: string
  start: AgentEvent[]
  content(delta: string): AgentEvent
  end(metadata?: Metadata): AgentEvent[]
}

/** Opens an item. `cut` closes it when the agent has not, with `afterCut` to follow. */
function open(scope: Scope, item: Item, afterCut?: (reason?: string) => void) {
  // Protobuf strings are UTF-8, which cannot hold half of a surrogate pair.
  let held = ''
  const send = (event: AgentEvent) => scope.send(event)
  void scope.attempt(() => item.start.forEach(send))
  const release = scope.hold(() => cut())

  function end(metadata?: Metadata): boolean {
    if (!release()) return false
    if (held) send(item.content(held))
    item.end(metadata).forEach(send)
    return true
  }

  function cut(reason?: string) {
    if (end()) afterCut?.(reason)
  }

  function write(delta: string) {
    const refusal = scope.refusal()
    if (refusal) return refusal
    if (typeof delta !== 'string')
      throw new TypeError(`A piece of text must be a string, not ${typeof delta}.`)
    const piece = held + delta
    const whole = endsInHalfAPair(piece) ? piece.slice(0, -1) : piece
    if (whole) scope.send(item.content(whole))
    held = piece.slice(whole.length)
    writer.text += delta
    return scope.run.wire.room()
  }

  const writer = { id: item.id, text: '', write, end: (metadata?: Metadata) => void end(metadata) }
  return { writer, cut }
}

export function openText(scope: Scope, options: TextOptions = {}): Writer {
  const { messageId = scope.run.createId('msg'), role = 'assistant', name, metadata } = options
  const { writer } = open(scope, {
    id: messageId,
    start: [{ type: 'TEXT_MESSAGE_START', messageId, role, name, metadata }],
    content: (delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta }),
    end: (metadata) => [{ type: 'TEXT_MESSAGE_END', messageId, metadata }],
  })
  scope.turnId = role === 'assistant' ? messageId : undefined
  return writer
}

export function openReasoning(scope: Scope, options: MessageOptions = {}): Writer {
  const { messageId = scope.run.createId('msg'), metadata } = options
  scope.turnId = undefined
  return open(scope, {
    id: messageId,
    start: [
      { type: 'REASONING_START', messageId },
      { type: 'REASONING_MESSAGE_START', messageId, role: 'reasoning', metadata },
    ],
    content: (delta) => ({ type: 'REASONING_MESSAGE_CONTENT', messageId, delta }),
    end: (metadata) => [
      { type: 'REASONING_MESSAGE_END', messageId, metadata },
      { type: 'REASONING_END', messageId },
    ],
  }).writer
}

export function openToolCall(scope: Scope, toolCallName: string, options: CallOptions = {}): CallWriter {
  const {
    toolCallId = scope.run.createId('call'),
    parentMessageId = (scope.turnId ??= scope.run.createId('msg')),
    metadata,
  } = options
  const { writer, cut } = open(
    scope,
    {
      id: toolCallId,
      start: [{ type: 'TOOL_CALL_START', toolCallId, toolCallName, parentMessageId, metadata }],
      content: (delta) => ({ type: 'TOOL_CALL_ARGS', toolCallId, delta }),
      end: (metadata) => [{ type: 'TOOL_CALL_END', toolCallId, metadata }],
    },
    (reason = CUT) => sendFailure(scope, toolCallId, reason),
  )
  return Object.assign(writer, { abandon: cut })
}

export function sendResult(scope: Scope, toolCallId: string, result: unknown, options: MessageOptions = {}) {
  const { messageId = scope.run.createId('msg'), metadata } = options
  const content = toResultContent(result)
  scope.send({ type: 'TOOL_CALL_RESULT', messageId, toolCallId, content, role: 'tool', metadata })
  scope.turnId = undefined
}

/** `TOOL_CALL_RESULT` has no field for an error, so its metadata says that this is one. */
export const sendFailure = (scope: Scope, toolCallId: string, reason: string): void =>
  sendResult(scope, toolCallId, reason, { metadata: { isError: true } })

export const isTextSource = (value: unknown): value is TextSource =>
  Symbol.asyncIterator in Object(value) || Symbol.iterator in Object(value)

/** Hands each piece of `source` to `write`, at the reader's pace. */
export async function pour(source: TextSource, write: (delta: string) => Promise<void>): Promise<void> {
  if (typeof source === 'string') return write(source)
  if (!isTextSource(source)) throw new TypeError('Text must be a string, or an iterable of strings.')
  for await (const delta of source) {
    const room = delta === '' ? ROOM : write(delta)
    if (room !== ROOM) await room
  }
}

/** Writes one message, which is opened by its first piece. */
export async function writeMessage(id: string, source: TextSource, open: () => Writer, writer?: Writer) {
  try {
    const write = (delta: string) => (writer ??= open()).write(delta)
    // A string is opened and closed in one go, so that messages that are not awaited do not overlap.
    if (typeof source !== 'string') await pour(source, write)
    else {
      const room = write(source)
      writer!.end()
      await room
    }
  } finally {
    writer?.end()
  }
  return { id, text: writer?.text ?? '' }
}
