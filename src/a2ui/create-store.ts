import { DEFAULT_CATALOGS } from './basic/catalog.js'
import type { SurfaceOptions } from './runtime/options.js'
import { createStore, type SurfaceStore } from './runtime/store.js'

/** Holds the surfaces that an agent draws. Without `catalogs`, it knows A2UI's basic and minimal ones. */
export const createSurfaceStore = (options: SurfaceOptions = {}): SurfaceStore =>
  createStore({ ...options, catalogs: options.catalogs ?? DEFAULT_CATALOGS })
