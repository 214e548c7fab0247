import type { JsonObject } from '../../json/value.js'
import { parseArguments } from '../../protocol/tool.js'
import type { ReasoningMessage } from '../../protocol/types.js'
import { asText, type Dialect, type WireRequest } from '../dialect.js'
import { toBlocks, type Media } from '../media.js'
import { unpackReplay } from '../replay.js'
import type { AssistantTurn, Result, Turn } from '../turns.js'
import { createAnthropicReader } from './stream.js'

function writeMedia({ type, mimeType, url, base64 }: Media): JsonObject | undefined {
  const source = base64 ? { type: 'base64', media_type: mimeType, data: base64 } : { type: 'url', url }
  if (mimeType === 'application/pdf') return { type: 'document', source }
  const readable = /^image\/(jpeg|png|gif|webp)$/.test(mimeType) || (!base64 && !mimeType)
  return type === 'image' && readable ? { type: 'image', source } : undefined
}

/** Other providers' ids have characters that this one refuses. */
const writeId = (id: string) => id.replace(/[^\w-]/g, (char) => `_${char.charCodeAt(0).toString(16)}`)

function writeThought({ content, encryptedValue }: ReasoningMessage, origin: string): object | undefined {
  const { signature, redacted, text } = unpackReplay(origin, encryptedValue)
  if (redacted) return { type: 'redacted_thinking', data: redacted }
  return signature ? { type: 'thinking', thinking: asText(text) || content, signature } : undefined
}

/** Thinking keeps its place. Between two blocks of it, text goes ahead of calls, so that results follow those directly. */
function writeAssistant({ pieces }: AssistantTurn, origin: string): object[] {
  const groups = [{ lead: [] as object[], calls: [] as object[] }]
  for (const piece of pieces) {
    if (piece.role === 'reasoning') {
      const thought = writeThought(piece, origin)
      if (thought) groups.push({ lead: [thought], calls: [] })
      continue
    }
    const { lead, calls } = groups.at(-1)!
    lead.push(...toBlocks(piece.content ?? '', writeMedia, false))
    for (const {
      id,
      function: { name, arguments: text },
    } of piece.toolCalls ?? [])
      calls.push({ type: 'tool_use', id: writeId(id), name, input: parseArguments(text) ?? {} })
  }
  return groups.flatMap(({ lead, calls }) => [...lead, ...calls])
}

function writeResult({ toolCallId, content, failed }: Result): JsonObject {
  const blocks = typeof content === 'string' ? content : toBlocks(content, writeMedia, false)
  return {
    type: 'tool_result',
    tool_use_id: writeId(toolCallId),
    content: blocks.length > 0 ? blocks : '',
    is_error: failed || undefined,
  }
}

function writeMessages(turns: Turn[], origin: string) {
  const messages: { role: 'user' | 'assistant'; content: object[] }[] = []
  function add(role: 'user' | 'assistant', content: object[]) {
    const last = messages.at(-1)
    if (last?.role === role) last.content = last.content.concat(content)
    else if (content.length > 0) messages.push({ role, content })
  }
  for (const turn of turns) {
    if (turn.role === 'user') add('user', toBlocks(turn.content, writeMedia, true))
    else {
      add('assistant', writeAssistant(turn, origin))
      add('user', turn.results.map(writeResult))
    }
  }
  return messages
}

function writeToolChoice(choice: WireRequest['toolChoice']) {
  if (typeof choice === 'object') return { type: 'tool', name: choice.name }
  return choice && { type: choice === 'required' ? 'any' : choice }
}

/** Anthropic's messages, and the hosts that follow it. */
export const anthropic: Dialect = {
  path: '/messages',
  // Compatible servers may not know a later version.
  headers: (apiKey) => ({ 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' }),
  body({ system, turns, origin, tools, toolChoice }, { model, maxTokens, temperature, thinking }) {
    const forced = tools.length > 0 && (toolChoice === 'required' || typeof toolChoice === 'object')
    const budget = thinking === 'adaptive' ? { type: thinking } : { type: 'enabled', budget_tokens: thinking }
    return {
      model,
      max_tokens: maxTokens,
      messages: writeMessages(turns, origin),
      stream: true,
      system: system || undefined,
      temperature,
      // The endpoint refuses thinking beside a forced call.
      thinking: thinking && !forced ? budget : undefined,
      ...(tools.length > 0 && {
        tools: tools.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters as unknown })),
        tool_choice: writeToolChoice(toolChoice),
      }),
    }
  },
  createReader: createAnthropicReader,
  finishReasons: {
    end_turn: 'stop',
    stop_sequence: 'stop',
    max_tokens: 'length',
    model_context_window_exceeded: 'length',
    tool_use: 'tool_calls',
    refusal: 'content_filter',
  },
}
