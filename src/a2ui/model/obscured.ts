import { mapValues } from '../../json/collections.js'
import { isContainer, isEqual, isObject, member, reuse, type JsonObject } from '../../json/value.js'
import type { Action } from '../wire/messages.js'
import { splitPath } from '../wire/path.js'

// This reads components as they were sent, so that a page and a server, which has no data, decide alike.

/** What stands for a secret. It is no string, so that a server cannot take it for the password itself. */
const withheld = () => ({ withheld: 'obscured' })

function boundPath(value: unknown): string | undefined {
  const path = member(value, '@path') ?? member(value, 'path')
  return typeof path === 'string' ? path : undefined
}

/** The path that an obscured field writes to. A bound `variant` may turn obscured at any time. */
export const obscuredPath = ({ component, variant, value }: JsonObject): string | undefined =>
  variant === 'obscured' || (component === 'TextField' && isObject(variant)) ? boundPath(value) : undefined

/** A relative path is only the end of the one that it stands for, so two that end alike may be the same. */
const endAlike = (a: readonly string[], b: readonly string[]) =>
  a.every((key, at) => (b[b.length - a.length + at] ?? key) === key)

/** With no keys, the value is an item of a list, as `.` reads it. */
const mayRead = (keys: readonly string[], field: readonly string[]) =>
  keys.length > 0 ? endAlike(field, keys) : /^\d*$/.test(field.at(-1) ?? '')

function withholdAt(value: unknown, keys: readonly string[], fields: readonly string[][]): unknown {
  const inside = (item: unknown, key: string | number) => withholdAt(item, [...keys, String(key)], fields)
  if (Array.isArray(value)) return value.map(inside)
  if (isObject(value)) return mapValues(value, inside)
  return (value ?? '') !== '' && fields.some((field) => mayRead(keys, field)) ? withheld() : value
}

/** A data model without what the obscured fields at `paths` hold. */
export const withholdData = (data: unknown, paths: ReadonlySet<string>): unknown =>
  paths.size > 0 ? withholdAt(data, [], [...paths].map(splitPath)) : data

/** An agent's data with the `local` secrets again, where it has only echoed what stood for them. */
export function restoreWithheld(value: unknown, local: unknown): unknown {
  if (value === local || !isContainer(value)) return value
  if (isEqual(value, withheld())) return typeof local === 'string' ? local : ''
  const inside = (item: unknown, key: string | number) => restoreWithheld(item, member(local, key))
  return reuse(value, Array.isArray(value) ? value.map(inside) : mapValues(value, inside))
}

/** `value` without the secrets that `given`, which it was resolved from, could have read. */
function withholdResolved(given: unknown, value: unknown, fields: readonly string[][]): unknown {
  // A call may have made anything of them.
  if (typeof (member(given, '@call') ?? member(given, 'call')) === 'string') return withheld()
  const path = boundPath(given)
  // Its members too, since an object with a `path` may be plain data around a binding.
  return withholdMembers(
    given,
    path === undefined ? value : withholdAt(value, splitPath(path), fields),
    fields,
  )
}

function withholdMembers(given: unknown, value: unknown, fields: readonly string[][]): unknown {
  const inside = (item: unknown, key: string | number) =>
    withholdResolved(member(given, key) ?? member(given, `@${key}`), item, fields)
  if (!isContainer(given)) return value
  return Array.isArray(value) ? value.map(inside) : isObject(value) ? mapValues(value, inside) : value
}

/** Every event that a component can send, at whatever prop. */
function eventsIn(raw: unknown): unknown[] {
  if (!isContainer(raw)) return []
  const own = [member(raw, '@action'), member(raw, 'event')].filter(isObject)
  return [...own, ...Object.values(raw).flatMap(eventsIn)]
}

/** An action without what the obscured fields at `paths` hold. `senders` are the forms that its component has had. */
export function withholdAction(
  action: Action,
  senders: readonly unknown[],
  paths: ReadonlySet<string>,
): Action {
  if (paths.size === 0) return action
  const fields = [...paths].map(splitPath)
  let { context, userMessage, ...rest } = action
  for (const event of senders.flatMap(eventsIn)) {
    context = withholdMembers(member(event, 'context'), context, fields) as JsonObject
    if (withholdResolved(member(event, 'userMessage'), userMessage, fields) !== userMessage)
      userMessage = undefined
  }
  return { ...rest, context, ...(userMessage !== undefined && { userMessage }) }
}
