import { callsOf } from '../protocol/types.js'
import { toParts } from './turns.js'
import type { PromptMessage } from './types.js'

/** Media is charged by its size in pixels or pages, which its bytes say little about. */
const TOKENS_PER_ATTACHMENT = 1000

function tokensOf(message: PromptMessage): number {
  if (message.role === 'activity') return 0
  const parts = toParts(message.content ?? '')
  const texts = parts.flatMap((part) => (part.type === 'text' ? part.text : []))
  const calls = callsOf(message)
  const text = [...texts, ...calls.map((call) => call.function.name + call.function.arguments)].join('')
  const attachments = parts.length - texts.length
  return Math.ceil(new TextEncoder().encode(text).length / 4) + attachments * TOKENS_PER_ATTACHMENT
}

/** A rough count: a token for every four bytes of UTF-8, and 1,000 for each attachment. */
export function estimateTokens(input: string | readonly PromptMessage[]): number {
  if (typeof input === 'string') return tokensOf({ role: 'user', content: input })
  return input.reduce((sum, message) => sum + tokensOf(message), 0)
}

/** Whether the estimate is over `share` of a context window of `limit` tokens. */
export const isNearLimit = (messages: readonly PromptMessage[], limit: number, share = 0.9): boolean =>
  estimateTokens(messages) > limit * share

const isInstruction = ({ role }: PromptMessage) => role === 'system' || role === 'developer'

/**
 * The latest messages that fit both limits, and every system and developer message, which `maxMessages` does not
 * count. It cuts only before a user message, and never between a call and its result. The last exchange always stays.
 */
export function trimHistory<Item extends PromptMessage>(
  messages: readonly Item[],
  { maxMessages = Infinity, maxTokens = Infinity }: { maxMessages?: number; maxTokens?: number },
): Item[] {
  const called = new Map<string, number>()
  /** For each result, where its call is. */
  const callAt = messages.map((message: PromptMessage, at) => {
    for (const { id } of callsOf(message)) called.set(id, at)
    return message.role === 'tool' ? called.get(message.toolCallId) : undefined
  })
  let tokens = estimateTokens(messages.filter(isInstruction))
  let count = 0
  let earliestNeeded = Infinity
  let start: number | undefined
  for (let at = messages.length - 1; at >= 0; at--) {
    const message = messages[at]!
    if (isInstruction(message)) continue
    tokens += tokensOf(message)
    count++
    if (start !== undefined && (count > maxMessages || tokens > maxTokens))
      return messages.filter((other, index) => index >= start! || isInstruction(other))
    earliestNeeded = Math.min(earliestNeeded, callAt[at] ?? Infinity)
    if (message.role === 'user' && earliestNeeded > at) start = at
  }
  return [...messages]
}
