import { isContainer, isEqual, reuse } from '../../json/value.js'
import { quote } from '../wire/issues.js'
import type { Messages, Theme, Version } from '../wire/messages.js'
import { readOperations, type MessageIssue, type Operation, type Reading } from '../wire/operations.js'
import { FunctionCalls } from './function-calls.js'
import type { Settings, SurfaceOptions } from './options.js'
import { Outbox } from './outbox.js'
import { Redraws } from './redraws.js'
import { LiveSurface, errorFrom, type Host } from './surface.js'
import { createSync, type SyncOptions } from './sync.js'

export interface SurfaceInfo {
  surfaceId: string
  version: Version
  catalogId: string | undefined
  theme: Theme | undefined
  sendDataModel: boolean
}

/** The part of a store that a renderer needs. */
export interface CoreStore {
  /**
   * Applies messages in order. A fault goes to `onError` and costs only its own part. The data changes at once, and
   * calls that follow each other closely are drawn about 30 times a second.
   */
  apply: (messages: Messages) => void
  /** Takes every message so far, and applies only what differs from the last call. What a person entered stays. */
  sync: (messages: Messages, options?: SyncOptions) => void
  /** The surfaces in the order of their creation. The array keeps its identity until it changes. */
  getSurfaces: () => readonly SurfaceInfo[]
  /** Calls `listener` after each change to a surface or its data. Returns the way to stop. */
  subscribe: (listener: () => void) => () => void
  getOptions: () => Settings
  /** Changes the options that are given. */
  setOptions: (options: SurfaceOptions) => void
  /** A surface's node tree, for a renderer. */
  getSurface: (surfaceId: string) => LiveSurface | undefined
}

/** A store with no catalog of its own, so that it brings none into a bundle. */
export function createStore(initial: Settings): CoreStore {
  let settings = initial
  let infos: readonly SurfaceInfo[] = []
  let infosAreStale = false
  const surfaces = new Map<string, LiveSurface>()
  const listeners = new Set<() => void>()

  const outbox = new Outbox(
    () => settings,
    (reply) => {
      // A handler may return anything by the way, such as a Response; only messages are applied.
      const read = isContainer(reply) || typeof reply === 'string' ? readOperations(reply) : undefined
      if (read?.operations.length || read?.issues.some((issue) => issue.surfaceId)) applyAll(read)
    },
  )
  const calls = new FunctionCalls(() => settings, outbox)
  const host: Host = {
    settings: () => settings,
    outbox,
    calls,
    redraws: new Redraws(),
    touched: [],
    flush,
  }

  function flush(paced = false): void {
    const touched = host.touched.splice(0)
    for (const surface of touched) surface.update()
    if (paced) host.redraws.paced()
    else host.redraws.now()
    if (touched.length > 0) for (const listener of listeners) listener()
    outbox.deliver()
  }

  const reportIssue = (issue: MessageIssue) => outbox.report(errorFrom(issue, issue.surfaceId), issue.version)

  function remove(surfaceId: string): void {
    const surface = surfaces.get(surfaceId)
    if (!surface) return
    surfaces.delete(surfaceId)
    surface.tree.setRoot(undefined)
    surface.touch()
    infosAreStale = true
  }

  function applyOne(operation: Operation, cumulative = false): void {
    const { type, surfaceId, version } = operation
    let surface = surfaces.get(surfaceId)
    if (operation.type === 'call') return void calls.answer(operation, surface)
    if (operation.type === 'response') return calls.settle(operation)
    if (type === 'delete') return remove(surfaceId)
    if (type === 'create') infosAreStale = true
    if (!surface && (type === 'create' || version === 'v0.8'))
      surfaces.set(surfaceId, (surface = new LiveSurface(host, surfaceId, version)))
    if (surface) return surface.apply(operation, cumulative)
    const message = `There is no surface ${quote(surfaceId)}. Send createSurface first.`
    outbox.report({ code: 'UNKNOWN_SURFACE', surfaceId, message }, version)
  }

  function applyAll({ operations, issues }: Reading, paced = false): void {
    issues.forEach(reportIssue)
    for (const operation of operations) applyOne(operation)
    flush(paced)
  }

  const sync = createSync(surfaces, applyOne, remove, reportIssue)

  return {
    apply: (messages) => applyAll(readOperations(messages), true),
    sync(messages, options) {
      sync(messages, options)
      infosAreStale = true
      flush()
    },
    getSurfaces() {
      if (!infosAreStale) return infos
      infosAreStale = false
      const next = [...surfaces.values()].flatMap(({ id: surfaceId, version, settings: given }) => {
        if (!given) return []
        const { catalogId, theme, sendDataModel } = given
        return { surfaceId, version, catalogId, theme, sendDataModel }
      })
      return (infos = reuse(infos, next))
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    getOptions: () => settings,
    setOptions(options) {
      const before = settings
      settings = { ...before, ...options, catalogs: options.catalogs ?? before.catalogs }
      // Compared by content, since an app may write the array inline.
      if (isEqual(before.catalogs, settings.catalogs) && before.locale === settings.locale) return
      for (const surface of surfaces.values()) surface.reread()
      flush()
    },
    getSurface: (surfaceId) => surfaces.get(surfaceId),
  }
}
