import type { ContentPart } from '../protocol/types.js'
import { readPrompt } from './read-prompt.js'
import type { Finish, Model, ModelToolCall, PromptMessage, QueryEvent, TurnOptions } from './types.js'

/** One user message, as text or parts, or any one message, or a whole history. */
export type Prompt = string | readonly ContentPart[] | PromptMessage | readonly PromptMessage[]

export interface QueryOptions extends TurnOptions {
  /** Also yields `tool_call_delta` events, while a call's arguments arrive. */
  streamArguments?: boolean
}

export interface QueryResult extends Finish {
  text: string
  reasoning: string
  toolCalls: ModelToolCall[]
}

/**
 * One stateless turn: text and reasoning as they arrive, then whole tool calls, then one `finish`. It runs no tool.
 * On failure it throws an `AgentError`, or the reason of `signal`, and yields no `finish`.
 *
 * @example
 * for await (const event of query(model, 'Hi')) if (event.type === 'text') print(event.delta)
 */
export async function* query(
  model: Model,
  prompt: Prompt,
  options: QueryOptions = {},
): AsyncGenerator<QueryEvent> {
  const { streamArguments, ...turn } = options
  const messages = readPrompt(prompt)
  const names = new Map<string, string>()
  for await (const events of model.stream({ ...turn, messages })) {
    for (const event of events) {
      turn.signal?.throwIfAborted()
      if (event.type === 'TEXT_MESSAGE_CONTENT') yield { type: 'text', delta: event.delta }
      else if (event.type === 'REASONING_MESSAGE_CONTENT') yield { type: 'reasoning', delta: event.delta }
      else if (event.type === 'end') {
        for (const call of event.calls) yield { type: 'tool_call', ...call }
        yield { type: 'finish', ...event.finish }
      } else if (streamArguments && (event.type === 'TOOL_CALL_START' || event.type === 'TOOL_CALL_ARGS')) {
        const id = event.toolCallId
        if (event.type === 'TOOL_CALL_START') names.set(id, event.toolCallName)
        yield {
          type: 'tool_call_delta',
          id,
          name: names.get(id)!,
          delta: 'delta' in event ? event.delta : '',
        }
      }
    }
  }
}

/**
 * Waits for a whole turn.
 *
 * @example
 * const { text } = await collect(query(model, 'Hi'))
 */
export async function collect(events: AsyncIterable<QueryEvent>): Promise<QueryResult> {
  const turn = { text: '', reasoning: '', toolCalls: [] as ModelToolCall[] }
  for await (const event of events) {
    if (event.type === 'text' || event.type === 'reasoning') turn[event.type] += event.delta
    else if (event.type === 'tool_call') {
      const { type: _, ...call } = event
      turn.toolCalls.push(call)
    } else if (event.type === 'finish') {
      const { type: _, ...finish } = event
      return { ...turn, ...finish }
    }
  }
  throw new TypeError('The events have no finish. Was this query read already?')
}
