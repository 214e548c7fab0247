import { isObject, type JsonObject } from '../../json/value.js'
import { toText } from '../model/coerce.js'
import type { Component } from '../model/component.js'
import { Binding, type Call, type Trigger } from '../model/expression.js'
import { quote } from '../wire/issues.js'
import { isV1, messageOf, type Action } from '../wire/messages.js'
import { evaluateOnce } from './evaluate.js'
import type { SurfaceNode } from './node.js'
import { resolve, type AsyncCall, type Resolution } from './resolve.js'
import type { LiveSurface } from './surface.js'

/** All that a renderer needs to draw a node. With neither `failure` nor `values`, the component has not arrived. */
export interface NodeState {
  component: Component | undefined
  failure: string | undefined
  values: Resolution | undefined
  /** Whether its action is still being handled. */
  pending: boolean
  /** Whether the person has changed it. */
  edited: boolean
}

type Setters = Record<string, (value: unknown) => void>

let lastKey = 0

/** A node that is being drawn. It follows the data that it read, and nothing else. */
export class LiveNode {
  readonly key = ++lastKey
  calls: Map<Call, AsyncCall> | undefined
  /** What was entered in props that have no path to write to. */
  entered: Map<string, unknown> | undefined
  #state: NodeState | undefined
  #cachedSetters: Setters | undefined
  #stale = false
  #pending = false
  #edited = false
  #stopWatching: (() => void)[] | undefined
  #listeners: (() => void)[] | undefined

  constructor(
    readonly surface: LiveSurface,
    readonly node: SurfaceNode,
  ) {}

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners = [...(this.#listeners ?? []), listener]
    return () => void (this.#listeners = this.#listeners?.filter((each) => each !== listener))
  }

  get isShown(): boolean {
    return Boolean(this.#listeners?.length)
  }

  notify(): void {
    this.#listeners?.forEach((listener) => listener())
  }

  /** The node's state, which keeps its identity until it changes. `draw` makes a prop's value of each child. */
  read(draw: (child: LiveNode) => unknown): NodeState {
    const previous = this.#state
    if (previous && (!this.#stale || !this.node.held)) return previous
    const { node, surface } = this
    const pending = this.#pending
    const edited = this.#edited
    const { component, failure } = node
    this.#stale = false
    this.unwatch()
    let markStale: (() => void) | undefined
    const watch = (keys: readonly string[]) => {
      markStale ??= () => this.markStale()
      if (node.held) (this.#stopWatching ??= []).push(surface.data.watch(keys, 'value', markStale))
      return surface.data.get(keys)
    }
    const values = component && !failure ? resolve(this, previous?.values, watch, draw) : undefined
    if (previous && previous.values === values && previous.pending === pending && previous.edited === edited)
      return previous
    return (this.#state = { component, failure, values, pending, edited })
  }

  markStale(): void {
    this.#stale = true
    this.surface.host.redraws.add(this)
  }

  /** Forgets what was resolved, because the component or its children changed. */
  reset(): void {
    if (this.#state?.component !== this.node.component)
      this.entered = this.calls = this.#cachedSetters = undefined
    this.#state = undefined
    this.markStale()
  }

  context() {
    const { surface } = this
    const { component, scope } = this.node
    const version = component?.source.version ?? surface.version
    return { settings: surface.host.settings(), version, catalogId: surface.catalogId, scope }
  }

  /** For each prop, a function that enters a value. */
  get setters(): Setters {
    if (this.#cachedSetters) return this.#cachedSetters
    const setters: Setters = (this.#cachedSetters = {})
    for (const name in this.node.component?.definition?.props)
      setters[name] = (value) => this.#enter(name, value)
    return setters
  }

  /** Writes what a person entered to the prop's path, or keeps it here if the prop has none. */
  #enter(name: string, value: unknown): void {
    const { held, component, scope } = this.node
    if (!held) return
    const prop = component?.props[name]
    if (prop instanceof Binding) this.surface.edit(prop.keysIn(scope), value)
    else (this.entered ??= new Map()).set(name, value)
    this.#edited = true
    this.markStale()
    this.surface.host.flush()
  }

  /** Runs an action on the data as it is now. While it is pending, the node takes no other. */
  fire({ call, event }: Trigger, extra: unknown): void {
    if (this.#pending || !this.node.held) return
    const { surface } = this
    const { outbox, calls } = surface.host
    const read = (keys: readonly string[]) => (call ? surface.data.get(keys) : surface.disclose(keys))
    const fail = (error: unknown) =>
      surface.report('EXPRESSION_ERROR', `Component ${quote(this.node.id)}: ${messageOf(error)}`)
    const send = (resolved: unknown) => {
      if (call) return undefined
      if (surface.settings?.sendDataModel) surface.disclose([])
      return outbox
        .send(surface.version, { action: this.#actionFrom(resolved as JsonObject, extra) })
        ?.catch((error: unknown) => outbox.reportFailedHandler(error, surface.id, surface.version))
    }
    const setPending = (pending: boolean) => {
      this.#pending = pending
      this.markStale()
      surface.host.flush()
    }
    try {
      const environment = { ...this.context(), read, activated: true }
      const resolved = evaluateOnce(call ?? event, environment, (each, args) =>
        calls.ask(surface, each, args),
      )
      const work = resolved instanceof Promise ? resolved.then(send, fail) : send(resolved)
      if (!work) return
      setPending(true)
      void work.then(() => setPending(false))
    } catch (error) {
      fail(error)
      outbox.deliver()
    }
  }

  #actionFrom({ name, context, userMessage }: JsonObject, extra: unknown): Action {
    // `onClick={props.action}` passes a click event, which is no context.
    const isPlain = isObject(extra) && Object.getPrototypeOf(extra) === Object.prototype
    const entries = Object.entries({ ...(context as JsonObject), ...(isPlain && extra) })
    return {
      name: toText(name),
      surfaceId: this.surface.id,
      sourceComponentId: this.node.id,
      timestamp: new Date().toISOString(),
      // JSON would drop a key whose field is still empty.
      context: Object.fromEntries(entries.map(([key, value]) => [key, value ?? null])),
      ...(userMessage !== undefined && isV1(this.surface.version) && { userMessage: toText(userMessage) }),
    }
  }

  unwatch(): void {
    this.#stopWatching?.forEach((stop) => stop())
    this.#stopWatching = undefined
  }
}
