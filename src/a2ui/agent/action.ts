import { valueAt } from '../../json/pointer.js'
import { isEqual, isObject, member, parseJson } from '../../json/value.js'
import { createId } from '../../protocol/id.js'
import type { Message, RunAgentInput } from '../../protocol/types.js'
import type { RunContext } from '../../server/types.js'
import { groupBySurface } from '../model/document.js'
import { obscuredPath, withholdAction } from '../model/obscured.js'
import { LOG_TOOL, resultText } from '../thread/detect.js'
import type { Action } from '../wire/messages.js'
import { readOperations, type Operation } from '../wire/operations.js'
import { a2uiIn, toolCallsIn } from './history.js'

function toAction(action: unknown): Action | undefined {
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

/** What a person did on a surface, if that started the run. Like all input, it is the client's word. */
export function readAction({ forwardedProps }: Pick<RunAgentInput, 'forwardedProps'>): Action | undefined {
  const sent = member(forwardedProps, 'a2uiAction')
  return toAction(member(sent, 'userAction') ?? member(sent, 'action'))
}

/** Takes out of actions what the obscured fields of a history's surfaces hold. */
function withholderFor(history: readonly Message[]): (action: Action) => Action {
  let surfaces: Map<string, Operation[]> | undefined
  return (action) => {
    surfaces ??= groupBySurface(readOperations(a2uiIn(history)).operations)
    const components = (surfaces.get(action.surfaceId) ?? [])
      .flatMap((operation) => (operation.type === 'components' ? operation.components : []))
      .map(({ raw }) => raw)
    const senders = components.filter(({ id }) => id === action.sourceComponentId)
    return withholdAction(action, senders, new Set(components.flatMap((raw) => obscuredPath(raw) ?? [])))
  }
}

function inWords({ name, surfaceId, sourceComponentId, context, userMessage }: Action): string {
  const json = JSON.stringify
  const said = userMessage ? ` Message: ${json(userMessage)}` : ''
  return `The person performed the action ${json(name)} on the surface ${json(surfaceId)} (component ${json(sourceComponentId)}). Context: ${json(context)}${said}`
}

/** An action as a sentence for a model. `history` has its surface, and so tells which values are secret. */
export const describeAction = (action: Action, history: readonly Message[]): string =>
  inWords(withholderFor(history)(action))

/** The logged actions by the id of their call. One that cannot be read is `undefined`. */
function loggedActions(messages: readonly Message[], withhold: (action: Action) => Action) {
  const calls = toolCallsIn(messages).filter((call) => call.function.name === LOG_TOOL)
  return new Map(
    calls.map((call) => {
      const action = toAction(parseJson(call.function.arguments))
      return [call.id, action && withhold(action)]
    }),
  )
}

/** Some providers refuse a call that their model did not sign, so it reads each logged action as the person's turn. */
export function asUserTurns(
  messages: readonly Message[],
  logged = loggedActions(messages, withholderFor(messages)),
): Message[] {
  return messages.flatMap((message): Message | [] => {
    if (message.role === 'tool' && logged.has(message.toolCallId)) {
      // Middleware's own words for an action have its secrets in them.
      const action = logged.get(message.toolCallId)
      return { id: message.id, role: 'user', content: action ? inWords(action) : resultText(message.content) }
    }
    if (message.role !== 'assistant' || !message.toolCalls?.some(({ id }) => logged.has(id))) return message
    const toolCalls = message.toolCalls.filter(({ id }) => !logged.has(id))
    return message.content || toolCalls.length > 0 ? { ...message, toolCalls } : []
  })
}

/**
 * `messages` with every action in words. A client sends an action with one run only, so it is also written to the
 * client's history, or the next turn would not know what the form held. Neither gets what obscured fields hold.
 */
export async function withActions(run: RunContext, messages: readonly Message[]): Promise<Message[]> {
  const withhold = withholderFor(run.input.messages)
  const logged = loggedActions(run.input.messages, withhold)
  const turns = asUserTurns(messages, logged)
  const sent =
    toAction(valueAt(run.input.forwardedProps, ['a2uiAction', 'redacted'])) ?? readAction(run.input)
  const action = sent && withhold(sent)
  if (!action || [...logged.values()].some((each) => isEqual(each, action))) return turns
  const content = inWords(action)
  await run.callTool(LOG_TOOL, action, { execute: () => content })
  return [...turns, { id: createId(), role: 'user', content }]
}
