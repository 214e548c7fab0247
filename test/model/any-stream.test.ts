import fc from 'fast-check'
import { createThread } from 'runwire'
import { createModel, modelAgent, query } from 'runwire/model'
import { localTransport } from 'runwire/server'
import { expect, it } from 'vitest'
import { ANTHROPIC, delta, drain, finish, fragment, sse } from './endpoint.ts'

const oneOf = fc.constantFrom
const index = oneOf(0, 1, undefined)
const id = oneOf('a', 'b', '', null)
const args = oneOf('', '{}', '{"n":', '1}', undefined)
const words = oneOf('x', ' ', '<think>', '</think>', '')

const openaiChunk = fc.oneof(
  fc.record({ content: words, reasoning: oneOf('r', null) }).map((fields) => delta(fields)),
  fc
    .record({ index, id, name: oneOf('f', 'g', undefined), args, extra_content: oneOf({}, undefined) })
    .map(fragment),
  oneOf(
    delta({ reasoning_details: [{ type: 'reasoning.encrypted' }] }),
    { choices: null },
    finish('stop'),
    finish('length'),
  ),
)

const block = fc.record({
  type: oneOf('text', 'thinking', 'redacted_thinking', 'tool_use', 'new'),
  id,
  name: oneOf('f'),
  data: oneOf('d'),
})
const piece = fc.oneof(
  ...['text', 'thinking', 'signature'].map((key) => fc.record({ [key]: words })),
  fc.record({ partial_json: args }),
)
const anthropicEvent = fc.oneof(
  fc.record({ type: oneOf('content_block_start'), index, content_block: block }),
  fc.record({ type: oneOf('content_block_delta'), index, delta: piece }),
  fc.record({ type: oneOf('content_block_stop'), index }),
)

const said = (messages) =>
  messages.map(({ role, content, toolCalls = [] }) => [
    role,
    content ?? '',
    toolCalls.map((call) => call.function),
  ])

it.each([
  ['OpenAI', {}, openaiChunk],
  ['Anthropic', ANTHROPIC, anthropicEvent],
])('any %s stream gives a strict thread the messages that query gives', async (_, options, frame) => {
  const property = fc.asyncProperty(
    fc.array(frame, { maxLength: 16, size: 'max' }),
    fc.boolean(),
    async (frames, reasoning) => {
      const model = createModel({
        preset: 'vllm',
        model: 'm',
        fetch: async () => new Response(sse(frames)),
        ...options,
      })
      const { events, error } = await drain(query(model, 'Hi', { reasoning }))
      const agent = modelAgent({ model, reasoning, maxToolRounds: 0 })
      const thread = createThread({ transport: localTransport(agent, { onError() {} }), strict: true })
      await thread.sendMessage('Hi')
      const snapshot = thread.getSnapshot()
      expect(snapshot.error?.message).toBe(error?.message)
      if (error) {
        expect(error.message).toMatch(/empty reply/)
        return
      }
      const replies = snapshot.messages.filter(({ role }) => role === 'assistant' || role === 'reasoning')
      expect(said(replies)).toEqual(said(events.at(-1).messages))
      expect(snapshot.toolCalls.size).toBe(events.filter(({ type }) => type === 'tool_call').length)
    },
  )
  await fc.assert(property, { seed: 7, numRuns: 400 })
})
