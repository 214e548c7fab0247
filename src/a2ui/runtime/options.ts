import type { Catalog } from '../catalog/catalog.js'
import type { Action, RendererMessage, SurfaceError } from '../wire/messages.js'

export interface SurfaceOptions {
  /** The catalogs that surfaces may use. A surface that names none gets the first. */
  catalogs?: readonly Catalog[]
  /**
   * Hears each action, and the message that carries it in the surface's version. It may return messages to
   * apply, or a promise of them; the control is pending until that settles.
   */
  onAction?: (action: Action, message: RendererMessage) => unknown
  /** Hears each fault, and the message that would tell the agent of it. The default is `console.warn`. */
  onError?: (error: SurfaceError, message: RendererMessage) => void
  /**
   * Hears everything that is for the agent: actions, errors, and v1.0's function calls and answers. It may
   * return messages to apply, or a promise of them.
   */
  onMessage?: (message: RendererMessage) => unknown
  /** For numbers, dates and plurals. `en-US` unless given, so that a server and a browser agree. */
  locale?: string
  /** The most nodes in one surface: 100,000 unless given. */
  maxNodes?: number
  /** The deepest nesting of nodes: 100 unless given. */
  maxDepth?: number
  /** How long an agent has to answer a function call: 30,000 unless given. */
  callTimeoutMs?: number
}

export type Settings = SurfaceOptions & { catalogs: readonly Catalog[] }
