import { isEqual, isObject, member, parseJson } from '../../json/value.js'
import { createId } from '../../protocol/id.js'
import type { Message, RunAgentInput } from '../../protocol/types.js'
import type { RunContext } from '../../server/types.js'
import { resultText } from '../thread/detect.js'
import type { Action } from '../wire/messages.js'

/** The call under which AG-UI's middleware, too, puts an action in a history. */
const LOG_TOOL = 'log_a2ui_event'

/** What a person did on a surface, if that started the run. Like all input, it is the client's word. */
export function readAction({ forwardedProps }: Pick<RunAgentInput, 'forwardedProps'>): Action | undefined {
  const sent = member(forwardedProps, 'a2uiAction')
  const action = member(sent, 'userAction') ?? member(sent, 'action')
  if (!isObject(action) || typeof action.name !== 'string') return undefined
  const text = (key: string) => (typeof action[key] === 'string' ? action[key] : '')
  return {
    name: action.name,
    surfaceId: text('surfaceId'),
    sourceComponentId: text('sourceComponentId'),
    timestamp: text('timestamp'),
    context: isObject(action.context) ? action.context : {},
    ...(text('userMessage') && { userMessage: text('userMessage') }),
  }
}

/** An action as a sentence for a model. What the person entered is quoted as JSON. */
export function describeAction({ name, surfaceId, sourceComponentId, context, userMessage }: Action): string {
  const json = JSON.stringify
  const said = userMessage ? ` Message: ${json(userMessage)}` : ''
  return `The person performed the action ${json(name)} on the surface ${json(surfaceId)} (component ${json(sourceComponentId)}). Context: ${json(context)}${said}`
}

const loggedCalls = (messages: readonly Message[]) =>
  messages
    .flatMap((message) => (message.role === 'assistant' ? (message.toolCalls ?? []) : []))
    .filter((call) => call.function.name === LOG_TOOL)

/** Some providers refuse a call that their model did not sign, so it reads each logged action as the person's turn. */
function asUserTurns(messages: readonly Message[]): Message[] {
  const logged = new Set(loggedCalls(messages).map(({ id }) => id))
  return messages.flatMap((message): Message | [] => {
    if (message.role === 'tool' && logged.has(message.toolCallId))
      return { id: message.id, role: 'user', content: resultText(message.content) }
    if (message.role !== 'assistant' || !message.toolCalls?.some(({ id }) => logged.has(id))) return message
    const toolCalls = message.toolCalls.filter(({ id }) => !logged.has(id))
    return message.content || toolCalls.length > 0 ? { ...message, toolCalls } : []
  })
}

/**
 * `messages` with every action in words. A client sends an action with one run only, so it is also written to the
 * client's history, or the next turn would not know what the form held.
 */
export async function withActions(run: RunContext, messages: readonly Message[]): Promise<Message[]> {
  const action = readAction(run.input)
  const isThisAction = (text: string) =>
    isEqual(action, readAction({ forwardedProps: { a2uiAction: { userAction: parseJson(text) } } }))
  const turns = asUserTurns(messages)
  if (!action || loggedCalls(run.input.messages).some((call) => isThisAction(call.function.arguments)))
    return turns
  const content = describeAction(action)
  await run.callTool(LOG_TOOL, action, { execute: () => content })
  return [...turns, { id: createId(), role: 'user', content }]
}
