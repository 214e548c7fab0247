import type { ThreadStatus } from './types.js'

/** Whether a run or its tools are at work. */
export const isBusy = (status: ThreadStatus): boolean => status === 'submitted' || status === 'streaming'
