import { isEqual } from '../json/value.js'
import type { Message } from '../protocol/types.js'
import type { Driver } from './driver.js'
import type { Parts } from './parts.js'
import { unstartedRun } from './run-history.js'
import type { SavedRun, SavedThread } from './saved.js'

// Between a live thread and its plain, stored form.

export function describeThread({ conversation, queue, runs }: Parts, driver: Driver): SavedThread {
  const { busy, stream, error } = driver
  const run = { id: stream?.reader.fold.record.id, rejoin: stream?.rejoin, edits: conversation.state.edits }
  return {
    ...conversation.describe(),
    queue: queue.describe(),
    runs: runs.describe(),
    ...(busy && { run }),
    ...(error && { failed: true }),
    ...(conversation.state.touched && { touched: true }),
  }
}

/** Whether `mine` holds something that `theirs` lacks. Two copies of a reply differ by how far each one got. */
const holdsMore = (mine: Message, theirs: Message | undefined) =>
  mine.id !== theirs?.id ||
  (!isEqual(mine, theirs) && JSON.stringify(mine).length > JSON.stringify(theirs).length)

/**
 * Makes the thread what was saved, and gives the run that is to be taken over. `hasOwn` says that the thread may have
 * messages which storage lacks. They stay, and what storage has in their place becomes another version.
 */
export function restoreThread(
  { conversation, queue, runs }: Parts,
  driver: Driver,
  saved: SavedThread,
  hasOwn: boolean,
): SavedRun | undefined {
  const { edits } = conversation.state
  const mine = hasOwn ? conversation.messages.seal() : []
  const parting = mine.findIndex((message, position) => holdsMore(message, saved.messages[position]))
  const own = parting < 0 ? undefined : conversation.describe(parting)
  const ownRuns = own ? runs.describe() : []
  const failed = own ? driver.error !== undefined : saved.failed

  // What was due here, such as a follow-up, was due in a conversation that has moved on.
  driver.halt()
  driver.forget()
  conversation.restore(saved)
  if (own) {
    conversation.fork(parting, conversation.state.value)
    conversation.restore(own, parting)
  }
  conversation.state.edits = edits
  if (saved.touched) conversation.state.touched = true
  for (const taken of queue.restore(saved.queue)) taken.resolve?.(unstartedRun({ type: 'cancelled' }))

  runs.restore([...(saved.runs ?? []), ...ownRuns])
  const outcome = runs.last?.outcome
  if (failed && outcome?.type === 'error') driver.error = outcome.error
  // Rejoining would put that run's conversation in place of the messages that were kept.
  if (saved.run && !own) return saved.run
  driver.review()
  return undefined
}
