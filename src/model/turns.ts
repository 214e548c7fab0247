import { pairResults } from '../protocol/sendable.js'
import {
  callsOf,
  type AssistantMessage,
  type ContentPart,
  type Message,
  type MessageToolCall,
  type ReasoningMessage,
  type ToolMessage,
} from '../protocol/types.js'
import { unpackReplay } from './replay.js'
import type { PromptMessage } from './types.js'

export interface Result {
  toolCallId: string
  content: string | ContentPart[]
  failed: boolean
}

/** One reply, which AG-UI spreads over several messages, and a result for each of its calls. */
export interface AssistantTurn {
  role: 'assistant'
  pieces: (AssistantMessage | ReasoningMessage)[]
  results: Result[]
}

export type Turn = { role: 'user'; content: ContentPart[] } | AssistantTurn

/** A history in the shape that the strictest endpoint takes: one system prompt, and no empty or doubled turn. */
export interface Conversation {
  system: string
  turns: Turn[]
  /** Whose signed reasoning may go back. */
  origin: string
}

export const callIdsOf = (messages: readonly PromptMessage[]): string[] =>
  messages.flatMap(callsOf).map(({ id }) => id)

export const toParts = (content: string | ContentPart[]): ContentPart[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content

const isBlank = (part: ContentPart) => part.type === 'text' && !part.text.trim()

function toResult({ toolCallId, content, error, metadata }: ToolMessage): Result {
  const failed = Boolean(error) || metadata?.isError === true
  // Neither protocol has a field for the error's text.
  if (!error) return { toolCallId, content, failed }
  if (typeof content !== 'string')
    return { toolCallId, content: [...toParts(`Error: ${error}`), ...content], failed }
  return {
    toolCallId,
    content: content.includes(error) ? content : `Error: ${error}\n${content}`.trim(),
    failed,
  }
}

/** The history with each reply as one assistant message, whose id leads to its pieces. */
function joinReplies(messages: readonly Message[], origin: string) {
  const joined: Message[] = []
  const piecesOf = new Map<string, AssistantTurn['pieces']>()
  let reply: AssistantMessage | undefined
  let answered = false
  for (const message of messages) {
    if (message.role === 'tool') {
      answered = true
      joined.push(message)
    } else if (message.role === 'user' && !toParts(message.content).every(isBlank)) {
      reply = undefined
      joined.push(message)
    } else if (message.role === 'assistant' || message.role === 'reasoning') {
      const { after } = answered ? unpackReplay(origin, message.encryptedValue) : {}
      if (!reply || (answered && !reply.toolCalls!.some((call) => call.id === after))) {
        joined.push((reply = { id: `reply-${joined.length}`, role: 'assistant', toolCalls: [] }))
        piecesOf.set(reply.id, [])
      }
      answered = false
      piecesOf.get(reply.id)!.push(message)
      if (message.role === 'reasoning') continue
      if (message.content?.trim()) reply.content = message.content
      for (const call of message.toolCalls ?? []) reply.toolCalls!.push(call)
    }
  }
  return { joined, piecesOf }
}

/** A reply's pieces, holding its calls as `pairResults` left them: each once, and with an object for arguments. */
function withCalls(pieces: AssistantTurn['pieces'], calls: MessageToolCall[] = []): AssistantTurn['pieces'] {
  const unplaced = new Map(calls.map((call) => [call.id, call]))
  function place({ id }: MessageToolCall) {
    const call = unplaced.get(id)
    unplaced.delete(id)
    return call ?? []
  }
  return pieces.map((piece) =>
    piece.role === 'assistant' && piece.toolCalls
      ? { ...piece, toolCalls: piece.toolCalls.flatMap(place) }
      : piece,
  )
}

export function toConversation(
  system: string | undefined,
  messages: readonly PromptMessage[],
  origin: string,
): Conversation {
  const instructions = messages.flatMap((message) =>
    message.role === 'system' || message.role === 'developer' ? message.content : [],
  )
  // Only the ids of calls matter from here on.
  const { joined, piecesOf } = joinReplies(messages as readonly Message[], origin)
  const turns: Turn[] = []
  for (const message of pairResults(joined)) {
    const last = turns.at(-1)
    if (message.role === 'tool' && last?.role === 'assistant') last.results.push(toResult(message))
    else if (message.role === 'user') {
      if (last?.role !== 'user') turns.push({ role: 'user', content: [...toParts(message.content)] })
      else for (const part of toParts(message.content)) last.content.push(part)
    } else if (message.role === 'assistant') {
      const pieces = withCalls(piecesOf.get(message.id)!, message.toolCalls)
      if (last?.role === 'assistant' && last.results.length === 0)
        for (const piece of pieces) last.pieces.push(piece)
      else turns.push({ role: 'assistant', pieces, results: [] })
    }
  }
  return { system: [system, ...instructions].filter((text) => text?.trim()).join('\n\n'), turns, origin }
}
