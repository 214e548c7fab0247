import type { ThreadSummary } from '../thread/saved.js'

/** A change to the thread list. */
export type Edit =
  | { type: 'create'; thread: ThreadSummary }
  | { type: 'rename'; id: string; title: string }
  | { type: 'remove'; id: string }
  | { type: 'clear' }

/** The list as it is after `edit`. It may be applied to a list that has it already. */
export function applyEdit(threads: readonly ThreadSummary[], edit: Edit): readonly ThreadSummary[] {
  switch (edit.type) {
    case 'create':
      return threads.some(({ id }) => id === edit.thread.id) ? threads : [edit.thread, ...threads]
    case 'rename':
      return threads.map((thread) => (thread.id === edit.id ? { ...thread, title: edit.title } : thread))
    case 'remove':
      return threads.filter(({ id }) => id !== edit.id)
    case 'clear':
      return []
  }
}
