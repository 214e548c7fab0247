'use client'
import { useSyncExternalStore } from 'react'
import type { SurfaceInfo, CoreStore } from '../runtime/store.js'

/** A store's surfaces, in the order of their creation. */
export const useSurfaces = (store: CoreStore): readonly SurfaceInfo[] =>
  useSyncExternalStore(store.subscribe, store.getSurfaces, store.getSurfaces)
