import { formatPointer } from '../../json/pointer.js'
import { isEqual } from '../../json/value.js'
import { readComponent, unread, type Component } from '../model/component.js'
import { DataModel } from '../model/data-model.js'
import type { SurfaceDocument } from '../model/document.js'
import { isRecords, merge } from '../model/merge.js'
import { obscuredPath, restoreWithheld } from '../model/obscured.js'
import type { Issue, Report } from '../wire/issues.js'
import { messageOf, type SurfaceError, type Version } from '../wire/messages.js'
import type { ComponentSource, Operation, SurfaceSettings } from '../wire/operations.js'
import type { FunctionCalls } from './function-calls.js'
import { LiveNode } from './live-node.js'
import type { SurfaceNode } from './node.js'
import type { Settings } from './options.js'
import type { Outbox } from './outbox.js'
import type { Redraws } from './redraws.js'
import { Tree } from './tree.js'

/** What a surface needs of its store. */
export interface Host {
  settings(): Settings
  outbox: Outbox
  calls: FunctionCalls
  redraws: Redraws
  /** Surfaces whose trees are due. */
  touched: LiveSurface[]
  flush(): void
}

/** Past this, a surface has made its point, and more reports would only flood the app. */
const MAX_REPORTS = 200

/** An issue as A2UI's own error, whose path is a JSON Pointer. */
export function errorFrom({ code, path, message }: Issue, surfaceId: string): SurfaceError {
  if (code === 'unknown_component') return { code: 'UNKNOWN_COMPONENT_TYPE', surfaceId, message }
  const keys = path.replace(/^messages\[\d+\](\.\w+(?=\.))?/, '').match(/[^.[\]]+/g) ?? []
  return { code: 'VALIDATION_FAILED', surfaceId, path: formatPointer(keys), message }
}

/** One surface in a store: the agent's components and data, and what the person has entered. */
export class LiveSurface {
  settings: SurfaceSettings | undefined
  readonly data = new DataModel()
  readonly components = new Map<string, Component>()
  /** The paths that obscured fields write to. One stays when its field is replaced, since its value does. */
  readonly obscured = new Set<string>()
  readonly tree: Tree = new Tree(this)
  /** When the agent last changed it. */
  updatedAt = 0
  /** The data as the agent knows it. It exists once the person's edits make that differ from `data`. */
  #known: DataModel | undefined
  /** Whether the agent is sending the surface again, in which case old news must not erase edits. */
  #restating = false
  #isDue = false
  readonly #reported = new Set<string>()

  constructor(
    readonly host: Host,
    readonly id: string,
    public version: Version,
  ) {}

  get catalogId(): string | undefined {
    return this.settings?.catalogId
  }

  /** `cumulative` marks an operation that extends a snapshot, and so may repeat what was said before. */
  apply(operation: Operation, cumulative: boolean): void {
    this.updatedAt = Date.now()
    this.touch()
    if (operation.type === 'create') {
      this.#restating = this.settings !== undefined
      this.#configure(operation.settings, operation.version)
    } else if (operation.type === 'components') {
      for (const source of operation.components) this.#put(source)
    } else if (operation.type === 'data') {
      const { keys, value, seed } = operation
      if (seed && this.data.get(keys) !== undefined) return
      const known = this.#known
      const merges = known && (this.#restating || cumulative) && isRecords(value)
      this.#write(keys, merges ? merge(known.get(keys), value, this.data.get(keys)) : value)
      this.#tell(keys, value)
      // A restatement may come in several writes, but none follows that of the whole model.
      if (keys.length === 0) this.#restating = false
    }
  }

  /** Applies the difference between two accounts of the surface. */
  revise(before: SurfaceDocument, after: SurfaceDocument): void {
    this.updatedAt = Date.now()
    this.touch()
    if (after.settings) this.#configure(after.settings, after.version)
    for (const id of before.components.keys()) {
      if (after.components.has(id)) continue
      this.components.delete(id)
      this.tree.invalidate(id, true)
    }
    for (const [id, source] of after.components)
      if (!isEqual(before.components.get(id)?.raw, source.raw)) this.#put(source)
    this.#write([], merge(before.data, after.data, this.data.get([])))
    if (this.#known) this.#tell([], merge(before.data, after.data, this.#known.get([])))
  }

  /** A write by the person or the app. */
  edit(keys: readonly string[], value: unknown): void {
    this.#known ??= new DataModel(this.data.get([]))
    this.touch()
    this.#write(keys, value)
  }

  /** Reads a value that is on its way to the agent. From then on, what the agent says of it is news. */
  disclose(keys: readonly string[]): unknown {
    const value = this.data.get(keys)
    this.#tell(keys, value)
    this.#restating = false
    return value
  }

  get root(): LiveNode | undefined {
    const { root } = this.tree
    return root && this.live(root)
  }

  live(node: SurfaceNode): LiveNode {
    return (node.live ??= new LiveNode(this, node))
  }

  /** Reads every component again, because the catalogs changed. */
  reread(): void {
    this.#reported.clear()
    this.touch()
    for (const { source } of this.components.values()) this.#read(source)
  }

  report(code: string, message: string, path?: string): void {
    // A2UI requires a path with these codes. A fault in the tree lies in no one message.
    const where = path ?? (code.startsWith('UNALLOWED') ? '/components' : undefined)
    const error = { code, surfaceId: this.id, message, ...(where !== undefined && { path: where }) }
    this.host.outbox.report(error, this.version)
  }

  /** For a fault that every row of a list, or every snapshot, would find again. */
  reportOnce(code: string, message: string, path?: string): void {
    if (this.#reported.size >= MAX_REPORTS || this.#reported.has(message)) return
    this.#reported.add(message)
    this.report(code, message, path)
  }

  readonly #reportIssue: Report = (code, path, message) => {
    const error = errorFrom({ code, path, message }, this.id)
    this.reportOnce(error.code, message, error.path)
  }

  /** Has the next flush update the tree and tell the store's listeners. */
  touch(): void {
    if (!this.#isDue) this.host.touched.push(this)
    this.#isDue = true
  }

  update(): void {
    this.#isDue = false
    this.tree.update()
  }

  #configure(settings: SurfaceSettings, version: Version): void {
    const previous = this.settings
    this.version = version
    if (isEqual(previous, settings)) return
    this.settings = settings
    if (!previous || previous.catalogId !== settings.catalogId) this.reread()
    this.tree.setRoot(settings.root)
  }

  #put(source: ComponentSource): void {
    if (isEqual(this.components.get(source.id)?.source.raw, source.raw)) return
    const secret = obscuredPath(source.raw)
    if (secret !== undefined) this.obscured.add(secret)
    this.#read(source)
  }

  #read(source: ComponentSource): void {
    const { catalogs } = this.host.settings()
    // v0.8 names its catalog after it has sent the components.
    const component = this.settings
      ? readComponent(source, { catalogs, catalogId: this.catalogId, report: this.#reportIssue })
      : unread(source)
    this.tree.invalidate(source.id, this.components.has(source.id))
    this.components.set(source.id, component)
  }

  #write(keys: readonly string[], value: unknown): void {
    try {
      this.data.set(keys, this.obscured.size > 0 ? restoreWithheld(value, this.data.get(keys)) : value)
    } catch (error) {
      this.report('VALIDATION_FAILED', messageOf(error), '/path')
    }
  }

  #tell(keys: readonly string[], value: unknown): void {
    try {
      this.#known?.set(keys, value)
    } catch {
      // `write` has reported a bad path. One that is bad only here leaves the edits in place, which is safe.
    }
  }
}
