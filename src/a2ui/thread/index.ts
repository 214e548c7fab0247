export { surfaceStoreOf, withSurfaces, type SurfaceThread, type ThreadSurfaceOptions } from './bridge.js'
export type { SurfaceEntry } from './entries.js'
export { MessageSurfaces, type MessageSurfacesProps } from './message-surfaces.js'
export { useThreadSurfaces } from './use-thread-surfaces.js'
