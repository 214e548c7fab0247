import type { RunContext } from '../../server/types.js'
import type { basicCatalog } from '../basic/catalog.js'
import type { Catalog } from '../catalog/catalog.js'
import type { ComponentOf } from '../toolkit/builder-types.js'
import { markSharedKeys } from '../toolkit/builder.js'
import { A2uiError, refuseIssues } from '../toolkit/error.js'
import { toEnvelope, type SurfaceContent, type WriteVersion } from '../toolkit/operations.js'
import { findNewIssues } from '../toolkit/surfaces.js'
import { isV1, type AgentMessage, type ComponentMessage } from '../wire/messages.js'
import { readAction } from './action.js'
import { Canvas, openSurfaceActivity, remember, versionOf } from './canvas.js'
import { generateA2uiDefinition, type GenerateArguments } from './definitions.js'
import { pickSurface } from './history.js'

type Run = Pick<RunContext, 'input' | 'activity' | 'callTool'>

export interface DrawOptions<C extends Catalog, V extends WriteVersion> extends Omit<
  SurfaceContent<ComponentOf<NoInfer<C>, NoInfer<V>>>,
  'intent'
> {
  /** The default is the catalog that the client advertised, or else the basic one. */
  catalog?: C
  version?: V
}

/** Clients draw the activity, but send back only the call's result, so that is where later runs find the surface. */
async function send(run: Run, args: GenerateArguments, messages: AgentMessage[]): Promise<void> {
  const envelope = toEnvelope(messages)
  remember(run, messages)
  await run.callTool(generateA2uiDefinition.name, args, {
    execute(_, toolCallId) {
      openSurfaceActivity(run, toolCallId, envelope)
      return envelope
    },
  })
}

/**
 * Draws a surface, or changes it in place if the thread already has one with that `surfaceId`. Gives the id.
 * It throws an `A2uiError`, and sends nothing, if the result would not be valid.
 *
 * @example
 * await drawSurface(run, { components: [{ id: 'root', component: 'Text', text: 'Hello' }] })
 */
export async function drawSurface<C extends Catalog = typeof basicCatalog, V extends WriteVersion = 'v0.9'>(
  run: Run,
  options: DrawOptions<C, V>,
): Promise<string> {
  const canvas = new Canvas(run.input, options)
  const found = options.surfaceId === undefined ? undefined : pickSurface(canvas.surfaces, options.surfaceId)
  const target = canvas.target(found?.deleted ? undefined : found, options.surfaceId)
  const { surfaceId, catalog, version } = target
  // The history may have been trimmed, but a surface that was just clicked is on the screen.
  const exists = target.prior !== undefined || (!found && readAction(run.input)?.surfaceId === surfaceId)
  const intent = exists ? 'update' : 'create'
  const given = options.components as readonly ComponentMessage[] | undefined
  const components = isV1(version) ? given?.map((each) => markSharedKeys(each, catalog)) : given
  const messages = target.write({ ...options, intent, components })
  if (messages.length === 0) throw new A2uiError('invalid', 'An update needs components or data.')
  refuseIssues(findNewIssues(messages, target.existing, [catalog]))
  await send(run, { intent, target_surface_id: surfaceId }, messages)
  return surfaceId
}

/** Takes a surface off the screen. */
export function deleteSurface(run: Run, surfaceId: string): Promise<void> {
  const { surfaces } = new Canvas(run.input, {})
  const surface = pickSurface(surfaces, surfaceId)
  const version = surface ? versionOf(surface) : 'v0.9'
  return send(run, { intent: 'update', target_surface_id: surfaceId }, [
    { version, deleteSurface: { surfaceId } },
  ])
}
