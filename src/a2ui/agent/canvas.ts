import type { Message } from '../../protocol/types.js'
import type { RunContext, RunInput } from '../../server/types.js'
import { DEFAULT_CATALOGS, basicCatalog } from '../basic/catalog.js'
import { findCatalog, type Catalog } from '../catalog/catalog.js'
import { SURFACE_ACTIVITY, holdsSurface } from '../thread/detect.js'
import { underId } from '../toolkit/negotiate.js'
import {
  nextSurfaceId,
  surfaceMessages,
  type SurfaceContent,
  type WriteVersion,
} from '../toolkit/operations.js'
import { replaySurfaces, type SurfaceState } from '../toolkit/surfaces.js'
import { isV1, type AgentMessage } from '../wire/messages.js'
import { readOperations } from '../wire/operations.js'
import { advertisedCatalog } from './catalog.js'
import { generateA2uiDefinition } from './definitions.js'
import { a2uiIn, toolCallsIn } from './history.js'

/** What each run has drawn so far, which its input does not have. */
const drawnInRun = /* @__PURE__ */ new WeakMap<RunInput, readonly AgentMessage[]>()

export function remember({ input }: Pick<RunContext, 'input'>, messages: readonly AgentMessage[]): void {
  drawnInRun.set(input, [...(drawnInRun.get(input) ?? []), ...messages])
}

/** A call that was stopped has left part of a surface on the client, under an id that the history does not give. */
function countStopped(messages: readonly Message[]): number {
  const answered = new Set(
    messages.flatMap((each) => (each.role === 'tool' && holdsSurface(each) ? each.toolCallId : [])),
  )
  return toolCallsIn(messages).filter(
    (call) => call.function.name === generateA2uiDefinition.name && !answered.has(call.id),
  ).length
}

export interface CanvasOptions {
  /** The default is the catalog that the client advertised, or else the basic one. */
  catalog?: Catalog
  /** For a new surface. The default is `v0.9`. An edit is in the version of its surface. */
  version?: WriteVersion
}

/** The surface that is to be drawn or changed, and how to write for it. */
export interface Target {
  surfaceId: string
  prior: SurfaceState | undefined
  /** The messages that made `prior`. */
  existing: unknown[]
  catalog: Catalog
  version: WriteVersion
  write(content: SurfaceContent): AgentMessage[]
}

/** The surfaces of a run's thread. */
export class Canvas {
  readonly surfaces: readonly SurfaceState[]
  private readonly messages: unknown[]

  constructor(
    private readonly input: RunInput,
    private readonly options: CanvasOptions,
  ) {
    this.messages = [...a2uiIn(input.messages), ...(drawnInRun.get(input) ?? [])]
    this.surfaces = replaySurfaces(this.messages)
  }

  /** A new surface, or with `prior` an edit to that one. */
  target(prior: SurfaceState | undefined, surfaceId = prior?.surfaceId ?? this.freeId()): Target {
    const version = prior ? versionOf(prior) : (this.options.version ?? 'v0.9')
    const catalog = this.catalogFor(prior?.catalogId, version)
    const isOwn = (message: unknown) => readOperations([message]).operations[0]?.surfaceId === surfaceId
    const intent = prior ? 'update' : 'create'
    const write = (content: SurfaceContent) =>
      surfaceMessages({ intent, ...content, surfaceId }, catalog, version)
    return { surfaceId, prior, existing: prior ? this.messages.filter(isOwn) : [], catalog, version, write }
  }

  private freeId(): string {
    const taken = this.surfaces.map(({ surfaceId }) => surfaceId)
    const stopped = countStopped(this.input.messages)
    return nextSurfaceId(taken, stopped > 0 ? taken.length + stopped + 1 : 1)
  }

  private catalogFor(id: string | undefined, version: WriteVersion): Catalog {
    const own = this.options.catalog
    let catalog = own ?? advertisedCatalog(this.input) ?? basicCatalog
    // A client advertises the v0.9 form, and the basic catalog's props differ in v1.0.
    if (!own && isV1(version)) catalog = findCatalog(DEFAULT_CATALOGS, catalog.id) ?? catalog
    return id === undefined
      ? catalog
      : underId(findCatalog([catalog, ...DEFAULT_CATALOGS], id) ?? catalog, id)
  }
}

export const versionOf = ({ version }: SurfaceState): WriteVersion =>
  isV1(version) ? '1.0' : version === 'v0.9.1' ? version : 'v0.9'

/** The activity that shows a call's surface. Its id tells a client that the call's result only repeats it. */
export const openSurfaceActivity = (run: Pick<RunContext, 'activity'>, toolCallId: string, content: object) =>
  run.activity<object>(SURFACE_ACTIVITY, content, { messageId: `${SURFACE_ACTIVITY}-${toolCallId}` })
