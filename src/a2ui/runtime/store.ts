import { formatPointer } from '../../json/pointer.js'
import { isContainer, isEqual, reuse } from '../../json/value.js'
import { foldDocument, groupBySurface, sinceDeletion } from '../model/document.js'
import { quote } from '../wire/issues.js'
import type { Messages, Theme, Version } from '../wire/messages.js'
import { readOperations, type MessageIssue, type Operation } from '../wire/operations.js'
import { pathKeys } from '../wire/path.js'
import { FunctionCalls } from './function-calls.js'
import type { Settings, SurfaceOptions } from './options.js'
import { Outbox } from './outbox.js'
import { Redraws } from './redraws.js'
import { LiveSurface, errorFrom, type Host } from './surface.js'

export interface SurfaceInfo {
  surfaceId: string
  version: Version
  catalogId: string | undefined
  theme: Theme | undefined
  sendDataModel: boolean
}

export interface SurfaceStore {
  /**
   * Applies messages in order. A fault goes to `onError` and costs only its own part. The data changes at once, and
   * calls that follow each other closely are drawn about 30 times a second.
   */
  apply: (messages: Messages) => void
  /**
   * Takes every message so far, and applies only what differs from the last call. What a person entered stays.
   * With `calls: false`, the agent's function calls wait for a later `sync`.
   */
  sync: (messages: Messages, options?: { calls?: boolean }) => void
  /** The data model, or the value at a path in it. It is never mutated afterwards. */
  getData: (surfaceId: string, path?: string) => unknown
  /** Writes to the data model as an input would. */
  setData: (surfaceId: string, path: string, value: unknown) => void
  /** The surfaces in the order of their creation. The array keeps its identity until it changes. */
  getSurfaces: () => readonly SurfaceInfo[]
  /** The bindings that read nothing now, each with the absolute path that it tried. */
  getEmptyBindings: (surfaceId: string) => { componentId: string; path: string }[]
  /** Calls `listener` after each change to a surface or its data. Returns the way to stop. */
  subscribe: (listener: () => void) => () => void
  getOptions: () => Settings
  /** Changes the options that are given. */
  setOptions: (options: SurfaceOptions) => void
  /** A surface's node tree, for a renderer. */
  getSurface: (surfaceId: string) => LiveSurface | undefined
}

const countDeletions = (operations: readonly Operation[]) =>
  operations.filter(({ type }) => type === 'delete').length

/** A store with no catalog of its own, so that it brings none into a bundle. */
export function createStore(initial: Settings): SurfaceStore {
  let settings = initial
  let infos: readonly SurfaceInfo[] = []
  let infosAreStale = false
  let synced = new Map<string, Operation[]>()
  let syncedIssues = new Set<string>()
  const syncedCalls = new Set<string>()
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
    touched: new Set(),
    flush,
  }

  function flush(paced = false): void {
    const touched = [...host.touched]
    host.touched.clear()
    for (const surface of touched) surface.tree.update()
    if (paced) host.redraws.paced()
    else host.redraws.now()
    if (touched.length > 0) listeners.forEach((listener) => listener())
    outbox.deliver()
  }

  const reportIssue = (issue: MessageIssue) => outbox.report(errorFrom(issue, issue.surfaceId), issue.version)

  function remove(surfaceId: string): void {
    const surface = surfaces.get(surfaceId)
    if (!surface) return
    surfaces.delete(surfaceId)
    surface.tree.setRoot(undefined)
    host.touched.add(surface)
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

  function applyAll({ operations, issues }: ReturnType<typeof readOperations>, paced = false): void {
    issues.forEach(reportIssue)
    for (const operation of operations) applyOne(operation)
    flush(paced)
  }

  function syncSurface(surfaceId: string, before: Operation[], after: Operation[]): void {
    const surface = surfaces.get(surfaceId)
    const life = sinceDeletion(after)
    if (before.every((operation, index) => isEqual(operation, after[index]))) {
      for (const operation of after.slice(before.length)) applyOne(operation, true)
    } else if (surface && life.length > 0 && countDeletions(before) === countDeletions(after)) {
      const refuse = (message: string) => surface.reportOnce('VALIDATION_FAILED', message, '/path')
      surface.revise(foldDocument(sinceDeletion(before)), foldDocument(life, refuse))
      infosAreStale = true
    } else {
      remove(surfaceId)
      for (const operation of life) applyOne(operation)
    }
  }

  return {
    apply: (messages) => applyAll(readOperations(messages), true),
    sync(messages, { calls: runsCalls = true } = {}) {
      const { operations, issues } = readOperations(messages)
      for (const issue of issues) if (!syncedIssues.has(issue.message)) reportIssue(issue)
      syncedIssues = new Set(issues.map((issue) => issue.message))
      const before = synced
      synced = groupBySurface(operations)
      for (const surfaceId of before.keys()) if (!synced.has(surfaceId)) remove(surfaceId)
      for (const [surfaceId, after] of synced) syncSurface(surfaceId, before.get(surfaceId) ?? [], after)
      for (const operation of operations) {
        if (operation.type === 'response') applyOne(operation)
        if (operation.type !== 'call' || !runsCalls || syncedCalls.has(operation.id)) continue
        syncedCalls.add(operation.id)
        applyOne(operation)
      }
      flush()
    },
    getData: (surfaceId, path = '/') => surfaces.get(surfaceId)?.data.get(pathKeys(path)),
    setData(surfaceId, path, value) {
      const surface = surfaces.get(surfaceId)
      if (!surface) throw new Error(`There is no surface ${quote(surfaceId)}.`)
      surface.edit(pathKeys(path), value)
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
    getEmptyBindings(surfaceId) {
      const surface = surfaces.get(surfaceId)
      return [...(surface?.tree.nodes() ?? [])].flatMap(({ id, component, scope }) =>
        (component?.bindings ?? [])
          .map(([binding]) => binding.keysIn(scope))
          .filter((keys) => surface!.data.get(keys) === undefined)
          .map((keys) => ({ componentId: id, path: formatPointer(keys) })),
      )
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
