'use client'
import { useSyncExternalStore } from 'react'
import { useCommitEffect } from '../../dom/use-commit-effect.js'
import type { SurfaceStore } from '../create-store.js'
import { bridgeOf, withSurfaces, type SurfaceThread, type ThreadSurfaceOptions } from './bridge.js'
import type { SurfaceEntry } from './entries.js'

/** Sets up a thread's surfaces, as `withSurfaces` does, and lists what there is to show at each message. */
export function useThreadSurfaces(
  thread: SurfaceThread,
  options?: ThreadSurfaceOptions,
): { store: SurfaceStore; entries: readonly SurfaceEntry[] } {
  const { store, subscribe, getEntries } = bridgeOf(thread, options)
  useCommitEffect(() => withSurfaces(options)(thread), [thread, options])
  return { store, entries: useSyncExternalStore(subscribe, getEntries, getEntries) }
}
