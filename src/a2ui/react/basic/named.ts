import type { ViewProps } from '../define.js'

/** A label on an element with no role is not announced, so a labelled one becomes a group. */
export const named = (aria: ViewProps['aria']) => (aria['aria-label'] ? { role: 'group', ...aria } : aria)

/** An identifier such as `skipNext` or `due-date` as words, for a control that the agent gave no name. */
export const toWords = (identifier: string): string =>
  identifier.replace(/[-_]+|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()
