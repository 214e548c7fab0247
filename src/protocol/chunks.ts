import { quote, type Slips } from './diagnostics.js'
import { createId } from './id.js'
import { CALL, REASONING, TEXT, type ItemEvent, type ItemKind } from './items.js'
import { ownedBy, ownerOf, type AgentEvent, type Sink } from './types.js'

const CHUNKS = new Map([
  ['TEXT_MESSAGE_CHUNK', TEXT],
  ['REASONING_MESSAGE_CHUNK', REASONING],
  ['TOOL_CALL_CHUNK', CALL],
])
const OPENING_FIELDS = ['role', 'name', 'toolCallName', 'parentMessageId']
const CLOSES_ALL = /^(RUN_|MESSAGES_)/
const CLOSES_NOTHING = /^(RAW|ACTIVITY_|REASONING_ENCRYPTED|SUBAGENT_STARTED)/

/** A subagent's id, or `undefined` for the parent agent. */
type Lane = string | undefined

interface Item {
  kind: ItemKind
  id: string
  lane: Lane
  fields: Record<string, string | undefined>
}

/** The second stage: turns `*_CHUNK` events into start, content and end, with one open item per lane. */
export function expandChunks(next: Sink, slips: Slips): Sink {
  const open = new Map<Lane, Item>()
  const latest = new Map<Lane, Item>()
  const calls = new Map<string, Item>()

  const emit = (type: string | undefined, { kind, id, lane }: Item, fields?: object) =>
    next({ type, [kind.idField]: id, ...ownedBy(lane), ...fields } as AgentEvent)

  function close(lane: Lane) {
    const item = open.get(lane)
    if (open.delete(lane)) emit(item!.kind.end, item!)
  }

  /** The open item that a chunk continues. */
  function continued(kind: ItemKind, id: string | undefined, tag: Lane): Item | undefined {
    const own = open.get(tag)
    if (own?.kind === kind && (id === undefined || id === own.id)) return own
    const others = [...open.values()].filter((item) => item.kind === kind)
    if (id !== undefined) return others.find((item) => item.id === id)
    if (tag !== undefined) return undefined
    if (others.length > 1) slips.fail('chunk-without-id', `it could continue any of ${others.length} items`)
    return others[0]
  }

  function checkUnchanged(item: Item, chunk: ItemEvent) {
    for (const field of OPENING_FIELDS) {
      if (chunk[field] === undefined || chunk[field] === item.fields[field]) continue
      const problem = `${item.kind.noun} ${quote(item.id)} changes its ${field} to ${quote(chunk[field])}`
      if (field === 'toolCallName') slips.fail('chunk-conflict', problem)
      slips.repair('chunk-conflict', problem, 'the first stays')
    }
    if (chunk.subagentRunId !== undefined && chunk.subagentRunId !== item.lane) {
      slips.repair('wrong-owner', `${item.kind.noun} ${quote(item.id)} changes its owner`, 'the first stays')
    }
  }

  /** The item that a first chunk opens, or `undefined` for a call that cannot be named. */
  function opened(kind: ItemKind, chunk: ItemEvent): Item | undefined {
    const id = chunk[kind.idField]
    const lane = chunk.subagentRunId
    const nameless = kind === CALL && chunk.toolCallName === undefined
    if (id === undefined || nameless) {
      const before = id === undefined ? latest.get(lane) : calls.get(id)
      const resumes = before?.kind === kind && (kind !== CALL || nameless)
      const problem = `a first chunk has no ${id === undefined ? kind.idField : 'toolCallName'}`
      if (nameless && !resumes && id === undefined) slips.fail('chunk-without-id', problem)
      const repair = resumes
        ? `it continues ${quote(before.id)}`
        : nameless
          ? 'read as arguments'
          : 'given an id'
      slips.repair('chunk-without-id', problem, repair)
      if (resumes) return before
      if (nameless) return undefined
    }
    const given = OPENING_FIELDS.filter((field) => chunk[field] !== undefined).map((field) => [
      field,
      chunk[field],
    ])
    return { kind, id: id ?? createId(), lane, fields: { ...kind.startFields, ...Object.fromEntries(given) } }
  }

  function expand(kind: ItemKind, chunk: ItemEvent) {
    const { metadata, rawEvent, delta } = chunk
    const extras =
      (metadata ?? rawEvent) === undefined
        ? undefined
        : { ...(metadata && { metadata }), ...(rawEvent === undefined ? {} : { rawEvent }) }
    let item = continued(kind, chunk[kind.idField], chunk.subagentRunId)
    const starts = !item
    if (item) checkUnchanged(item, chunk)
    else {
      item = opened(kind, chunk)
      if (!item) return next({ ...chunk, type: 'TOOL_CALL_ARGS', delta: delta ?? '' } as AgentEvent)
      close(item.lane)
      emit(kind.start, item, { ...item.fields, ...extras })
      open.set(item.lane, item)
      latest.set(item.lane, item)
      if (kind === CALL) calls.set(item.id, item)
    }
    if (delta !== undefined || (extras && !starts))
      emit(kind.content, item, { delta: delta ?? '', ...extras })
  }

  return (event) => {
    const kind = CHUNKS.get(event.type)
    if (kind) return expand(kind, event as ItemEvent)
    if (open.size > 0) {
      if (CLOSES_ALL.test(event.type)) for (const lane of open.keys()) close(lane)
      else if (!CLOSES_NOTHING.test(event.type)) close(ownerOf(event))
    }
    if (event.type === 'RUN_STARTED') latest.clear()
    next(event)
  }
}
