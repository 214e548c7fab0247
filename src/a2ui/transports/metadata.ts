import { isObject, type JsonObject } from '../../json/value.js'
import { capabilities, type CapabilityOptions } from '../catalog/capabilities.js'
import { withholdData } from '../model/obscured.js'
import type { SurfaceStore } from '../create-store.js'
import { isV1 } from '../wire/messages.js'

export const A2UI_MIME_TYPE = 'application/a2ui+json'
/** The type before v0.9.1. */
export const OLD_MIME_TYPE = 'application/json+a2ui'

export const isA2uiType = (type: unknown): boolean =>
  typeof type === 'string' &&
  [A2UI_MIME_TYPE, OLD_MIME_TYPE].includes(type.split(';')[0]!.trim().toLowerCase())

export interface MetadataOptions extends CapabilityOptions {
  /** The surfaces that this agent made, where a store holds those of several. All of them unless given. */
  surfaceIds?: readonly string[]
  /** Keeps what obscured fields hold in the data model, which goes with every message, submitted or not. */
  sendObscured?: boolean
}

/** A store's capabilities, and the data of each surface that asked with `sendDataModel`. */
export function rendererState(store: SurfaceStore, options: MetadataOptions) {
  const surfaces = store
    .getSurfaces()
    .filter(({ surfaceId }) => options.surfaceIds?.includes(surfaceId) ?? true)
  const version = options.version ?? surfaces.at(-1)?.version ?? 'v0.9'
  const models = surfaces
    .filter(({ sendDataModel }) => sendDataModel)
    .map(({ surfaceId }) => {
      const data = store.getData(surfaceId)
      return [
        surfaceId,
        options.sendObscured ? data : withholdData(data, store.getSurface(surfaceId)!.obscured),
      ]
    })
    .filter(([, data]) => isObject(data))
  return {
    version,
    capabilities: capabilities(store.getOptions().catalogs, { ...options, version }),
    dataModel:
      models.length > 0 ? { version, surfaces: Object.fromEntries(models) as JsonObject } : undefined,
  }
}

/**
 * The metadata for each message to an agent, as A2A carries it: capabilities and, where a surface asked for it,
 * the data model. The version is that of the newest surface unless given.
 */
export function rendererMetadata(store: SurfaceStore, options: MetadataOptions = {}): JsonObject {
  const { version, capabilities: supported, dataModel } = rendererState(store, options)
  const prefix = isV1(version) ? 'a2uiRenderer' : 'a2uiClient'
  return { [`${prefix}Capabilities`]: supported, ...(dataModel && { [`${prefix}DataModel`]: dataModel }) }
}
