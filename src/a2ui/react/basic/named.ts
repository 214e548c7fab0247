import type { ViewProps } from '../define.js'

/** A label on an element with no role is not announced, so a labelled one becomes a group. */
export const named = (aria: ViewProps['aria']) => (aria['aria-label'] ? { role: 'group', ...aria } : aria)
