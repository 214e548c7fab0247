import { listOf } from '../../json/collections.js'
import type { JsonObject } from '../../json/value.js'
import { linkHref } from '../../url/policy.js'
import type { FunctionContext, FunctionDefinition, Prop } from '../catalog/catalog.js'
import { toBoolean, toNumber, toText } from '../model/coerce.js'
import { quote } from '../wire/issues.js'
import { isV1 } from '../wire/messages.js'
import { formatCurrency, formatDate, formatNumber, pluralize } from './format.js'
import { testPattern } from './pattern.js'

const anything: Prop = { type: 'any', required: true }
const text: Prop = { type: 'string', required: true }
const number: Prop = { type: 'number', required: true }
const form: Prop = { type: 'string' }
const bound: Prop = { type: 'number', literal: true }
const count: Prop = { type: 'number', literal: true, minimum: 0 }
const decimals: Prop = { type: 'number' }
const grouping: Prop = { type: 'boolean' }
const values: Prop = {
  type: 'array',
  required: true,
  literal: true,
  minItems: 2,
  items: { type: 'boolean', literal: false },
}

/** v0.9 checks give a boolean; v1.0 checks give a result whose message shows when the rule has none. */
function verdict(valid: boolean, message: string, { version }: FunctionContext) {
  if (!isV1(version)) return valid
  return valid ? { valid } : { valid, message }
}

function inRange(value: number, args: JsonObject, what: string, context: FunctionContext) {
  const [min, max] = [toNumber(args.min), toNumber(args.max)]
  const limits = [min >= -Infinity && `at least ${min}`, max <= Infinity && `at most ${max}`].filter(Boolean)
  const valid = !(Number.isNaN(value) || value < min || value > max)
  return verdict(valid, `${what} must be ${limits.join(' and ') || 'a number'}.`, context)
}

function isEmail(value: string): boolean {
  return value.length <= 320 && /^[\w.!#$%&'*+/=?^`{|}~-]+@(?:[a-z\d-]+\.)+[a-z]{2,}$/i.test(value)
}

/** The 14 functions of the basic catalog. */
export const basicFunctions: readonly FunctionDefinition[] = [
  {
    name: 'required',
    args: { value: anything },
    returns: 'validationResult',
    run: ({ value }, context) =>
      verdict(Array.isArray(value) ? value.length > 0 : (value ?? '') !== '', 'This is required.', context),
  },
  {
    name: 'regex',
    args: { value: text, pattern: { type: 'string', required: true, literal: true } },
    returns: 'validationResult',
    run({ value, pattern }, context) {
      const judge = (matches: boolean) => verdict(matches, 'This is not in the expected form.', context)
      const matches = testPattern(toText(pattern), toText(value))
      return typeof matches === 'boolean' ? judge(matches) : matches.then(judge)
    },
  },
  {
    name: 'length',
    args: { value: text, min: count, max: count },
    needsOneOf: ['min', 'max'],
    returns: 'validationResult',
    run: (args, context) =>
      inRange(
        (typeof args.value === 'string' ? args.value : listOf(args.value)).length,
        args,
        'The length',
        context,
      ),
  },
  {
    name: 'numeric',
    args: { value: number, min: bound, max: bound },
    needsOneOf: ['min', 'max'],
    returns: 'validationResult',
    run: (args, context) => inRange(toNumber(args.value), args, 'This', context),
  },
  {
    name: 'email',
    args: { value: text },
    returns: 'validationResult',
    run: ({ value }, context) => verdict(isEmail(toText(value)), 'Enter an email address.', context),
  },
  {
    name: 'formatString',
    args: { value: text },
    returns: 'string',
    run: ({ value }, { interpolate }) => interpolate(toText(value)),
  },
  {
    name: 'formatNumber',
    args: { value: number, decimals, grouping },
    returns: 'string',
    run: (args, { locale }) => formatNumber(args, locale),
  },
  {
    name: 'formatCurrency',
    args: { value: number, currency: text, decimals, grouping },
    returns: 'string',
    run: (args, { locale }) => formatCurrency(args, locale),
  },
  {
    name: 'formatDate',
    args: { value: anything, format: text },
    returns: 'string',
    run: (args, { locale }) => formatDate(args, locale),
  },
  {
    name: 'pluralize',
    args: { value: number, zero: form, one: form, two: form, few: form, many: form, other: text },
    returns: 'string',
    run: (args, { locale }) => pluralize(args, locale),
  },
  {
    name: 'openUrl',
    args: { url: { type: 'string', required: true, versions: { 'v0.9': { literal: true } } } },
    returns: 'void',
    requiresUserActivation: true,
    run({ url }) {
      const href = linkHref(toText(url))
      if (!href) throw new Error(`openUrl refuses ${quote(url)}. Use an http, https, mailto or tel URL.`)
      globalThis.open?.(href, '_blank', 'noopener,noreferrer')
    },
  },
  { name: 'and', args: { values }, returns: 'boolean', run: (args) => listOf(args.values).every(toBoolean) },
  { name: 'or', args: { values }, returns: 'boolean', run: (args) => listOf(args.values).some(toBoolean) },
  {
    name: 'not',
    args: { value: { type: 'boolean', required: true } },
    returns: 'boolean',
    run: ({ value }) => !toBoolean(value),
  },
]

export const capitalize: FunctionDefinition = {
  name: 'capitalize',
  args: { value: text },
  returns: 'string',
  run: ({ value }) => toText(value).replace(/^./u, (first) => first.toUpperCase()),
}
