import { formatPointer } from '../json/pointer.js'
import { DEFAULT_CATALOGS } from './basic/catalog.js'
import { flatten } from './runtime/node.js'
import type { SurfaceOptions } from './runtime/options.js'
import { createStore, type CoreStore } from './runtime/store.js'
import { quote } from './wire/issues.js'
import { pathKeys } from './wire/path.js'

export interface SurfaceStore extends CoreStore {
  /** The data model, or the value at a path in it. It is never mutated afterwards. */
  getData: (surfaceId: string, path?: string) => unknown
  /** Writes to the data model as an input would. */
  setData: (surfaceId: string, path: string, value: unknown) => void
  /** The bindings that read nothing now, each with the absolute path that it tried. */
  getEmptyBindings: (surfaceId: string) => { componentId: string; path: string }[]
}

/** Holds the surfaces that an agent draws. Without `catalogs`, it knows A2UI's basic and minimal ones. */
export function createSurfaceStore(options: SurfaceOptions = {}): SurfaceStore {
  const core = createStore({ ...options, catalogs: options.catalogs ?? DEFAULT_CATALOGS })
  return {
    ...core,
    getData: (surfaceId, path = '/') => core.getSurface(surfaceId)?.data.get(pathKeys(path)),
    setData(surfaceId, path, value) {
      const surface = core.getSurface(surfaceId)
      if (!surface) throw new Error(`There is no surface ${quote(surfaceId)}.`)
      surface.edit(pathKeys(path), value)
      surface.host.flush()
    },
    getEmptyBindings(surfaceId) {
      const surface = core.getSurface(surfaceId)
      return flatten(surface?.tree.root).flatMap(({ id, component, scope }) =>
        (component?.bindings ?? [])
          .map(([binding]) => binding.keysIn(scope))
          .filter((keys) => surface!.data.get(keys) === undefined)
          .map((keys) => ({ componentId: id, path: formatPointer(keys) })),
      )
    },
  }
}
