import { callsOf, type Message } from '../../protocol/types.js'
import { findSources, withoutEchoes } from '../thread/sources.js'
import { A2uiError, type Part } from '../toolkit/error.js'
import { hasA2ui, parseReply } from '../toolkit/parse.js'
import { replaySurfaces, type SurfaceState } from '../toolkit/surfaces.js'

/** The parts of an assistant's text. A block that cannot be read drew nothing, so it counts as words. */
function partsOf(text: string): Part[] {
  try {
    return hasA2ui(text) ? parseReply(text) : [{ text }]
  } catch (error) {
    if (error instanceof A2uiError) return [{ text }]
    throw error
  }
}

/** Each A2UI message in a history, in order: from tool results, activities and an assistant's tagged blocks. */
export function a2uiIn(messages: readonly Message[]): unknown[] {
  const sources = new Map(withoutEchoes(findSources(messages)).map((source) => [source.messageId, source]))
  return messages.flatMap((message): unknown[] =>
    message.role === 'assistant'
      ? partsOf(message.content ?? '').flatMap((part) => part.a2ui ?? [])
      : (sources.get(message.id)?.steps.map(({ raw }) => raw) ?? []),
  )
}

export const pickSurface = (surfaces: readonly SurfaceState[], surfaceId: string | undefined) =>
  surfaces.findLast((each) => (surfaceId === undefined ? !each.deleted : each.surfaceId === surfaceId))

/** The named surface as a history leaves it, or else the one that changed last and is not deleted. */
export const findSurface = (messages: readonly Message[], surfaceId?: string): SurfaceState | undefined =>
  pickSurface(replaySurfaces(a2uiIn(messages)), surfaceId)

export const toolCallsIn = (messages: readonly Message[]) => messages.flatMap(callsOf)
