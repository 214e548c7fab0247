import type { JsonObject } from '../../json/value.js'
import type { Catalog } from '../catalog/catalog.js'
import { isV1, type AgentMessage, type ComponentMessage, type Version } from '../wire/messages.js'
import type { Operation } from '../wire/operations.js'
import type { Write } from './data-changes.js'
import type { Part } from './error.js'
import { Painter } from './painter.js'

/** The parts of one call to a stream parser, with neighbours of one kind joined. */
export class Output {
  private parts: Part[] = []
  /** The last message, if it is one of components, and where each id is in it. */
  private batch: { surfaceId: string; components: JsonObject[]; places: Map<unknown, number> } | undefined

  take(): Part[] {
    const { parts } = this
    this.parts = []
    this.batch = undefined
    return parts
  }

  text(text: string): void {
    this.batch = undefined
    this.parts.push({ text })
  }

  message(message: object): void {
    this.batch = undefined
    const list = this.parts.at(-1)?.a2ui
    if (list) list.push(message as AgentMessage)
    else this.parts.push({ a2ui: [message as AgentMessage] })
  }

  component(surfaceId: string, version: Version, component: JsonObject): void {
    if (this.batch?.surfaceId !== surfaceId) {
      const components: ComponentMessage[] = []
      this.message({ version, updateComponents: { surfaceId, components } })
      this.batch = { surfaceId, components, places: new Map() }
    }
    const { components, places } = this.batch
    if (!places.has(component.id)) places.set(component.id, components.length)
    components[places.get(component.id)!] = component
  }
}

/** What a stream has said of one surface. */
export class SurfaceStream {
  readonly painter: Painter
  /** Without a `createSurface`, it is an edit to a surface of unknown content, or one that is out of order. */
  created = false
  hasData = false
  /** Data that went out before `createSurface` did, which a renderer has dropped. */
  private early: object[] = []

  constructor(
    private readonly surfaceId: string,
    private version: Version,
    private readonly catalogs: readonly Catalog[],
    private readonly output: Output,
  ) {
    this.painter = new Painter({ catalogs, catalogId: undefined, version }, (component) =>
      output.component(surfaceId, this.version, component),
    )
  }

  create({ version, settings }: Extract<Operation, { type: 'create' }>): void {
    if (this.created) return
    this.created = true
    this.version = version
    this.painter.start({ catalogs: this.catalogs, catalogId: settings.catalogId, version })
    for (const message of this.early.splice(0)) this.output.message(message)
  }

  sendData(message: object): void {
    this.hasData = true
    if (!this.created) this.early.push(message)
    this.output.message(message)
  }

  /** A `value` of `undefined` deletes. */
  write({ path, value }: Write): void {
    const { surfaceId, version } = this
    const given = value === undefined ? isV1(version) && { value: null } : { value }
    this.sendData({ version, updateDataModel: { surfaceId, path, ...given } })
  }
}
