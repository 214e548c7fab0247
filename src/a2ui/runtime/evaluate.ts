import { mapValues } from '../../json/collections.js'
import type { JsonObject } from '../../json/value.js'
import { findFunction, type FunctionDefinition } from '../catalog/catalog.js'
import { toNumber, toText } from '../model/coerce.js'
import { Binding, Call, Expression, Mixed, type Scope } from '../model/expression.js'
import { memo } from '../model/memo.js'
import { parseTemplate } from '../model/template.js'
import { quote } from '../wire/issues.js'
import type { Version } from '../wire/messages.js'
import type { Settings } from './options.js'

const MAX_TEXT = 1_000_000
const templateParts = /* @__PURE__ */ memo(parseTemplate)

/** Where expressions get their values. */
export interface Environment {
  settings: Settings
  version: Version
  catalogId: string | undefined
  scope: Scope
  /** Whether a person set this off. */
  activated?: boolean
  read(keys: readonly string[]): unknown
  /** Gives a call's value. `run` makes it here, and is absent for a function that the renderer lacks. */
  call(call: Call, args: JsonObject, run: (() => unknown) | undefined): unknown
  /** The value of a child or an action. */
  other?(expression: Expression): unknown
}

export const unknownFunction = (name: string) => new Error(`There is no function ${quote(name)}.`)

function interpolate(template: string, environment: Environment): string {
  const local: Environment = {
    ...environment,
    call(call, args, run) {
      if (!run) throw unknownFunction(call.name)
      return environment.call(call, args, run)
    },
  }
  let text = ''
  for (const part of templateParts(template)) {
    text += toText(evaluate(part, local))
    if (text.length > MAX_TEXT) throw new Error(`formatString made over ${MAX_TEXT} characters.`)
  }
  return text
}

export function runFunction(definition: FunctionDefinition, args: JsonObject, environment: Environment) {
  if (definition.requiresUserActivation && !environment.activated)
    throw new Error(`${definition.name} runs only when a person sets off an action.`)
  return definition.run!(args, {
    locale: environment.settings.locale ?? 'en-US',
    version: environment.version,
    interpolate: (template) => interpolate(template, environment),
  })
}

function evaluateCall(call: Call, environment: Environment): unknown {
  const args = evaluate(call.args, environment) as JsonObject
  if (call.name === '@index') {
    const { index } = environment.scope
    if (index === undefined) throw new Error('@index works only inside a template.')
    return index + (toNumber(args.offset) || 0)
  }
  const { settings, catalogId } = environment
  const definition = findFunction(settings.catalogs, call.catalogId ?? catalogId, call.name)
  if (definition?.allowedCallers === 'agentOnly') throw new Error(`Only the agent may call ${call.name}.`)
  return environment.call(call, args, definition?.run && (() => runFunction(definition, args, environment)))
}

/** A value with its expressions resolved. It throws if a call fails. */
export function evaluate(value: unknown, environment: Environment): unknown {
  if (!(value instanceof Expression)) return value
  if (value instanceof Binding) return environment.read(value.keysIn(environment.scope))
  if (value instanceof Call) return evaluateCall(value, environment)
  if (!(value instanceof Mixed)) return environment.other?.(value)
  const { parts } = value
  if (Array.isArray(parts)) return parts.map((part) => evaluate(part, environment))
  return mapValues(parts, (part) => evaluate(part, environment))
}

/** As `evaluate`, for a value that is needed once: it gives a promise if a call must be waited for. */
export function evaluateOnce(
  value: unknown,
  environment: Omit<Environment, 'call'>,
  askAgent: (call: Call, args: JsonObject) => Promise<unknown>,
  results = new Map<Call, unknown>(),
): unknown {
  let wait: Promise<unknown> | undefined
  const result = evaluate(value, {
    ...environment,
    call(call, args, run) {
      if (results.has(call) || wait) return results.get(call)
      const outcome = run ? run() : askAgent(call, args)
      if (outcome instanceof Promise) wait = outcome.then((settled) => results.set(call, settled))
      // A template whose parts are still awaited has to be filled in again.
      else if (!wait) results.set(call, outcome)
      return results.get(call)
    },
  })
  return wait ? wait.then(() => evaluateOnce(value, environment, askAgent, results)) : result
}
