import { PatchedDocument, type Operation } from '../json/patch.js'
import { isEqual, isObject } from '../json/value.js'
import type { ActivityMessage, AssistantMessage, Message, MessageToolCall } from '../protocol/types.js'
import type { MessageNote } from './saved.js'
import type { MessageInfo } from './types.js'

/**
 * The messages of the active branch, indexed by id. Between two calls of `seal` a message is copied once and then
 * changed in place, so an event costs the same whatever the length of the history.
 */
export class Messages {
  private list: Message[] = []
  private sealed: readonly Message[] | undefined
  private readonly positions = new Map<string, number>()
  /** Positions from here on may be out of date, since an insert leaves the messages after it to be found later. */
  private indexed = 0
  private readonly owned = new Set<object>()
  private readonly activities = new Map<string, PatchedDocument>()
  private readonly notes = new Map<string, MessageNote>()
  private readonly streaming = new Set<string>()
  private info: ReadonlyMap<string, MessageInfo> = new Map()
  private staleInfo = new Set<string>()

  /** The list as it is now. Unlike a sealed one, it changes. */
  get current(): readonly Message[] {
    return this.list
  }

  positionOf(id: string): number | undefined {
    const { list, positions } = this
    const position = positions.get(id)
    if (position === undefined || list[position]!.id === id) return position
    while (list[this.indexed]!.id !== id) positions.set(list[this.indexed]!.id, this.indexed++)
    positions.set(id, this.indexed)
    return this.indexed
  }

  get(id: string): Message | undefined {
    return this.list[this.positionOf(id) ?? this.list.length]
  }

  /** A message that is held, to be changed in place. */
  edit<Kind extends Message>(id: string): Kind {
    const position = this.positionOf(id)!
    let message = this.list[position]!
    if (!this.owned.has(message)) {
      message = this.list[position] = { ...message }
      if (message.role === 'assistant' && message.toolCalls) message.toolCalls = message.toolCalls.slice()
      this.owned.add(message)
      this.sealed = undefined
    }
    return message as Kind
  }

  editCall(messageId: string, position: number): MessageToolCall {
    const calls = this.edit<AssistantMessage>(messageId).toolCalls!
    let call = calls[position]!
    if (!this.owned.has(call))
      this.owned.add((call = calls[position] = { ...call, function: { ...call.function } }))
    return call
  }

  /** Runs `change` on an activity's content, which must stay an object. Gives the problem, if there is one. */
  changeActivity(id: string, change: readonly Operation[] | { content: object }): string | undefined {
    const message = this.edit<ActivityMessage>(id)
    const content = this.activities.get(id) ?? new PatchedDocument(message.content)
    this.activities.set(id, content)
    if ('content' in change) {
      content.set(change.content)
      return undefined
    }
    if (change.every(({ op, path }) => path || op === 'test')) return content.apply(change)
    const trial = new PatchedDocument(content.seal())
    const problem =
      trial.apply(change) ?? (isObject(trial.seal()) ? undefined : 'the content must stay an object')
    if (!problem) this.activities.set(id, trial)
    return problem
  }

  insert(message: Message, note?: MessageNote, position = this.list.length): void {
    this.list.splice(position, 0, message)
    this.positions.set(message.id, position)
    this.indexed = Math.min(this.indexed, position)
    this.sealed = undefined
    if (note) this.annotate(message.id, note)
  }

  /** Puts `messages` in place of all from `position` on. Notes stay with the ids that stay. */
  replace(messages: readonly Message[], position = 0): void {
    const removed = this.seal().slice(position)
    for (const { id } of removed) this.positions.delete(id)
    this.list = this.list.slice(0, position).concat(messages)
    this.index(Math.min(position, this.indexed))
    for (const { id } of removed) if (!this.positions.has(id) && this.notes.delete(id)) this.staleInfo.add(id)
  }

  noteOf(id: string): MessageNote | undefined {
    return this.notes.get(id)
  }

  annotate(id: string, note: MessageNote): void {
    this.notes.set(id, { ...this.notes.get(id), ...note })
    this.staleInfo.add(id)
  }

  setStreaming(id: string, streaming: boolean): void {
    this.streaming[streaming ? 'add' : 'delete'](id)
    this.staleInfo.add(id)
  }

  /** The list as an immutable value. */
  seal(): readonly Message[] {
    if (this.sealed) return this.sealed
    for (const [id, content] of this.activities) {
      this.edit<ActivityMessage>(id).content = content.seal() as ActivityMessage['content']
    }
    this.activities.clear()
    this.owned.clear()
    return (this.sealed = this.list.slice())
  }

  /** `branches` has the first message of each fork that is shown. */
  sealInfo(branches: ReadonlyMap<string, MessageInfo['branch']>): ReadonlyMap<string, MessageInfo> {
    let next: Map<string, MessageInfo> | undefined
    for (const id of [...this.staleInfo, ...branches.keys()]) {
      const { runId, ending } = this.notes.get(id) ?? {}
      const fields = Object.entries({
        runId,
        ending,
        streaming: this.streaming.has(id),
        branch: branches.get(id),
      })
      const known = fields.filter(([, value]) => value)
      const info = known.length > 0 && this.positions.has(id) ? Object.fromEntries(known) : undefined
      if (isEqual(this.info.get(id), info)) continue
      next ??= new Map(this.info)
      if (info) next.set(id, info)
      else next.delete(id)
    }
    this.staleInfo = new Set(branches.keys())
    return (this.info = next ?? this.info)
  }

  private index(from: number) {
    for (let position = from; position < this.list.length; position++) {
      this.positions.set(this.list[position]!.id, position)
    }
    this.indexed = this.list.length
    this.sealed = undefined
  }
}
