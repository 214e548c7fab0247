import { isEqual, type JsonObject } from '../../json/value.js'
import { coerce } from '../model/coerce.js'
import { ACCESSIBILITY } from '../model/component.js'
import { Binding, Link, Trigger } from '../model/expression.js'
import { quote } from '../wire/issues.js'
import { messageOf } from '../wire/messages.js'
import { judge, type FailedCheck } from './checks.js'
import { evaluate, type Environment } from './evaluate.js'
import type { LiveNode } from './live-node.js'

export interface Accessibility {
  label?: string
  description?: string
  live?: 'off' | 'polite' | 'assertive'
  hidden?: boolean
}

/** A node's values at one moment. */
export interface Resolution {
  props: JsonObject
  /** Each prop before its coercion, by which the next resolution knows what did not change. */
  inputs: unknown[]
  checks: readonly FailedCheck[]
  accessibility: Accessibility | undefined
}

/** The latest run of a call that gave a promise. */
export interface AsyncCall {
  args: JsonObject
  pending: boolean
  value?: unknown
}

const NO_CHECKS: readonly FailedCheck[] = []
/** A check whose answer is awaited blocks, but has nothing to say yet. */
const UNDECIDED: FailedCheck = { message: '', severity: 'error' }

/** Resolves a node's props, and returns `previous` itself if nothing changed. */
export function resolve(
  live: LiveNode,
  previous: Resolution | undefined,
  read: Environment['read'],
  draw: (child: LiveNode) => unknown,
): Resolution {
  const { surface, node } = live
  const { component } = node
  const fail = (error: unknown) =>
    surface.reportOnce('EXPRESSION_ERROR', `Component ${quote(node.id)}: ${messageOf(error)}`)
  let waits = false

  const environment: Environment = {
    ...live.context(),
    read,
    call(call, args, run) {
      let latest = live.calls?.get(call)
      if (!latest || !isEqual(latest.args, args)) {
        // A call whose arguments are still awaited would run on blanks.
        if (waits && !run) return undefined
        const result = run ? run() : surface.host.calls.ask(surface, call, args)
        live.calls?.delete(call)
        if (!(result instanceof Promise)) return result
        const started: AsyncCall = (latest = { args, pending: true })
        ;(live.calls ??= new Map()).set(call, started)
        void result
          .then((value) => (started.value = value), fail)
          .then(() => {
            started.pending = false
            live.markStale()
            surface.host.flush()
          })
      }
      waits ||= latest.pending
      return latest.value
    },
    other(expression) {
      if (expression instanceof Trigger) return (extra?: unknown) => live.fire(expression, extra)
      const children = node.slots?.[(expression as Link).slot]?.map((child) => draw(surface.live(child)))
      return (expression as Link).single ? children?.[0] : children
    },
  }
  const valueOf = (expression: unknown) => {
    waits = false
    try {
      return evaluate(expression, environment)
    } catch (error) {
      fail(error)
      return undefined
    }
  }

  const props: JsonObject = {}
  const inputs: unknown[] = []
  let same = previous !== undefined
  for (const [name, prop] of Object.entries(component!.definition!.props)) {
    const given = component!.props[name]
    const isFixed = given instanceof Link || given instanceof Trigger
    const input = live.entered?.has(name) ? live.entered.get(name) : isFixed ? given : valueOf(given)
    const isKept = previous && Object.is(previous.inputs[inputs.length], input)
    props[name] = isKept ? previous.props[name] : coerce(isFixed ? valueOf(given) : input, prop)
    same &&= isKept!
    inputs.push(input)
  }

  let checks = NO_CHECKS
  for (const { condition, message } of component!.checks) {
    const result = valueOf(condition)
    const failed = waits ? UNDECIDED : judge(result, valueOf(message), condition instanceof Binding)
    if (failed) checks = [...checks, failed]
  }
  const accessibility = coerce(valueOf(component!.accessibility), ACCESSIBILITY) as Accessibility | undefined
  const isUnchanged =
    same && isEqual(previous!.checks, checks) && isEqual(previous!.accessibility, accessibility)
  return isUnchanged ? previous! : { props, inputs, checks, accessibility }
}
