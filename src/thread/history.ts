import { isObject } from '../json/value.js'
import type { Diagnostic } from '../protocol/diagnostics.js'
import { Conversation } from './conversation.js'
import { acceptMessages } from './request.js'
import { ResponseReader } from './response-reader.js'
import { RunHistory } from './run-history.js'
import type { SavedThread } from './saved.js'
import type { ThreadOptions } from './types.js'

type Options = Pick<ThreadOptions<unknown>, 'initialState' | 'strict' | 'maxDepth'>
type Report = (diagnostic: Diagnostic) => void

/** Reads a thread in any form that a storage's `load` may give, or gives `null` if there is none. */
export async function readHistory(
  found: unknown,
  threadId: string,
  options: Options,
  report: Report,
): Promise<SavedThread | null> {
  if (found === undefined || found === null) return null
  if (isObject(found) && Symbol.asyncIterator in found)
    return replay(found as AsyncIterable<unknown>, threadId, options, report)
  return accept(found, report)
}

function accept(found: unknown, report: Report): SavedThread {
  if (!isObject(found) || !Array.isArray(found.messages))
    throw new TypeError('load must give { messages }, an async iterable of events, or undefined.')
  // Backends write `null` for what is absent.
  const fields = Object.entries(found).filter(([, value]) => value !== null)
  return { ...Object.fromEntries(fields), messages: acceptMessages(found.messages, report) }
}

/** Folds a history that a backend gives as AG-UI events. */
async function replay(
  events: AsyncIterable<unknown>,
  threadId: string,
  { initialState = {}, maxDepth, strict }: Options,
  report: Report,
): Promise<SavedThread> {
  const conversation = new Conversation(initialState, report, () => {})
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
  return { ...conversation.describe(), runs: runs.describe(), failed: outcome?.type === 'error' }
}
