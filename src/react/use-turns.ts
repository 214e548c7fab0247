'use client'
import { useMemo, useState } from 'react'
import { isBusy } from '../thread/status.js'
import type { Message } from '../protocol/types.js'
import type { MessageInfo, Run, ThreadSnapshot } from '../thread/types.js'
import { useThread } from './hooks.js'
import { groupTurns, type Turn } from './turns.js'

function createGrouper() {
  let turns: readonly Turn[] = []
  return (messages: readonly Message[]) => (turns = groupTurns(messages, turns))
}

/**
 * The thread's messages as turns. A turn keeps its identity until one of its messages changes. From the moment a run
 * starts, the last turn is the assistant's, with no messages until the first arrives.
 */
export function useTurns(): readonly Turn[] {
  const [group] = useState(createGrouper)
  const messages = useThread((snapshot) => snapshot.messages)
  const asked = useThread(
    ({ status, messages: all, messageInfo }) =>
      isBusy(status) || messageInfo.get(all.at(-1)?.id ?? '')?.runId !== undefined,
  )
  return useMemo(() => {
    const turns = group(messages)
    const last = turns.at(-1)
    if (!asked || last?.role === 'assistant') return turns
    return [
      ...turns,
      { id: `reply-to-${last?.id ?? ''}`, role: 'assistant', messages: [], parts: [], promptId: last?.id },
    ]
  }, [group, messages, asked])
}

export interface TurnInfo {
  /** Nothing follows it. */
  last: boolean
  /** The agent is at work on it. */
  active: boolean
  /** Why it ended early, if it did. */
  ending: MessageInfo['ending']
  /** Its place among its versions, and the `messageId` to give `switchBranch`. */
  branch: { messageId: string; index: number; count: number } | undefined
  /** The runs that wrote it, with their steps and subagents. Plain history has none. */
  runs: readonly Run[]
}

function isLast({ messages, role }: Turn, snapshot: ThreadSnapshot): boolean {
  return messages.length ? snapshot.messages.at(-1)?.id === messages.at(-1)?.id : role === 'assistant'
}

function runIdsOf(turn: Turn, snapshot: ThreadSnapshot): string[] {
  const { messageInfo, run, status } = snapshot
  const ids = turn.messages.map(({ id }) => messageInfo.get(id)?.runId)
  // The prompt's run may have written no message. Where the reply forks, it could be another version's.
  if (turn.promptId && !messageInfo.get(turn.id)?.branch) ids.unshift(messageInfo.get(turn.promptId)?.runId)
  if (isBusy(status) && isLast(turn, snapshot)) ids.push(run?.id)
  return [...new Set(ids)].filter((id) => id !== undefined)
}

function runsOf(turn: Turn, snapshot: ThreadSnapshot): Run[] {
  const { run, runs } = snapshot
  if (turn.role === 'user') return []
  return runIdsOf(turn, snapshot).flatMap((id) => (id === run?.id ? run : (runs.get(id) ?? [])))
}

function branchOf({ messages }: Turn, { messageInfo }: ThreadSnapshot): TurnInfo['branch'] {
  const fork = messages.findLast(({ id }) => messageInfo.get(id)?.branch)
  return fork && { messageId: fork.id, ...messageInfo.get(fork.id)!.branch! }
}

/** What the thread knows about a turn besides its messages. */
export function useTurnInfo(turn: Turn): TurnInfo {
  const reply = turn.role === 'assistant'
  const last = useThread((snapshot) => isLast(turn, snapshot))
  const active = useThread(({ status }) => reply && last && isBusy(status))
  const runs = useThread((snapshot) => runsOf(turn, snapshot))
  const branch = useThread((snapshot) => branchOf(turn, snapshot))
  const written = turn.messages.findLast(({ role }) => role !== 'tool')
  const noted = useThread(({ messageInfo }) => written && messageInfo.get(written.id)?.ending)
  const stopped = runs.at(-1)?.outcome?.type === 'cancelled' ? 'stopped' : undefined
  return { last, active, ending: reply && !active ? (noted ?? stopped) : undefined, branch, runs }
}
