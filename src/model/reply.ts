import { isStartOfJson } from '../json/partial.js'
import { member, parseJson } from '../json/value.js'
import { createId } from '../protocol/id.js'
import { parseArguments } from '../protocol/tool.js'
import type {
  AssistantMessage,
  MessageToolCall,
  ReasoningMessage,
  Sink,
  TokenUsage,
} from '../protocol/types.js'
import type { Dialect } from './dialect.js'
import { packReplay, type Replay } from './replay.js'
import type { Finish, FinishReason, TurnEnd } from './types.js'

export interface ReplyOptions {
  /** Tags what must go back to this endpoint only. */
  origin: string
  /** What becomes of reasoning: shown, kept only if it is signed, or kept either way. */
  reasoning: 'show' | 'signed' | 'keep'
  takenCallIds: ReadonlySet<string>
}

export interface OpenCall {
  call: MessageToolCall
  /** Its place among the reply's calls. */
  index: number
  /** The server has said that its arguments are whole. */
  closed?: boolean
}

const isCut = (text: string) => text.trim() !== '' && parseJson(text) === undefined && isStartOfJson(text)

/** One reply as it is read, whatever the protocol. It builds AG-UI messages, and emits the events that tell of them. */
export class Reply {
  readonly messages: (AssistantMessage | ReasoningMessage)[] = []
  rawReason = ''
  usage: TokenUsage | undefined
  /** The server has marked the end of the stream. */
  done = false
  private readonly calls: OpenCall[] = []
  private readonly callIds = new Set<string>()
  private assistant: AssistantMessage | undefined
  private thought: ReasoningMessage | undefined
  private hiddenThought = ''
  private textOpen = false

  constructor(
    private readonly emit: Sink,
    private readonly options: ReplyOptions,
  ) {}

  text(delta: string): void {
    if (!delta) return
    const message = this.openAssistant()
    const messageId = message.id
    if (!this.textOpen) this.emit({ type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' })
    this.textOpen = true
    message.content = (message.content ?? '') + delta
    this.emit({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })
  }

  reasoning(delta: string): void {
    if (!delta) return
    if (this.options.reasoning !== 'show') {
      this.hiddenThought += delta
      return
    }
    const message = this.openThought()
    message.content += delta
    this.emit({ type: 'REASONING_MESSAGE_CONTENT', messageId: message.id, delta })
  }

  /** Ends a block of reasoning. A signed block gets a message even if it has no text to show. */
  endReasoning(signed?: Replay): void {
    const text = this.hiddenThought || undefined
    this.hiddenThought = ''
    if (signed || (text && this.options.reasoning === 'keep'))
      this.attach(this.openThought(), { ...signed, text, after: this.calls.at(-1)?.call.id })
    if (!this.thought) return
    const messageId = this.thought.id
    this.thought = undefined
    this.emit({ type: 'REASONING_MESSAGE_END', messageId })
    this.emit({ type: 'REASONING_END', messageId })
  }

  startCall(serverId: string, name: string, index = this.calls.length): OpenCall {
    const usable = serverId && !this.callIds.has(serverId) && !this.options.takenCallIds.has(serverId)
    const id = usable ? serverId : `call_${createId().replaceAll('-', '')}`
    const message = this.openAssistant()
    const open: OpenCall = { call: { id, type: 'function', function: { name, arguments: '' } }, index }
    message.toolCalls ??= []
    message.toolCalls.push(open.call)
    this.callIds.add(id)
    this.calls.push(open)
    this.emit({ type: 'TOOL_CALL_START', toolCallId: id, toolCallName: name, parentMessageId: message.id })
    return open
  }

  addArguments({ call }: OpenCall, delta: string): void {
    if (!delta) return
    call.function.arguments += delta
    this.emit({ type: 'TOOL_CALL_ARGS', toolCallId: call.id, delta })
  }

  /** Adds to what must go back with a message or a call. */
  attach(target: AssistantMessage | ReasoningMessage | MessageToolCall, replay: Replay): void {
    const held = parseJson(target.encryptedValue ?? '{}') as Replay
    const encryptedValue = packReplay(this.options.origin, { ...held, ...replay })
    target.encryptedValue = encryptedValue
    const subtype = 'function' in target ? 'tool-call' : 'message'
    this.emit({ type: 'REASONING_ENCRYPTED_VALUE', subtype, entityId: target.id, encryptedValue })
  }

  /** Closes what is open. Calls close only now, since their arguments may interleave. */
  end(reasons: Dialect['finishReasons'], source: Pick<TokenUsage, 'provider' | 'model'>): TurnEnd {
    this.endReasoning()
    this.closeText()
    const { rawReason, usage, messages } = this
    let reason = (rawReason ? (member(reasons, rawReason) ?? 'other') : 'unspecified') as FinishReason
    const endedWell = reason === 'stop' || reason === 'tool_calls'
    // With no word from the server, a call with no arguments may be one whose arguments never came.
    const emptyIsWhole = endedWell || (reason === 'unspecified' && this.done)
    const calls = this.calls
      .toSorted((a, b) => a.index - b.index)
      .map(({ call: { id, function: written }, closed }) => {
        this.emit({ type: 'TOOL_CALL_END', toolCallId: id })
        const whole = written.arguments.trim() || emptyIsWhole || (closed && reason === 'unspecified')
        return { id, ...written, args: whole ? parseArguments(written.arguments) : undefined }
      })
    if (endedWell) {
      const last = this.calls.at(-1)?.call.function.arguments
      reason = last === undefined ? 'stop' : isCut(last) ? 'length' : 'tool_calls'
    }
    const finish: Finish = { reason, messages }
    if (rawReason) finish.rawReason = rawReason
    if (usage) finish.usage = { ...source, ...withTotal(usage) }
    return { type: 'end', calls, finish }
  }

  private openAssistant(): AssistantMessage {
    this.endReasoning()
    if (!this.assistant) this.messages.push((this.assistant = { id: createId(), role: 'assistant' }))
    return this.assistant
  }

  private openThought(): ReasoningMessage {
    if (this.thought) return this.thought
    // What follows goes in a new message, so that the history keeps the order of the blocks.
    this.closeText()
    this.assistant = undefined
    const messageId = createId()
    this.messages.push((this.thought = { id: messageId, role: 'reasoning', content: '' }))
    this.emit({ type: 'REASONING_START', messageId })
    this.emit({ type: 'REASONING_MESSAGE_START', messageId, role: 'reasoning' })
    return this.thought
  }

  private closeText() {
    if (this.textOpen) this.emit({ type: 'TEXT_MESSAGE_END', messageId: this.assistant!.id })
    this.textOpen = false
  }
}

/** Leaves out the counts that did not arrive, since absent is not zero. */
function withTotal(usage: TokenUsage): TokenUsage {
  const { inputTokens, outputTokens } = usage
  const totalTokens =
    inputTokens === undefined || outputTokens === undefined ? undefined : inputTokens + outputTokens
  return Object.fromEntries(
    Object.entries({ ...usage, totalTokens }).filter(([, count]) => count !== undefined),
  )
}
