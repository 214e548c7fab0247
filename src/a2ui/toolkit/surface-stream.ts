import type { Catalog } from '../catalog/catalog.js'
import type { Version } from '../wire/messages.js'
import type { Operation } from '../wire/operations.js'
import type { Write } from './data-changes.js'
import { dataMessage } from './operations.js'
import type { Output } from './output.js'
import { Painter } from './painter.js'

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
    this.sendData(dataMessage(this.version, this.surfaceId, path, value))
  }
}
