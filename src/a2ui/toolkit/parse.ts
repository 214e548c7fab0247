import { MAX_DEPTH, isTooDeep, type JsonObject } from '../../json/value.js'
import { messageOf, type AgentMessage } from '../wire/messages.js'
import { listMessages } from '../wire/operations.js'
import { A2uiError, type Part } from './error.js'
import { CLOSE_TAG, OPEN_TAG, Scanner, type ScanSink } from './scanner.js'

/** The value of one object from the scanner. */
export function parseObject(json: string): JsonObject {
  let value: JsonObject
  try {
    value = JSON.parse(json) as JsonObject
  } catch (error) {
    throw new A2uiError('parse', `The A2UI JSON does not parse: ${messageOf(error)}`)
  }
  if (!isTooDeep(value, MAX_DEPTH)) return value
  throw new A2uiError('parse', `The A2UI JSON nests more than ${MAX_DEPTH} levels deep.`)
}

function scanWhole(
  text: string,
  bare: boolean,
  onObject: (value: JsonObject) => void,
  sink?: Partial<ScanSink>,
) {
  const json = (whole: string, last: boolean) => last && onObject(parseObject(whole))
  const scanner = new Scanner({ ...sink, json }, bare)
  scanner.push(text)
  scanner.end()
}

/** Whether a reply has a whole `<a2ui-json>` block. */
export function hasA2ui(text: string): boolean {
  const start = text.indexOf(OPEN_TAG)
  return start >= 0 && text.includes(CLOSE_TAG, start)
}

/** The objects in JSON that a model wrote with no tags, mended. A lone object becomes a list. */
export function parsePayload(text: string): JsonObject[] {
  const objects: JsonObject[] = []
  scanWhole(text, true, (value) => objects.push(value))
  return objects
}

/**
 * Splits a whole reply into its words, trimmed, and the messages of each `<a2ui-json>` block, mended but not
 * validated. It throws an `A2uiError` if there is no block, or one cannot be read.
 */
export function parseReply(reply: string): Part[] {
  const parts: Part[] = []
  let block: unknown[][] = []
  scanWhole(reply, false, (value) => block.push(listMessages(value)), {
    text: (text) => text.trim() && parts.push({ text: text.trim() }),
    endBlock() {
      parts.push({ a2ui: block.flat() as AgentMessage[] })
      block = []
    },
  })
  if (parts.some((part) => part.a2ui)) return parts
  throw new A2uiError('parse', `The reply has no A2UI between ${OPEN_TAG} and ${CLOSE_TAG}.`)
}
