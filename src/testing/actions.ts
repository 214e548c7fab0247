import { AgentError } from '../protocol/error.js'
import type { AgentEvent, Interrupt, JsonPatchOperation } from '../protocol/types.js'
import type { Action, Script, Stage } from './script.js'

/** Text, or pieces of it with actions such as `hold()` or `disconnect()` between them. */
export type ScriptText = string | readonly (string | Action)[]

/** Plays `text` a word at a time, as a model would. */
const words = (text: ScriptText, toEvent: (delta: string) => AgentEvent): Script =>
  [text]
    .flat()
    .map((piece) =>
      typeof piece === 'string' ? (piece.match(/\s*\S{1,16}|\s+/gu) ?? []).map(toEvent) : piece,
    )

const withId =
  (kind: string, id: string | undefined, script: (id: string, stage: Stage) => Script): Action =>
  (stage) =>
    stage.play(script(id ?? stage.nextId(kind), stage))

const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value))

/** Streams an assistant message. */
export const say = (text: ScriptText, { id }: { id?: string } = {}) =>
  withId('message', id, (messageId) => [
    { type: 'TEXT_MESSAGE_START', messageId, role: 'assistant' },
    words(text, (delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId, delta })),
    { type: 'TEXT_MESSAGE_END', messageId },
  ])

/** Streams a reasoning message. */
export const think = (text: ScriptText) =>
  withId('reasoning', undefined, (messageId) => [
    { type: 'REASONING_START', messageId },
    { type: 'REASONING_MESSAGE_START', messageId, role: 'reasoning' },
    words(text, (delta) => ({ type: 'REASONING_MESSAGE_CONTENT', messageId, delta })),
    { type: 'REASONING_MESSAGE_END', messageId },
    { type: 'REASONING_END', messageId },
  ])

/** Sends the result of an earlier call. A value that is not a string goes as JSON. */
export const toolResult = (toolCallId: string, result: unknown) =>
  withId('result', undefined, (messageId) => ({
    type: 'TOOL_CALL_RESULT',
    messageId,
    toolCallId,
    content: asText(result),
  }))

export interface CallOptions {
  id?: string
  /** Makes it a call that the agent answers itself. Without one, it is the app's to run. */
  result?: unknown
  /** Played between the call and its result. */
  meanwhile?: Script
}

/** Streams a tool call. `args` is an object, or JSON text in the pieces that it should arrive in. */
export const callTool = (
  name: string,
  args: Record<string, unknown> | ScriptText = {},
  { id, result, meanwhile = [] }: CallOptions = {},
) =>
  withId('call', id, (toolCallId) => [
    { type: 'TOOL_CALL_START', toolCallId, toolCallName: name },
    words(Array.isArray(args) ? args : asText(args), (delta) => ({
      type: 'TOOL_CALL_ARGS',
      toolCallId,
      delta,
    })),
    { type: 'TOOL_CALL_END', toolCallId },
    meanwhile,
    result === undefined ? [] : toolResult(toolCallId, result),
  ])

export const step = (stepName: string, script: Script = []): Script => [
  { type: 'STEP_STARTED', stepName },
  script,
  { type: 'STEP_FINISHED', stepName },
]

/** Plays `script` as a subagent's work. With `error`, the subagent fails after it and the run goes on. */
export const subagent = (
  name: string,
  script: Script,
  { description, error }: { description?: string; error?: string } = {},
): Action =>
  async function* (stage) {
    const subagentRunId = stage.nextId('subagent')
    yield { type: 'SUBAGENT_STARTED', subagentRunId, name, ...(description && { description }) }
    for await (const beat of stage.play(script)) {
      if (!beat || beat.type === 'RUN_ERROR') yield beat
      else if (beat.type === 'SUBAGENT_STARTED') yield { parentSubagentRunId: subagentRunId, ...beat }
      else yield { subagentRunId, ...beat } as AgentEvent
    }
    yield error
      ? { type: 'SUBAGENT_ERROR', subagentRunId, message: error }
      : { type: 'SUBAGENT_FINISHED', subagentRunId }
  }

export const setState = (snapshot: unknown): Script => ({ type: 'STATE_SNAPSHOT', snapshot })

/** Sends JSON Patch operations on the state. */
export const patchState = (...delta: JsonPatchOperation[]): Script => ({
  type: 'STATE_DELTA',
  delta,
})

/** Sends an activity message. The same `id` again replaces it. */
export const activity = (
  activityType: string,
  content: Record<string, unknown>,
  { id }: { id?: string } = {},
) => withId('activity', id, (messageId) => ({ type: 'ACTIVITY_SNAPSHOT', messageId, activityType, content }))

/** Makes the run end by asking a person. Several in one run are asked together. */
export const interrupt =
  (fields: Partial<Interrupt> = {}): Action =>
  (stage) => {
    stage.interrupts.push({ id: stage.nextId('interrupt'), reason: 'approval', ...fields })
  }

/** Gives the run its result. */
export const finishWith =
  (result: unknown): Action =>
  (stage) => {
    stage.result = result
  }

/** Makes the run end as one that the model's token limit cut short. */
export const tokenLimit = (): Action => (stage) => {
  stage.metadata = { finishReason: 'length' }
}

export const wait =
  (ms: number): Action =>
  (stage) =>
    stage.wait(ms)

/** Pauses until the transport's `release()`, or until the run is stopped. */
export const hold = (): Action => (stage) => stage.hold()

/** Ends the run with the agent's own error. */
export const fail =
  (message: string, code?: string): Action =>
  () => [{ type: 'RUN_ERROR', message, ...(code && { code }) }]

/** Ends the stream in the middle of the run. */
export const disconnect = (): Action => () => [null]

/** Fails as a request does: with an HTTP status or, without one, as if the network were down. */
export const requestError =
  (status?: number): Action =>
  () => {
    throw status
      ? new AgentError('http', `The agent answered with HTTP ${status}.`, { status })
      : new AgentError('network', 'The agent could not be reached.')
  }
