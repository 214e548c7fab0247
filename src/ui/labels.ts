import { contentLabels, type ContentLabels } from '../markdown/context.js'
import type { AgentError } from '../protocol/error.js'
import { fileLabels } from '../react/use-composer.js'

const chatLabels = {
  conversation: 'Conversation',
  welcome: 'How can I help?',
  loading: 'Loading the conversation',
  earlier: 'Show earlier messages',
  jumpToLatest: 'Jump to the latest message',
  you: 'You',
  assistant: 'Assistant',
  working: 'Working',
  reconnecting: 'Reconnecting…',

  input: 'Message',
  placeholder: 'Send a message…',
  send: 'Send',
  stop: 'Stop',
  attach: 'Attach files',
  attachment: 'Attachment',
  dropFiles: 'Drop files to attach them',
  queued: 'Queued',
  sendQueued: 'Send now',
  remove: (name: string) => `Remove ${name}`,

  copy: 'Copy',
  edit: 'Edit',
  editInput: 'Edit your message',
  save: 'Save and send',
  cancel: 'Cancel',
  regenerate: 'Regenerate',
  goodReply: 'Good reply',
  badReply: 'Bad reply',
  previousBranch: 'Previous version',
  nextBranch: 'Next version',
  branch: (position: number, count: number) => `${position} / ${count}`,

  thinking: 'Thinking…',
  reasoning: 'Reasoning',
  steps: (count: number) => (count === 1 ? '1 step' : `${count} steps`),
  subagent: 'Subagent',
  arguments: 'Arguments',
  result: 'Result',
  running: 'Running',
  waiting: 'Waiting for you',
  answered: 'Answered',
  done: 'Done',
  failed: 'Failed',
  denied: 'Not run',
  declined: 'Declined',
  unfinished: 'Not finished',
  noResult: 'No result',

  approvalNeeded: 'Approval needed',
  inputNeeded: 'Input needed',
  approve: 'Approve',
  deny: 'Deny',
  submit: 'Submit',
  answer: 'Answer',
  choose: 'Choose…',
  optional: 'optional',
  invalidJson: (field: string) => `${field} is not valid JSON.`,
  expired: 'This request has expired.',
  dismiss: 'Dismiss',

  stopped: 'This reply was stopped.',
  cut: 'This reply was cut off.',
  tokenLimit: 'This reply reached the length limit.',
  error: 'Something went wrong',
  errorDetail: (error: AgentError) => error.message,
  retry: 'Try again',
  saveFailed: 'This conversation could not be saved, and may be lost if you leave.',
  renderFailed: 'This part could not be shown.',
  loadFailed: 'This part could not be downloaded.',
}

/** Every word that the components show or announce. */
export type Labels = typeof chatLabels & typeof fileLabels & ContentLabels

export const defaultLabels = (): Labels => ({
  ...contentLabels,
  ...chatLabels,
  ...fileLabels,
})
