import { Conversation } from './conversation.js'
import type { Driver } from './driver.js'
import type { Parts } from './parts.js'
import { acceptMessages } from './request.js'
import { ResponseReader } from './response-reader.js'
import { RunHistory, unstartedRun } from './run-history.js'
import type { SavedThread } from './saved.js'

// Between a live thread and its plain, stored form.

export function describeThread({ conversation, queue, runs }: Parts, { busy, stream }: Driver): SavedThread {
  const run = { id: stream?.reader.fold.record.id, rejoin: stream?.rejoin, edits: conversation.state.edits }
  return { ...conversation.describe(), queue: queue.describe(), runs: runs.describe(), ...(busy && { run }) }
}

/** `unsaved` says that the thread has messages which storage lacks. They stay, as a branch if need be. */
export function restoreThread(parts: Parts, driver: Driver, saved: SavedThread, unsaved: boolean): void {
  const { conversation, queue, runs, report } = parts
  const messages = acceptMessages(saved.messages, report)
  const { edits } = conversation.state
  const mine = conversation.messages.seal()
  conversation.restore({ ...saved, messages })
  const parting = unsaved ? mine.findIndex(({ id }, position) => messages[position]?.id !== id) : -1
  if (parting >= 0) {
    conversation.fork(parting, conversation.state.value)
    conversation.restore({ messages: mine.slice(parting) }, parting)
  }
  conversation.state.edits = edits
  for (const taken of queue.restore(saved.queue)) taken.resolve?.(unstartedRun({ type: 'cancelled' }))

  const before = runs.last
  runs.restore(saved.runs)
  const { last } = runs
  if (last !== before) {
    driver.forget()
    const atTip = conversation.messages.noteOf(messages.at(-1)?.id ?? '')?.runId === last?.id
    if (atTip && last?.outcome?.type === 'error') driver.error = last.outcome.error
  }
  if (!saved.run) driver.review()
}

/** Folds a history that a backend gives as AG-UI events. */
export async function replayHistory(events: AsyncIterable<unknown>, parts: Parts): Promise<SavedThread> {
  const { threadId, options, report } = parts
  const { maxDepth, strict } = options
  const conversation = new Conversation(parts.conversation.state.agentValue, report, () => {})
  const runs = new RunHistory()
  const ids = { threadId, runId: 'history' }
  const reader = new ResponseReader(conversation, {
    ids,
    strict,
    maxDepth,
    report,
    onEarlierRun: (run) => runs.add(run),
  })
  for await (const frames of events) for (const frame of [frames].flat()) reader.accept(frame)

  const outcome = reader.fold.outcome()
  // Bare snapshots are a whole history. A run that began and has no end may be a cut one.
  if (!outcome && reader.fold.record.id !== ids.runId)
    throw new Error('its events end in the middle of a run.')
  const run = reader.end(outcome ?? { type: 'success' })
  if (outcome) runs.add(run)
  for (const call of conversation.calls.unanswered('pending')) conversation.calls.setPhase(call, 'unknown')
  return { ...conversation.describe(), runs: runs.describe() }
}
