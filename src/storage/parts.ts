import { isContainer } from '../json/value.js'
import type { SavedBranch, SavedThread } from '../thread/saved.js'

// A thread is stored as numbered parts that refer to each other and never change, so a save writes only new ones.
// A message or a state is a part, known again by its identity. A long list is cut into pages, known by their text.

const PAGE_ITEMS = 32

/** The number of each part of one version of a thread, by the object that it holds or else by its text. */
export type PartIndex = Map<unknown, number>

/** Takes each piece of a thread to its stored form, or back. */
interface Direction {
  /** A value that keeps its identity from save to save. */
  shared(value: unknown): unknown
  list<Item>(items: readonly Item[], convert: (item: Item) => unknown): unknown
}

type Converters<Value> = { [Key in keyof Value]?: (field: NonNullable<Value[Key]>) => unknown }

function mapFields<Value extends object>(value: Value, converters: Converters<Value>): Value {
  const mapped = { ...value }
  for (const key in converters) {
    if (value[key] !== undefined) mapped[key] = converters[key]!(value[key]!) as Value[typeof key]
  }
  return mapped
}

/** The layout of format 1. It is the same walk in both directions, so the two cannot disagree. */
function convertThread(thread: SavedThread, direction: Direction): SavedThread {
  const shared = (value: unknown) => direction.shared(value)
  const messages = (list: readonly unknown[]) => direction.list(list, shared)
  const branch = <Branch extends SavedBranch>(value: Branch): Branch =>
    mapFields<SavedBranch>(value, {
      messages,
      state: shared,
      notes: (notes) => direction.list(notes, ([id, note]) => [id, mapFields(note, { state: shared })]),
      forks: (forks) =>
        direction.list(forks, ({ after, versions }) => ({
          after,
          versions: versions.map((version) => version && branch(version)),
        })),
    }) as Branch

  return mapFields(branch(thread), {
    runs: (runs) => direction.list(runs, (run) => mapFields(run, { result: shared })),
    queue: (queue) => queue.map((item) => mapFields(item, { message: shared, options: shared })),
    run: (run) =>
      mapFields(run, {
        rejoin: (rejoin) => mapFields(rejoin, { messages, state: shared }),
        edits: (edits) => mapFields(edits, { base: shared, mine: shared }),
      }),
  })
}

/** Splits a thread into parts. `added` has those that `stored` lacks, numbered on from `last`, with the root last. */
export function toParts(thread: SavedThread, stored: PartIndex | undefined, last: number) {
  const index: PartIndex = new Map()
  const added = new Map<number, string>()

  function add(text: string) {
    added.set(++last, text)
    return last
  }
  function part(key: unknown) {
    const number =
      index.get(key) ?? stored?.get(key) ?? add(typeof key === 'string' ? key : JSON.stringify(key))
    index.set(key, number)
    return number
  }

  const outline = convertThread(thread, {
    shared: (value) => part(isContainer(value) ? value : JSON.stringify(value)),
    list: (items, convert) =>
      Array.from({ length: Math.ceil(items.length / PAGE_ITEMS) }, (_, page) =>
        part(JSON.stringify(items.slice(page * PAGE_ITEMS, (page + 1) * PAGE_ITEMS).map(convert))),
      ),
  })
  return { root: add(JSON.stringify(outline)), index, added }
}

/** Joins parts into a thread. `texts` need not have those in `known`, which keep their identity. */
export function fromParts(root: number, texts: Map<number, string>, known: PartIndex | undefined) {
  const keys = new Map(Array.from(known ?? [], ([key, number]) => [number, key]))
  const index: PartIndex = new Map()

  function keyOf(number: unknown): unknown {
    const key = keys.get(number as number) ?? texts.get(number as number)
    if (key === undefined) throw new Error(`Part ${String(number)} of its record is missing.`)
    return key
  }
  const parse = (key: unknown): unknown => (typeof key === 'string' ? JSON.parse(key) : key)

  const thread = convertThread(parse(keyOf(root)) as SavedThread, {
    shared(number) {
      const value = parse(keyOf(number))
      if (isContainer(value)) keys.set(number as number, value)
      index.set(keyOf(number), number as number)
      return value
    },
    list: <Item>(pages: readonly unknown[], convert: (item: Item) => unknown) =>
      pages.flatMap((number) => {
        index.set(keyOf(number), number as number)
        return (parse(keyOf(number)) as Item[]).map(convert)
      }),
  })
  if (!Array.isArray(thread.messages)) throw new Error('Its record has no messages.')
  return { thread, index }
}
