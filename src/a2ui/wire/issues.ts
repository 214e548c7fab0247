export type IssueCode =
  | 'empty_components'
  | 'missing_id'
  | 'missing_component_type'
  | 'duplicate_id'
  | 'no_root'
  | 'unknown_component'
  | 'missing_required_prop'
  | 'unresolved_child'
  | 'child_cycle'
  | 'unresolved_binding'
  | 'missing_field'
  | 'invalid_value'
  | 'type_mismatch'
  | 'max_depth_exceeded'
  | 'unreachable_component'

/** One fault in A2UI messages, worded so that a model can mend it. */
export interface Issue {
  code: IssueCode
  /** Such as `components[2].child` or `messages[0].version`. */
  path: string
  message: string
}

export type Report = (code: IssueCode, path: string, message: string) => void

/** A value as a message quotes it, cut short so that a huge one cannot flood a log or a prompt. */
export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? 'nothing'
  return text.length > 80 ? `${text.slice(0, 80)}…` : text
}

export const notOneOf = (value: unknown, choices: readonly unknown[]): string =>
  `${quote(value)} is not one of: ${choices.join(', ')}.`

/** An issue without what a reader added to it. */
export const plainIssue = ({ code, path, message }: Issue): Issue => ({ code, path, message })
