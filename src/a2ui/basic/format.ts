import type { JsonObject } from '../../json/value.js'
import { toBoolean, toNumber, toText } from '../model/coerce.js'
import { memo } from '../model/memo.js'

/** Making an `Intl` object costs a hundred times what using one does. */
function cached<Options, Format>(make: (locale: string, options: Options) => Format) {
  const get = memo((key) => make(...(JSON.parse(key) as [string, Options])))
  return (locale: string, options: Options) => get(JSON.stringify([locale, options]))
}

const numberFormat = /* @__PURE__ */ cached(
  (locale, options: Intl.NumberFormatOptions) => new Intl.NumberFormat(locale, options),
)
const dateFormat = /* @__PURE__ */ cached(
  (locale, options: Intl.DateTimeFormatOptions) =>
    new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' }),
)
const pluralRules = /* @__PURE__ */ memo((locale) => new Intl.PluralRules(locale))

export function formatNumber(args: JsonObject, locale: string, more?: Intl.NumberFormatOptions): string {
  const value = toNumber(args.value)
  if (Number.isNaN(value)) return ''
  const decimals = toNumber(args.decimals)
  const digits = Number.isNaN(decimals) ? undefined : Math.max(0, Math.min(20, Math.trunc(decimals)))
  return numberFormat(locale, {
    ...more,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    // `true` would overrule a locale that does not group four digits.
    useGrouping: toBoolean(args.grouping ?? true) && undefined,
  }).format(value)
}

export function formatCurrency(args: JsonObject, locale: string): string {
  const currency = toText(args.currency).toUpperCase()
  const fixed = { ...args, decimals: args.decimals ?? 2 }
  if (/^[A-Z]{3}$/.test(currency)) return formatNumber(fixed, locale, { style: 'currency', currency })
  const amount = formatNumber(fixed, locale)
  return amount && `${currency} ${amount}`.trim()
}

export function pluralize(args: JsonObject, locale: string): string {
  const value = toNumber(args.value)
  const exact = ['zero', 'one', 'two'][value]
  return toText((exact && args[exact]) ?? args[pluralRules(locale).select(value)] ?? args.other)
}

const ISO = /^(\d{4}-\d\d-\d\d)?(?:(?:^|[T ])(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d(?::?\d\d)?)?)?$/i

/** The date and the time that ISO 8601 text gives, as written. Either may be absent. */
export function splitIso(text: string): { date?: string; time?: string; zone?: string } {
  const [, date, time, zone] = ISO.exec(text.trim()) ?? []
  return { date, time, zone }
}

/** Shows the time as it is written, never in the viewer's zone, so that a server and a browser agree. */
export function formatDate({ value, format }: JsonObject, locale: string): string {
  const parts = splitIso(typeof value === 'number' ? (new Date(value).toJSON() ?? '') : toText(value))
  const { date: day = '1970-01-01', time = '00:00', zone = 'Z' } = parts
  const date = new Date(`${day}T${time}Z`)
  // Date rolls 30 February over into March.
  if (!(parts.date ?? parts.time) || !date.toJSON()?.startsWith(day)) return ''
  if (format === 'ISO')
    return new Date(`${day}T${time}${zone.length === 3 ? `${zone}:00` : zone}`).toJSON() ?? ''

  const name = (type: 'month' | 'weekday', length: number) =>
    dateFormat(locale, { [type]: length > 3 ? 'long' : 'short' }).format(date)
  // Models often write Y, D and A as Moment does, where they are the year, the day of the month and AM or PM.
  return toText(format).replace(/'([^']*)'|[yY]+|M+|E+|[dD]+|H+|h+|m+|s+|[aA]/g, (token, quoted?: string) => {
    if (quoted !== undefined) return quoted || "'"
    const pad = (number: number) => String(number).padStart(token.length, '0')
    switch (token[0]) {
      case 'y':
      case 'Y':
        return pad(token.length === 2 ? date.getUTCFullYear() % 100 : date.getUTCFullYear())
      case 'M':
        return token.length > 2 ? name('month', token.length) : pad(date.getUTCMonth() + 1)
      case 'E':
        return name('weekday', token.length)
      case 'd':
      case 'D':
        return pad(date.getUTCDate())
      case 'H':
        return pad(date.getUTCHours())
      case 'h':
        return pad(date.getUTCHours() % 12 || 12)
      case 'm':
        return pad(date.getUTCMinutes())
      case 's':
        return pad(date.getUTCSeconds())
      default: {
        const pieces = dateFormat(locale, { hour: 'numeric', hour12: true }).formatToParts(date)
        return pieces.find(({ type }) => type === 'dayPeriod')?.value ?? ''
      }
    }
  })
}
