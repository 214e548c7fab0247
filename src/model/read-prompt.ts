import { isObject, member, type JsonObject } from '../json/value.js'
import type { ContentPart } from '../protocol/types.js'
import { expect } from './settings.js'
import type { PromptMessage } from './types.js'

const ROLES = ['user', 'assistant', 'system', 'developer', 'tool', 'reasoning', 'activity']
const MEDIA = ['image', 'audio', 'video', 'document']

function checkPart(part: unknown, at: string): void {
  expect(isObject(part), `${at} must be an object. Write text as { type: 'text', text }.`)
  if (part.type === 'text') return expect(typeof part.text === 'string', `${at}.text must be a string.`)
  expect(
    MEDIA.includes(part.type as string) && typeof member(part.source, 'value') === 'string',
    `${at} is not an AG-UI content part. Write { type: 'text', text }, or such as { type: 'image', source: { type: 'url', value } }.`,
  )
}

function checkCalls({ toolCalls, tool_calls, function_call }: JsonObject, at: string): void {
  const foreign = Array.isArray(tool_calls) ? tool_calls[0] : (tool_calls ?? function_call)
  expect(toolCalls || !foreign, `${at} has its calls as OpenAI writes them. Rename tool_calls to toolCalls.`)
  const isCall = (call: unknown) =>
    [member(call, 'id'), ...['name', 'arguments'].map((key) => member(member(call, 'function'), key))].every(
      (field) => typeof field === 'string',
    )
  expect(
    !toolCalls || (Array.isArray(toolCalls) && toolCalls.every(isCall)),
    `${at}.toolCalls must be a list of { id, type: 'function', function: { name, arguments } }, with arguments as JSON text.`,
  )
}

function checkMessage(message: unknown, at: string): void {
  expect(isObject(message), `${at} must be a message, such as { role: 'user', content }.`)
  const { role, content } = message
  expect(ROLES.includes(role as string), `${at}.role must be one of ${ROLES.join(', ')}.`)
  if (role === 'activity') return
  if (role === 'assistant') checkCalls(message, at)
  if (role === 'tool')
    expect(
      typeof message.toolCallId === 'string',
      `${at} needs a toolCallId, which OpenAI calls tool_call_id.`,
    )
  const takesParts = role === 'user' || role === 'tool'
  if (takesParts && Array.isArray(content))
    return content.forEach((part, index) => checkPart(part, `${at}.content[${index}]`))
  const mayLack = role === 'assistant' || role === 'reasoning'
  expect(
    typeof (mayLack ? (content ?? '') : content) === 'string',
    `${at}.content must be a string${takesParts ? ' or a list of parts' : ''}.`,
  )
}

/** A prompt as a history. It refuses whatever would otherwise be left out of the request without a word. */
export function readPrompt(prompt: unknown): readonly PromptMessage[] {
  if (typeof prompt === 'string') return [{ role: 'user', content: prompt }]
  expect(Array.isArray(prompt) || isObject(prompt), 'The prompt must be text, content parts or messages.')
  const items: unknown[] = [prompt].flat()
  const isHistory = items.length === 0 || items.some((item) => isObject(item) && 'role' in item)
  items.forEach((item, index) => (isHistory ? checkMessage : checkPart)(item, `prompt[${index}]`))
  return isHistory ? (items as PromptMessage[]) : [{ role: 'user', content: items as ContentPart[] }]
}
