import { isObject, member, parseJson, type JsonObject } from '../json/value.js'
import { createId } from '../protocol/id.js'
import type { ToolMessage } from '../protocol/types.js'
import type { OpenInterrupt } from './saved.js'
import type { Answer } from './types.js'

const decode = (value: unknown) => (typeof value === 'string' ? (parseJson(value) ?? value) : value)

/** The interrupt that an `on_interrupt` custom event of LangGraph, Mastra or CrewAI stands for. */
export function fromCustomEvent(event: unknown): OpenInterrupt {
  const value = decode(event)
  const text = (...keys: string[]) =>
    keys.map((key) => member(value, key)).find((item) => typeof item === 'string')
  const schema = decode(member(value, 'responseSchema') ?? member(value, 'resumeSchema'))
  // CrewAI sends a whole interrupt, not as text, and reads `resume`.
  const isWhole = isObject(event) && text('id') && text('reason')
  const fields = {
    id: isWhole ? text('id') : createId(),
    reason: text('reason', 'type') ?? 'input_required',
    message: typeof value === 'string' ? value : text('message', 'question'),
    toolCallId: text('toolCallId'),
    responseSchema: isObject(schema) ? schema : undefined,
    expiresAt: text('expiresAt'),
    ...(isWhole ? { metadata: event.metadata } : { metadata: { value }, via: 'command', event }),
  }
  return Object.fromEntries(
    Object.entries(fields).filter(([, item]) => item ?? false),
  ) as unknown as OpenInterrupt
}

/**
 * The `forwardedProps.command` that answers such an interrupt. A cancel is `false`: with no value LangGraph asks again
 * for ever, and a cancel in `resume` reaches its graph as an object, which a plain `if` would take for a yes.
 */
export const toCommand = ({ answer, event }: OpenInterrupt): JsonObject => ({
  resume: answer!.status === 'resolved' && (answer!.payload ?? true),
  interruptEvent: event,
})

/** LangGraph and Mastra read only the answers of a request that has any, and would pass over a new message in it. */
export const isAnsweredAlone = ({ via, reason, metadata }: OpenInterrupt): boolean =>
  via === 'command' || metadata?.langgraph !== undefined || reason.startsWith('mastra:')

/** TanStack AI hands a call to a frontend tool by an interrupt, and reads the result from its answer. */
export const asksForResult = ({ reason }: OpenInterrupt): boolean =>
  reason === 'tanstack:client_tool_execution'

export const toResultAnswer = ({ content, error }: Pick<ToolMessage, 'content' | 'error'>): Answer =>
  error
    ? { status: 'resolved', payload: { error }, metadata: { tanstack: { state: 'output-error' } } }
    : { status: 'resolved', payload: decode(content) }
