import { plainIssue, type Issue } from '../wire/issues.js'
import type { AgentMessage } from '../wire/messages.js'

/** A piece of a model's reply: words for the person, or messages for a renderer. */
export type Part = { text: string; a2ui?: undefined } | { a2ui: AgentMessage[]; text?: undefined }

/** One fault a line. A model or a log learns nothing from hundreds, so the list is cut. */
export function formatIssues(issues: readonly Issue[], limit = 20): string {
  const lines = issues.slice(0, limit).map(({ code, path, message }) => `- [${code}] ${path}: ${message}`)
  if (issues.length > limit) lines.push(`- and ${issues.length - limit} more`)
  return lines.join('\n')
}

/** Text that is not A2UI (`parse`), A2UI that breaks a rule (`invalid`), or no catalog to use (`catalog`). */
export class A2uiError extends Error {
  override readonly name = 'A2uiError'
  /** From a stream parser: what the failed call had read before the fault. */
  parts: Part[] = []

  constructor(
    readonly code: 'parse' | 'invalid' | 'catalog',
    message: string,
    readonly issues: readonly Issue[] = [{ code: 'invalid_value', path: 'messages', message }],
  ) {
    super(message)
  }
}

export function refuseIssues(issues: readonly Issue[], subject = 'The A2UI'): void {
  if (issues.length === 0) return
  const plain = issues.map(plainIssue)
  throw new A2uiError('invalid', `${subject} is not valid:\n${formatIssues(plain)}`, plain)
}
