import {
  isPrompt,
  type ActivityMessage,
  type AssistantMessage,
  type Message,
  type ReasoningMessage,
  type ToolMessage,
} from '../protocol/types.js'

/** One thing that a reply shows. */
export type TurnPart =
  | { type: 'text'; id: string; message: AssistantMessage }
  | { type: 'reasoning'; id: string; message: ReasoningMessage }
  | { type: 'activity'; id: string; message: ActivityMessage }
  /** `id` is the call's: read it with `useToolCall`. */
  | { type: 'tool-call'; id: string }
  /** The call has its result too. This marks where it came, for one that is drawn by itself. */
  | { type: 'tool-result'; id: string; message: ToolMessage }
  /** `id` is the `subagentRunId`. Its parts stay together though subagents interleave. */
  | { type: 'subagent'; id: string; parts: TurnPart[] }

/** A message from the person, or all that the agent did between two of those, over however many runs. */
export interface Turn {
  /** The id of its first message. */
  id: string
  role: 'user' | 'assistant'
  messages: readonly Message[]
  /** Empty for a user's turn. */
  parts: readonly TurnPart[]
  /** The user message that an assistant's turn answers. */
  promptId?: string | undefined
}

const isInstruction = ({ role }: Message) => role === 'system' || role === 'developer'

function partsOf(message: Message): TurnPart[] {
  const { id } = message
  if (message.role === 'activity') return [{ type: 'activity', id, message }]
  if (message.role === 'tool') return [{ type: 'tool-result', id, message }]
  if (message.role === 'reasoning') return message.content ? [{ type: 'reasoning', id, message }] : []
  if (message.role !== 'assistant') return []
  const calls = (message.toolCalls ?? []).map((call): TurnPart => ({ type: 'tool-call', id: call.id }))
  return message.content ? [{ type: 'text', id, message }, ...calls] : calls
}

function toReply(messages: Message[], promptId: string | undefined): Turn {
  const parts: TurnPart[] = []
  const bySubagent = new Map<string | undefined, TurnPart[]>([[undefined, parts]])
  for (const message of messages) {
    const owner = message.subagentRunId
    if (owner !== undefined && !bySubagent.has(owner)) {
      const own: TurnPart[] = []
      bySubagent.set(owner, own)
      parts.push({ type: 'subagent', id: owner, parts: own })
    }
    bySubagent.get(owner)!.push(...partsOf(message))
  }
  return { id: messages[0]!.id, role: 'assistant', messages, parts, promptId }
}

/**
 * Groups messages into turns. It reads nothing but the messages, so a turn is the same live and after a reload.
 * Turns of `previous` that did not change keep their identity.
 */
export function groupTurns(messages: readonly Message[], previous: readonly Turn[] = []): readonly Turn[] {
  const turns: Turn[] = []
  let start = 0
  while (messages[start] && isInstruction(messages[start]!)) start++

  while (start < messages.length) {
    const first = messages[start]!
    const prompt = isPrompt(first)
    let end = start + 1
    while (end < messages.length && (prompt ? isInstruction(messages[end]!) : !isPrompt(messages[end]!)))
      end++

    const old = previous[turns.length]
    const promptId = prompt ? undefined : turns.at(-1)?.id
    const length = prompt ? 1 : end - start
    const same =
      old?.messages.length === length &&
      old.promptId === promptId &&
      old.messages.every((message, index) => message === messages[start + index])
    if (same) turns.push(old)
    else if (prompt) turns.push({ id: first.id, role: 'user', messages: [first], parts: [] })
    else turns.push(toReply(messages.slice(start, end), promptId))
    start = end
  }
  return turns
}

/** The words of a message's content, without its attachments. */
export function textOf(content: Message['content']): string {
  if (typeof content === 'string') return content
  return Array.isArray(content)
    ? content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n')
    : ''
}

/** What the person or the main agent said in a turn: no reasoning, tools or subagents. */
export const turnText = ({ role, messages, parts }: Turn): string =>
  role === 'user'
    ? textOf(messages[0]?.content)
    : parts.flatMap((part) => (part.type === 'text' ? textOf(part.message.content) : [])).join('\n\n')
