'use client'
import { useEffect, useState } from 'react'
import { toPlainText } from '../markdown/plain-text.js'
import { useThreadInstance } from '../react/context.js'
import { groupTurns, turnText } from '../react/turns.js'
import { isBusy } from '../thread/status.js'
import type { ThreadSnapshot } from '../thread/types.js'
import { ENDINGS } from './assistant-message.js'
import { useLabels } from './config.js'
import type { Labels } from './labels.js'

/** Several minutes of speech. The rest of a longer reply is better read in the list, where one can pause and skip. */
const MAX_SPOKEN = 8000

/** What a run that has just ended said and asks. A failure has an alert of its own. */
function describe(
  { messages, messageInfo, interrupts }: ThreadSnapshot,
  runId: string,
  labels: Labels,
): string {
  const written = messages.filter(
    ({ id, role }) => role === 'assistant' && messageInfo.get(id)?.runId === runId,
  )
  const ending = messageInfo.get(written.at(-1)?.id ?? '')?.ending
  const said = groupTurns(written).map((turn) => toPlainText(turnText(turn).slice(0, MAX_SPOKEN)))
  const asked = interrupts.map(({ message }) => `${labels.waiting}: ${message ?? labels.approvalNeeded}`)
  return [...said, ending ? labels[ENDINGS[ending]] : '', ...asked].join('\n').trim()
}

/** Long enough for a screen reader to take it. After that it would only be a second copy in the page. */
const KEEP_MS = 5000

/** Reads each finished reply to a screen reader, once. The list itself is not live, or it would read every token. */
export function Announcer() {
  const thread = useThreadInstance()
  const labels = useLabels()
  const [spoken, setSpoken] = useState<readonly { id: string; text: string }[]>([])

  useEffect(() => {
    let before = thread.getSnapshot()
    let announced: string | undefined
    return thread.subscribe(() => {
      const now = thread.getSnapshot()
      const { run, status } = before
      before = now
      if (!run || run.id === announced || !isBusy(status) || (isBusy(now.status) && now.run?.id === run.id))
        return
      announced = run.id
      const text = describe(now, run.id, labels)
      if (text) setSpoken((all) => [...all, { id: run.id, text }])
    })
  }, [thread, labels])

  useEffect(() => {
    if (spoken.length === 0) return undefined
    const timer = setTimeout(() => setSpoken([]), KEEP_MS)
    return () => clearTimeout(timer)
  }, [spoken])

  return (
    <div className="rw-hidden" aria-live="polite" aria-relevant="additions">
      {spoken.map(({ id, text }) => (
        <p key={id}>{text}</p>
      ))}
    </div>
  )
}
