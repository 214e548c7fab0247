import type { PartialJson } from '../json/partial.js'
import { isObject, reuse, type JsonObject } from '../json/value.js'
import { parseArguments } from '../protocol/tool.js'
import type { AssistantMessage, MessageToolCall, ToolMessage } from '../protocol/types.js'
import type { Messages } from './messages.js'
import type { ToolCall, ToolCallStatus } from './types.js'

/** A plain reply has no use for the partial-JSON reader, so it loads when arguments first stream. */
let createReader: (() => PartialJson) | undefined
let loadingReader: Promise<unknown> | undefined

export interface Call {
  readonly id: string
  messageId: string
  /** Its place in that message's `toolCalls`. */
  position: number
  /** As the message holds it. */
  source: MessageToolCall
  /** Where it stands while it has no result. */
  phase: ToolCallStatus
  resultId?: string
  args?: JsonObject
  /** Whether `args` were parsed from the whole text. */
  parsed?: boolean
  reader?: PartialJson
  /** The argument text that `reader` has yet to see. */
  unread?: string
}

/** The tool calls of the active branch, by id. */
export class Calls {
  private calls = new Map<string, Call>()
  /** Results that came before their call, by call id. */
  private readonly strays = new Map<string, string>()
  private readonly stale = new Set<Call>()
  private sealed: ReadonlyMap<string, ToolCall> = new Map()
  private reindexed = false

  constructor(
    private readonly messages: Messages,
    private readonly onReaderLoaded: () => void,
  ) {}

  get(id: string): Call | undefined {
    return this.calls.get(id)
  }

  /** The calls with no result, in history's order: all, or those in one of `phases`. */
  unanswered(...phases: ToolCallStatus[]): Call[] {
    const wanted = (call: Call) =>
      call.resultId === undefined && (phases.length === 0 || phases.includes(call.phase))
    return [...this.calls.values()].filter(wanted)
  }

  /** The calls whose phase a saved thread needs, since their messages do not tell it. */
  toSave(): Call[] {
    return [...this.calls.values()].filter(
      ({ resultId, phase }) => resultId === undefined || phase === 'declined',
    )
  }

  add(id: string, name: string, messageId: string): Call {
    const source: MessageToolCall = { id, type: 'function', function: { name, arguments: '' } }
    const position = (this.messages.edit<AssistantMessage>(messageId).toolCalls ??= []).push(source) - 1
    const call: Call = { id, messageId, position, source, phase: 'streaming', resultId: this.strays.get(id) }
    this.calls.set(id, call)
    this.stale.add(call)
    return call
  }

  edit(call: Call): MessageToolCall {
    return (call.source = this.messages.editCall(call.messageId, call.position))
  }

  append(call: Call, delta: string): void {
    this.edit(call).function.arguments += delta
    if (call.reader) call.unread += delta
    call.parsed = false
    this.stale.add(call)
  }

  setArguments(call: Call, text: string): void {
    this.edit(call).function.arguments = ''
    call.reader = call.args = undefined
    this.append(call, text)
  }

  setPhase(call: Call, phase: ToolCallStatus): void {
    call.phase = phase
    this.stale.add(call)
  }

  /** Records that `result` was added or changed. */
  link(result: ToolMessage): void {
    const call = this.calls.get(result.toolCallId)
    if (!call) return void this.strays.set(result.toolCallId, result.id)
    call.resultId = result.id
    this.stale.add(call)
  }

  /** Follows a replacement of messages. A call that is new to the table starts in `phase`. */
  reindex(phase: ToolCallStatus): void {
    const before = this.calls
    this.calls = new Map()
    this.strays.clear()
    this.stale.clear()
    this.reindexed = true
    for (const message of this.messages.current) {
      if (message.role === 'tool') this.link(message)
      if (message.role !== 'assistant') continue
      message.toolCalls?.forEach((source, position) => {
        const { id } = source
        const call = (this.calls.has(id) ? undefined : before.get(id)) ?? ({ id, phase, source } as Call)
        if (call.source.function.arguments !== source.function.arguments)
          call.reader = call.parsed = undefined
        this.calls.set(
          id,
          Object.assign(call, { messageId: message.id, position, source, resultId: this.strays.get(id) }),
        )
      })
    }
  }

  /** The table as an immutable value. */
  seal(): ReadonlyMap<string, ToolCall> {
    const { sealed, reindexed } = this
    if (!reindexed && this.stale.size === 0) return sealed
    const next = new Map(reindexed ? [] : sealed)
    const stale = [...(reindexed ? this.calls.values() : this.stale)]
    this.stale.clear()
    this.reindexed = false
    let changed = false
    for (const call of stale) {
      const view = reuse(sealed.get(call.id), this.view(call))
      changed ||= view !== sealed.get(call.id)
      next.set(call.id, view)
    }
    return changed || next.size !== sealed.size ? (this.sealed = next) : sealed
  }

  private view(call: Call): ToolCall {
    const { id, messageId, phase, resultId, source } = call
    const view: ToolCall = {
      id,
      name: source.function.name,
      messageId,
      args: this.readArguments(call),
      status: phase,
    }
    if (resultId === undefined) return view
    const { content, metadata, ...result } = this.messages.get(resultId) as ToolMessage
    // TOOL_CALL_RESULT has no field for an error, so a server marks one in its metadata.
    const error = result.error ?? (metadata?.isError === true && typeof content === 'string' && content)
    // A backend's answer to a refusal is no sign that the call ran.
    const status = phase === 'declined' ? phase : error ? 'error' : 'complete'
    return { ...view, result: content, status, ...(error && { error }) }
  }

  private readArguments(call: Call): JsonObject {
    const text = call.source.function.arguments
    if (call.parsed) return call.args!
    if (call.phase !== 'streaming') {
      const whole = parseArguments(text)
      // Arguments that were cut keep what could be read of them.
      call.args = whole ?? (createReader && this.readPartial(call, text)) ?? {}
      call.reader = undefined
      call.parsed = true
      return call.args
    }
    if (createReader) return (call.args = this.readPartial(call, text) ?? call.args ?? {})
    loadingReader ??= import('../json/partial.js').then(
      (module) => (createReader = module.createPartialJson),
      // The arguments still show once they are whole.
      () => undefined,
    )
    void loadingReader.then((loaded) => {
      if (!loaded || this.calls.get(call.id) !== call) return
      this.stale.add(call)
      this.onReaderLoaded()
    })
    return (call.args ??= {})
  }

  private readPartial(call: Call, text: string): JsonObject | undefined {
    if (!call.reader) call.unread = text
    call.reader ??= createReader!()
    call.reader.push(call.unread!)
    call.unread = ''
    if (call.phase === 'streaming' && !call.reader.worthReading) return undefined
    const value = call.reader.read()
    return isObject(value) ? value : undefined
  }
}
