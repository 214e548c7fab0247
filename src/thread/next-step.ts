export interface Situation {
  /** A response is being read, a tool is at work or an answer is being checked. */
  busy: boolean
  /** The last run left calls for frontend tools. */
  hasNewCalls: boolean
  /** There are results or answers that the agent has not heard. */
  followUpDue: boolean
  /** Automatic follow-ups have reached their cap. */
  atRoundLimit: boolean
  /** An interrupt or a call waits for the person. */
  needsPerson: boolean
  /** A queued run may go. */
  hasQueued: boolean
  /** The person sent something in place of answering. */
  movingOn: boolean
  /** The next queued run is a new message, and the answers that it would carry need a run of their own. */
  answersFirst: boolean
}

export type Step = 'busy' | 'run-tools' | 'follow-up' | 'give-up' | 'send-answers' | 'send' | 'wait' | 'rest'

/** What a thread does next. */
export function nextStep(now: Situation): Step {
  if (now.busy) return 'busy'
  if (now.hasNewCalls) return now.atRoundLimit ? 'give-up' : 'run-tools'
  if (now.hasQueued && now.movingOn) return now.answersFirst ? 'send-answers' : 'send'
  // A message queued before a question appeared must not cancel it unseen.
  if (now.needsPerson) return 'wait'
  if (now.followUpDue) return now.atRoundLimit ? 'give-up' : 'follow-up'
  return now.hasQueued ? 'send' : 'rest'
}
