import { addTo } from '../../json/collections.js'
import { isObject, member, type JsonObject } from '../../json/value.js'
import type { Message } from '../../protocol/types.js'
import { decodeResult, readEnvelope } from '../wire/envelope.js'
import { readOperations, type Operation } from '../wire/operations.js'
import { EXHAUSTED_CODE, holdsSurface, resultText } from './detect.js'

/** One A2UI message, and what it does. */
export interface Step {
  raw: unknown
  /** Empty if it names none. */
  surfaceId: string
  operations: Operation[]
  problem: string | undefined
}

/** What one message of a thread says about surfaces. */
export interface Source {
  messageId: string
  toolCallId: string | undefined
  steps: Step[]
  /** `{ status, … }`, for a message that has no A2UI yet or never will. */
  progress: JsonObject | undefined
}

const cache = /* @__PURE__ */ new WeakMap<Message, Source | null>()

function readSource(message: Message): Source | null {
  if (!holdsSurface(message)) return null
  const isResult = message.role === 'tool'
  const content = decodeResult(isResult ? resultText(message.content) : message.content)
  const messages = readEnvelope(content)
  const gaveUp = member(content, 'code') === EXHAUSTED_CODE
  if (isResult && !messages && !gaveUp) return null
  const steps = (messages ?? []).map((raw) => {
    const { operations, issues } = readOperations([raw])
    return {
      raw,
      surfaceId: (operations[0] ?? issues[0])?.surfaceId ?? '',
      operations,
      problem: issues[0]?.message,
    }
  })
  const progress = { ...(isObject(content) && content), ...(gaveUp && { status: 'failed' }) }
  const toolCallId = isResult ? message.toolCallId : undefined
  return { messageId: message.id, toolCallId, steps, progress: steps.length > 0 ? undefined : progress }
}

/** The sources among `messages`. One keeps its identity for as long as its message does. */
export function findSources(messages: readonly Message[]): Source[] {
  const sources: Source[] = []
  for (const message of messages) {
    if (message.role !== 'activity' && message.role !== 'tool') continue
    let source = cache.get(message)
    if (source === undefined) cache.set(message, (source = readSource(message)))
    if (source) sources.push(source)
  }
  return sources
}

const lastPart = (id: string) => id.slice(id.lastIndexOf('-'))

/** Sources by the last part of their message's id, so that a long thread is not searched for each call. */
function byEnding(sources: Source[]): Map<string, Source[]> {
  const groups = new Map<string, Source[]>()
  for (const source of sources) addTo(groups, lastPart(source.messageId), source)
  return groups
}

/** Middleware repeats a tool's result in activity whose id ends with the call's. Each fact is kept once. */
export function withoutEchoes(sources: Source[]): Source[] {
  const activities = byEnding(sources.filter((source) => source.toolCallId === undefined))
  const superseded = new Set<Source>()
  const distinct = sources.map((source) => {
    if (source.toolCallId === undefined) return source
    const ending = `-${source.toolCallId}`
    const echoes =
      activities.get(lastPart(ending))?.filter(({ messageId }) => messageId.endsWith(ending)) ?? []
    if (source.progress && echoes.some((echo) => echo.progress?.status === 'failed')) superseded.add(source)
    else for (const echo of echoes) if (echo.progress) superseded.add(echo)
    const echoed = new Set(echoes.flatMap((echo) => echo.steps.map(({ surfaceId }) => surfaceId)))
    return echoed.size === 0
      ? source
      : { ...source, steps: source.steps.filter((step) => !echoed.has(step.surfaceId)) }
  })
  return distinct.filter((_, index) => !superseded.has(sources[index]!))
}
