import type { JsonObject } from '../../json/value.js'
import { pathKeys } from '../wire/path.js'

/** The part of a prop that is not a plain value. JSON cannot forge one, since it is told apart by its class. */
export abstract class Expression {}

/** Where a component reads relative paths: the root, or one item of a template. */
export interface Scope {
  keys: readonly string[]
  index?: number
}

export const ROOT_SCOPE: Scope = { keys: [] }

export class Binding extends Expression {
  readonly keys: string[]

  constructor(readonly path: string) {
    super()
    this.keys = pathKeys(path)
  }

  keysIn(scope: Scope): readonly string[] {
    return this.path[0] === '/' ? this.keys : scope.keys.concat(this.keys)
  }
}

export class Call extends Expression {
  constructor(
    readonly name: string,
    readonly args: unknown,
    readonly catalogId?: string,
  ) {
    super()
  }
}

/** An object or an array with expressions inside. */
export class Mixed extends Expression {
  constructor(readonly parts: JsonObject | unknown[]) {
    super()
  }
}

/** One child, a list of them, or with `template` one instance of `ids[0]` per item. `at` is its issue path. */
export class Link extends Expression {
  /** Its place among the links of its component. */
  slot = 0

  constructor(
    readonly ids: readonly string[],
    readonly at: string,
    readonly single: boolean,
    readonly template?: Binding,
  ) {
    super()
  }

  /** A template over a relative path goes further into the data each time, so it may contain its own component. */
  get descends(): boolean {
    const { template } = this
    return template !== undefined && template.path[0] !== '/' && template.keys.length > 0
  }
}

/** What an action does: a call to run here, or an event (`{ name, context, userMessage }`) for the agent. */
export class Trigger extends Expression {
  constructor(
    readonly call: Call | undefined,
    readonly event?: unknown,
  ) {
    super()
  }
}
