import { member } from '../../json/value.js'
import { toBoolean, toText } from '../model/coerce.js'

/** A check that fails now. Only an `error` blocks. */
export interface FailedCheck {
  /** Empty if the agent gave none. */
  message: string
  severity: 'error' | 'warning' | 'info'
}

/** What a condition's result means. A rule's message beats a function's, and loses to one that is in the data. */
export function judge(result: unknown, message: unknown, fromData: boolean): FailedCheck | undefined {
  if (toBoolean(result)) return undefined
  const own = member(result, 'message')
  const severity = member(result, 'severity')
  return {
    message: toText(fromData ? (own ?? message) : (message ?? own)),
    severity: severity === 'warning' || severity === 'info' ? severity : 'error',
  }
}
