import type { Message } from '../../protocol/types.js'
import { holdsSurface, resultText } from '../thread/detect.js'
import type { TranscriptEntry } from '../toolkit/prompt.js'
import { replaySurfaces, type SurfaceState } from '../toolkit/surfaces.js'
import { asUserTurns } from './action.js'
import { a2uiIn, toolCallsIn } from './history.js'

function textOf(message: Message): string {
  if (message.role === 'activity') return JSON.stringify(message.content)
  const called = toolCallsIn([message]).map(
    ({ function: call }) => `Called ${call.name} with ${call.arguments}`,
  )
  return [resultText(message.content ?? ''), ...called].filter(Boolean).join('\n')
}

/** A history as text, for `buildPrompt`. Reasoning, media and secrets are left out, and a surface is given as its id and data. */
export function toTranscript(messages: readonly Message[]): TranscriptEntry[] {
  const describe = ({ surfaceId, data }: SurfaceState) => `Drew ${JSON.stringify({ surfaceId, data })}`
  return asUserTurns(messages).flatMap((message) => {
    if (message.role === 'reasoning') return []
    const drawn = holdsSurface(message) ? replaySurfaces(a2uiIn([message])) : []
    const text = drawn.length > 0 ? drawn.map(describe).join('\n') : textOf(message)
    return text ? { role: message.role, text } : []
  })
}
