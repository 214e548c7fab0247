import { Slips, type Diagnostic } from '../protocol/diagnostics.js'
import { enforce } from '../protocol/enforce.js'
import { messages as messageList, runInput } from '../protocol/message-shapes.js'
import type { RunIds } from '../protocol/order.js'
import { UNKNOWN_OUTCOME, pairResults } from '../protocol/sendable.js'
import { declareTool, type AnyTool } from '../protocol/tool.js'
import { PROTOCOL_VERSION, type Context, type Message, type RunAgentInput } from '../protocol/types.js'
import type { JsonObject } from '../json/value.js'
import type { Resumption } from './interrupts.js'
import type { ToolCallStatus } from './types.js'

/** What the agent is told of a call that has no result. Each says only what is known. */
const FILLERS: Partial<Record<ToolCallStatus, string>> = {
  incomplete: 'The call was cancelled before its arguments were complete, so it did not run.',
  cancelled: 'The call was cancelled, and did not run.',
  declined: 'The person declined or cancelled the call, so it did not run.',
  unhandled: 'The app has no such tool, so it did not run the call.',
}

export interface RequestParts extends RunIds, Resumption {
  messages: readonly Message[]
  state: unknown
  tools: readonly AnyTool[]
  context: readonly Context[]
  forwardedProps: JsonObject
  sendReasoning: boolean
  /** Where a call with no result stands, or `undefined` if this request's answers are about it. */
  phaseOf: (toolCallId: string) => ToolCallStatus | undefined
}

/** Builds every request. Throws a `protocol` error if something that the app gave cannot be sent. */
export function buildRequest(parts: RequestParts, report: (diagnostic: Diagnostic) => void): RunAgentInput {
  const { threadId, runId, parentRunId, resume, command, state, context, forwardedProps, phaseOf } = parts
  const history = parts.sendReasoning
    ? parts.messages
    : parts.messages.filter(({ role }) => role !== 'reasoning')
  const messages = pairResults(history, ({ id }) => {
    const phase = phaseOf(id)
    return phase && (FILLERS[phase] ?? UNKNOWN_OUTCOME)
  })
  const input = enforce<RunAgentInput>(
    runInput,
    {
      threadId,
      runId,
      protocolVersion: PROTOCOL_VERSION,
      messages: [],
      // Servers from before 1.0 require these three, even when empty.
      tools: parts.tools.map(declareTool),
      context,
      forwardedProps: command ? { ...forwardedProps, command } : forwardedProps,
      ...(resume && { resume }),
      ...(parentRunId && { parentRunId }),
    },
    new Slips(false, report),
  )
  // Messages were checked as they came in, and state is an open payload, so neither needs a walk.
  return { ...input, messages, ...(state !== null && { state }) }
}

/** Messages from the app or its backend, in the protocol's shape and with each id once. Throws if they are malformed. */
export function acceptMessages(messages: unknown, report: (diagnostic: Diagnostic) => void): Message[] {
  const slips = new Slips(false, report)
  slips.eventType = 'Messages'
  const accepted = enforce<Message[]>(messageList, messages, slips)
  const ids = new Set<string>()
  return accepted.map((message) => {
    let { id } = message
    while (ids.has(id)) id += `:${ids.size}`
    ids.add(id)
    if (id === message.id) return message
    slips.warn('reused-id', `"${message.id}" is used twice; the second is kept as "${id}"`)
    return { ...message, id }
  })
}
