import { check } from '../json/schema.js'
import { readApproval, toResultContent } from '../protocol/tool.js'
import type { Driver } from './driver.js'
import { expiryOf } from './interrupts.js'
import type { Parts } from './parts.js'
import type { OpenInterrupt } from './saved.js'
import { failure } from './tools.js'
import type { Answer, Run } from './types.js'

/** The commands by which the person answers an interrupt or a call. */
export function createAnswers({ conversation, runs, publish, report }: Parts, driver: Driver) {
  const { interrupts, calls } = conversation

  /** Runs `take`, and lets the thread go on a tick later, so that answers given together leave together. */
  async function accept(take: () => void | Promise<void>): Promise<Run | undefined> {
    const midResponse = driver.stream !== undefined
    let settled: Promise<Run> | undefined
    driver.holds++
    try {
      const taken = take()
      publish(true)
      await taken
      if (!midResponse) settled = driver.settled()
    } finally {
      driver.holds--
      driver.advance()
    }
    return settled ?? driver.stream?.reader.fold.record.seal() ?? runs.last
  }

  function findOpen(id: string, { status }: Answer): OpenInterrupt {
    const interrupt = interrupts.unanswered.find((open) => open.id === id)
    if (!interrupt) throw new Error(`No interrupt "${id}" waits for an answer.`)
    if (status !== 'resolved' && status !== 'cancelled')
      throw new TypeError('An answer is "resolved" or "cancelled".')
    if (status === 'resolved' && expiryOf(interrupt) <= Date.now()) {
      throw new Error(`Interrupt "${id}" has expired, so it can only be cancelled.`)
    }
    return interrupt
  }

  function decide({ id, toolCallId }: OpenInterrupt, { status, payload }: Answer) {
    const approved = status === 'resolved' && readApproval(payload)
    if (approved === undefined)
      throw new TypeError('An approval takes no payload, a boolean, or { approved: boolean }.')
    const call = calls.get(toolCallId!)
    interrupts.remove((open) => open.id === id)
    driver.heard()
    if (!call || call.resultId !== undefined) return
    if (approved) return driver.tools.start(call, true)
    calls.setPhase(call, 'declined')
    driver.tools.record(call, failure('The person declined the call, so it did not run.'))
  }

  async function validate({ id, responseSchema }: OpenInterrupt, answer: Answer) {
    // A schema that cannot be run must not make its question unanswerable.
    const checked = await check(responseSchema!, answer.payload, true).catch((error: unknown) =>
      report({ code: 'unusable-schema', message: `The answer to "${id}" goes unchecked. ${String(error)}` }),
    )
    if (checked?.problem)
      throw new TypeError(`The answer to "${id}" does not fit its responseSchema. ${checked.problem}`)
    findOpen(id, answer)
  }

  const answer = (id: string, given: Answer) =>
    accept(() => {
      const interrupt = findOpen(id, given)
      if (interrupt.via === 'tool') return decide(interrupt, given)
      const { stops } = driver
      const record = () => {
        // Stop came while the answer was being checked, so the question stays open.
        if (driver.stops !== stops) return
        interrupts.answer(id, given)
        driver.heard()
      }
      return given.status === 'resolved' && interrupt.responseSchema
        ? validate(interrupt, given).then(record)
        : record()
    })

  const addToolResult = (toolCallId: string, result: unknown, { error }: { error?: string } = {}) =>
    accept(() => {
      const call = calls.get(toolCallId)
      if (!call) throw new Error(`There is no tool call "${toolCallId}".`)
      if (call.resultId !== undefined || driver.tools.isWorkingOn(call)) {
        throw new Error(`Tool call "${toolCallId}" already has a result, or is running.`)
      }
      const content = error && result === undefined ? error : toResultContent(result)
      driver.tools.record(call, { content, ...(error && { error }) })
      driver.heard()
    })

  return { answer, addToolResult }
}
