import { createPartialJson, type PartialJson } from '../../json/partial.js'
import { isContainer, isObject, member, type JsonObject } from '../../json/value.js'
import { DEFAULT_CATALOGS } from '../basic/catalog.js'
import type { Catalog } from '../catalog/catalog.js'
import { STAMPS, type Messages, type Version } from '../wire/messages.js'
import { listMessages, readOperations } from '../wire/operations.js'
import { dataChanges } from './data-changes.js'
import { A2uiError, refuseIssues, type Part } from './error.js'
import { withVersion, type WriteVersion } from './operations.js'
import { Output } from './output.js'
import { parseObject } from './parse.js'
import { CUTTABLE_KEYS, Preview, isDue } from './preview.js'
import { Scanner, type ScanSink } from './scanner.js'
import { SurfaceStream } from './surface-stream.js'

export interface StreamParserOptions {
  /** They say which props are children, and when an unfinished component can be drawn. */
  catalogs?: readonly Catalog[]
  /** For a message that names none, until one does. */
  version?: WriteVersion
  /** The messages of surfaces that the renderer already has, so that edits to them stream too. */
  existing?: Messages
  /** Replaces the keys whose strings are shown as they grow. */
  cuttableKeys?: readonly string[]
}

export interface StreamParser {
  /** Reads more of the reply, and gives what is new. It throws an `A2uiError` at a fault, and from then on. */
  push(text: string): Part[]
  /** Gives the rest. It throws an `A2uiError` if the reply was cut off inside a block. */
  end(): Part[]
}

/** The message that is being written. Sizes are in characters. */
interface Draft {
  json: string
  reader?: PartialJson
  finishedComponents: number
  /** Where the open component, or else the message, began. */
  openedAt: number
  sizeWhenShown: number
  /** The data that was sent ahead. */
  data?: { surface: SurfaceStream; path: string; value: JsonObject }
}

const COMPONENTS = ['updateComponents', 'components']
const VALUE = ['updateDataModel', 'value']

const newDraft = (): Draft => ({ json: '', finishedComponents: 0, openedAt: 0, sizeWhenShown: 0 })

class Reply implements ScanSink {
  readonly output = new Output()
  private readonly surfaces = new Map<string, SurfaceStream>()
  /** Those that this block has edited without having created them. */
  private readonly foreign = new Set<SurfaceStream>()
  private draft = newDraft()
  private version: Version

  constructor(private readonly options: StreamParserOptions) {
    this.version = options.version ?? 'v0.9'
    for (const message of listMessages(options.existing ?? [])) this.finish(message, true)
    // A person may have typed into any of these.
    for (const surface of this.surfaces.values()) surface.hasData = true
    this.flush()
    this.output.take()
  }

  text(text: string): void {
    this.output.text(text)
  }

  json(text: string, last: boolean): void {
    const { draft } = this
    draft.json += text
    if (!last) return this.preview(text)
    for (const message of listMessages(parseObject(draft.json))) this.finish(message)
    this.draft = newDraft()
  }

  abandon(): void {
    this.draft = newDraft()
  }

  endBlock(): void {
    for (const surface of this.foreign) if (!surface.created) surface.painter.flush()
    this.foreign.clear()
  }

  flush(): void {
    for (const surface of this.surfaces.values()) surface.painter.flush()
  }

  private surface(id: string, version = this.version): SurfaceStream {
    const { catalogs = DEFAULT_CATALOGS } = this.options
    if (!this.surfaces.has(id)) this.surfaces.set(id, new SurfaceStream(id, version, catalogs, this.output))
    return this.surfaces.get(id)!
  }

  private preview(text: string): void {
    const reader = (this.draft.reader ??= createPartialJson())
    reader.push(text)
    if (reader.failed) return
    const preview = new Preview(reader, this.options.cuttableKeys ?? CUTTABLE_KEYS)
    const target = (kind: string) => {
      const id = preview.peek([kind, 'surfaceId'])
      if (typeof id !== 'string') return undefined
      const stamp = preview.peek(['version'])
      return this.surface(
        id,
        STAMPS.find((each) => each === stamp),
      )
    }
    const drawn = target('updateComponents')
    const filled = target('updateDataModel')
    if (drawn) this.previewComponents(preview, drawn, text.length)
    else if (filled && this.isDue()) this.previewData(preview, filled)
  }

  private isDue(): boolean {
    return isDue(this.draft.json.length - this.draft.openedAt, this.draft.sizeWhenShown)
  }

  private markShown(): void {
    this.draft.sizeWhenShown = this.draft.json.length - this.draft.openedAt
  }

  private previewComponents(preview: Preview, { painter }: SurfaceStream, added: number): void {
    const { draft } = this
    for (const count = preview.countFinished(COMPONENTS); draft.finishedComponents < count;) {
      const component = member(preview.peek(COMPONENTS), draft.finishedComponents++)
      if (isObject(component) && typeof component.id === 'string') painter.put(component)
      draft.openedAt = draft.json.length - added
      draft.sizeWhenShown = 0
    }
    if (!this.isDue()) return
    this.markShown()
    const open = preview.openComponent(COMPONENTS)
    if (open) painter.put(open, 'unfinished')
  }

  private previewData(preview: Preview, surface: SurfaceStream): void {
    const { draft } = this
    const path = preview.peek(['updateDataModel', 'path'])
    // The path may yet follow the value, which is then not the whole model. Only an empty model can be put back.
    if (!draft.data && typeof path !== 'string' && (!surface.created || surface.hasData)) return
    const value = preview.data(VALUE)
    this.markShown()
    if (!isContainer(value)) return
    if (draft.data) {
      for (const write of dataChanges(draft.data.value, value, draft.data.path)) surface.write(write)
      draft.data.value = value
      return
    }
    if (Object.keys(value).length === 0 || (typeof path !== 'string' && Array.isArray(value))) return
    draft.data = { surface, path: typeof path === 'string' ? path : '/', value }
    surface.write({ path: draft.data.path, value })
  }

  private finishData(message: JsonObject, surface: SurfaceStream): void {
    const { data } = this.draft
    const path = member(message.updateDataModel, 'path') ?? '/'
    if (data?.surface === surface && data.path === path) {
      const value = member(message.updateDataModel, 'value')
      return dataChanges(data.value, value, data.path).forEach((write) => surface.write(write))
    }
    // The path came after the value, so what was sent ahead is in the wrong place.
    if (data && data.path !== path) data.surface.write({ path: data.path, value: {} })
    surface.sendData(message)
  }

  private finish(given: unknown, lenient = false): void {
    const message = withVersion(given, this.version) as JsonObject
    const { operations, issues } = readOperations([message], !lenient)
    if (!lenient) refuseIssues(issues)
    const [first] = operations
    if (!first) return
    const { type, surfaceId, version } = first
    if (type === 'delete') this.surfaces.delete(surfaceId)
    if (version === 'v0.8' || !['create', 'components', 'data'].includes(type))
      return this.output.message(message)

    this.version = version
    const surface = this.surface(surfaceId)
    if (type === 'data') return this.finishData(message, surface)
    if (type === 'create') this.output.message(message)
    for (const operation of operations) {
      if (operation.type === 'create') surface.create(operation)
      if (operation.type === 'data') surface.hasData = true
      if (operation.type !== 'components') continue
      for (const { raw } of operation.components)
        surface.painter.put(raw, type === 'create' ? 'shown' : undefined)
    }
    if (!surface.created) this.foreign.add(surface)
    if (!lenient) surface.painter.refuseCycles()
  }
}

/**
 * Reads one reply while a model writes it. Words come out as they are, and each `<a2ui-json>` block as messages
 * that hold only what changed. Time and output are linear in the text.
 *
 * @example
 * for (const part of parser.push(delta)) part.a2ui ? store.apply(part.a2ui) : print(part.text)
 */
export function createStreamParser(options: StreamParserOptions = {}): StreamParser {
  const reply = new Reply(options)
  const scanner = new Scanner(reply)
  let failure: A2uiError | undefined

  function step(read: () => void): Part[] {
    try {
      if (failure) throw new A2uiError(failure.code, failure.message, failure.issues)
      read()
      return reply.output.take()
    } catch (error) {
      if (error instanceof A2uiError) (failure = error).parts = reply.output.take()
      throw error
    }
  }

  return {
    push: (text) => step(() => scanner.push(text)),
    end: () =>
      step(() => {
        scanner.end()
        reply.flush()
      }),
  }
}
