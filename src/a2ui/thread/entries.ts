import { addTo, listOf } from '../../json/collections.js'
import { member, type JsonObject } from '../../json/value.js'
import { toText } from '../model/coerce.js'
import { quote } from '../wire/issues.js'
import type { Source } from './sources.js'

/** What there is to show at one message. */
export type SurfaceEntry = { messageId: string } & (
  | { status: 'building' }
  | { status: 'retrying'; attempt?: number; maxAttempts?: number }
  | { status: 'failed'; error: string; details: readonly string[]; expanded: boolean }
  /** A surface is drawn at the message that created it. Later messages update it there. */
  | { status: 'ready'; surfaces: readonly { surfaceId: string; streaming: boolean }[] }
)

const countOf = (value: unknown) => (typeof value === 'number' ? value : undefined)

function failure(messageId: string, error: string, progress: JsonObject = {}): SurfaceEntry {
  const { attempts, debugExposure, errors = member(listOf(attempts).at(-1), 'errors') } = progress
  const details = listOf(errors).map((each) => toText(member(each, 'message') ?? each))
  const expanded = debugExposure === 'verbose'
  return debugExposure === 'hidden'
    ? { messageId, status: 'failed', error: '', details: [], expanded }
    : { messageId, status: 'failed', error, details, expanded }
}

function progressEntry(messageId: string, progress: JsonObject, live: boolean): SurfaceEntry {
  const { status, error, attempt, maxAttempts } = progress
  if (status === 'failed') return failure(messageId, toText(error), progress)
  if (!live) return failure(messageId, 'The run ended before the surface was drawn.', progress)
  if (status !== 'retrying') return { messageId, status: 'building' }
  return { messageId, status, attempt: countOf(attempt), maxAttempts: countOf(maxAttempts) }
}

/** An entry for each message that has something to show. `live` has the ids of those that a run is writing. */
export function listEntries(sources: readonly Source[], live: ReadonlySet<string>): SurfaceEntry[] {
  const homes = new Map<string, Source>()
  const streaming = new Set<string>()
  const problems = new Map<Source, string>()
  for (const source of sources) {
    for (const { operations, problem } of source.steps) {
      if (problem && operations.length === 0) problems.set(source, problem)
      for (const { type, surfaceId, version } of operations) {
        if (live.has(source.messageId)) streaming.add(surfaceId)
        if (type === 'delete') homes.delete(surfaceId)
        else if (homes.has(surfaceId) || type === 'call' || type === 'response') continue
        else if (type === 'create') homes.set(surfaceId, source)
        else if (version !== 'v0.8')
          problems.set(source, `The surface ${quote(surfaceId)} was never created.`)
      }
    }
  }
  const drawn = new Map<Source, { surfaceId: string; streaming: boolean }[]>()
  for (const [surfaceId, home] of homes)
    addTo(drawn, home, { surfaceId, streaming: streaming.has(surfaceId) })

  return sources.flatMap((source): SurfaceEntry | [] => {
    const { messageId, progress } = source
    const surfaces = drawn.get(source)
    const problem = problems.get(source)
    if (progress) return progressEntry(messageId, progress, live.has(messageId))
    if (surfaces) return { messageId, status: 'ready', surfaces }
    return problem ? failure(messageId, problem) : []
  })
}
