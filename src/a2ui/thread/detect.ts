import type { Message } from '../../protocol/types.js'
import { ENVELOPE_KEY } from '../wire/envelope.js'

// Small and free of the renderer, so that a chat can tell when to load that.

export const SURFACE_ACTIVITY = 'a2ui-surface'

/** The call under which AG-UI's middleware, too, puts an action in a history. */
export const LOG_TOOL = 'log_a2ui_event'

/** The `code` of a tool result that says that no valid surface could be made. */
export const EXHAUSTED_CODE = 'a2ui_recovery_exhausted'

/** Whether a message may hold a surface. A tool result's text is searched, not parsed. */
export function holdsSurface(message: Message): boolean {
  if (message.role === 'activity') return message.activityType === SURFACE_ACTIVITY
  if (message.role !== 'tool') return false
  const text = resultText(message.content)
  return text.includes(ENVELOPE_KEY) || text.includes(EXHAUSTED_CODE)
}

export function resultText(content: Extract<Message, { role: 'tool' }>['content']): string {
  return typeof content === 'string'
    ? content
    : content.map((part) => (part.type === 'text' ? part.text : '')).join('')
}

/** Whether a tool call only draws a surface or records an action on one, and so needs no card of its own. */
export const isSurfaceTool = (name: string): boolean =>
  name === 'render_a2ui' || name === 'generate_a2ui' || name === LOG_TOOL
