import type { PartialJson } from '../../json/partial.js'
import { isObject, member, type JsonObject } from '../../json/value.js'
import { findCatalog } from '../catalog/catalog.js'
import { readComponent, type CatalogChoice } from '../model/component.js'
import type { Version } from '../wire/messages.js'

/** Keys whose strings read well when cut short. Half an id, path or URL would name the wrong thing. */
export const CUTTABLE_KEYS = ['text', 'label', 'hint', 'caption', 'altText', 'literalString', 'valueString']

/**
 * Whether a value that is still being written has grown enough to be shown again. Showing it costs its whole size,
 * so a large one waits until it is a sixteenth larger, and the total stays linear.
 */
export const isDue = (size: number, sizeWhenShown: number): boolean =>
  size <= 256 || (size - sizeWhenShown) * 16 >= sizeWhenShown

export interface Dialect extends CatalogChoice {
  version: Version
}

/** What the catalog makes of one component, whether or not its children have arrived. */
export function inspect(raw: JsonObject, { catalogs, catalogId, version }: Dialect) {
  let sound = true
  const report = () => void (sound = false)
  const { definition, failure, links } = readComponent(
    { id: String(raw.id), raw, version, index: 0 },
    { catalogs, catalogId, report },
  )
  const known = Boolean(
    definition ?? member(findCatalog(catalogs, catalogId)?.components, String(raw.component)),
  )
  return { known, sound: sound && !failure, links }
}

/** Reads what can be shown of a JSON object that is still being written. */
export class Preview {
  private readonly keys: (string | number)[]
  private readonly inScalar: boolean
  private readonly inWords: boolean

  constructor(
    private readonly reader: PartialJson,
    cuttableKeys: readonly string[],
  ) {
    const { keys, inScalar } = reader.position()
    this.keys = keys
    this.inScalar = inScalar
    this.inWords = inScalar && cuttableKeys.includes(keys.at(-1) as string)
  }

  private isInside(path: readonly string[]): boolean {
    return path.every((key, depth) => this.keys[depth] === key)
  }

  /** The member at `path`, if it is finished or is a container. An open container is still being changed. */
  peek(path: readonly string[]): unknown {
    return path.reduce<unknown>(member, this.reader.peek())
  }

  /** How many items of the list at `path` are finished. */
  countFinished(path: readonly string[]): number {
    const list = this.peek(path)
    if (!Array.isArray(list)) return 0
    return this.isInside(path) && this.keys.length > path.length
      ? Number(this.keys[path.length])
      : list.length
  }

  /**
   * The unfinished component in the list at `path`, while its words or its list of children grow. At any other
   * point it might be shown with half an action or half a binding.
   */
  openComponent(path: readonly string[]): JsonObject | undefined {
    const depth = path.length + 1
    const ownKeys = this.keys.length - depth
    const inChildren = this.keys[depth] === 'children' && ownKeys === (this.inScalar ? 2 : 1)
    if (!this.isInside(path) || !(inChildren || (this.inWords && ownKeys === 1))) return undefined
    const value = this.reader.read({ depth, dropCut: !this.inWords })
    if (!isObject(value) || typeof value.id !== 'string' || typeof value.component !== 'string')
      return undefined
    return inChildren && !Array.isArray(value.children) ? undefined : value
  }

  /** The container at `path` so far, with no value in it that is cut, other than words. */
  data(path: readonly string[]): unknown {
    if (!this.isInside(path)) return this.peek(path)
    if (this.inScalar && this.keys.length === path.length) return undefined
    return this.reader.read({ depth: path.length, dropCut: !this.inWords })
  }
}
