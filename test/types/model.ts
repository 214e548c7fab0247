import { defineTool } from 'runwire'
import {
  createModel,
  defineServerTool,
  modelAgent,
  query,
  trimHistory,
  type ServerToolContext,
} from 'runwire/model'
import type { Message } from 'runwire'
import { createHandler, localTransport } from 'runwire/server'
import { expectTypeOf } from 'vitest'
import { z } from 'zod'

const model = createModel({ preset: 'ollama', model: 'qwen3' })
// @ts-expect-error There is no such preset.
createModel({ preset: 'other', model: 'qwen3' })

const parameters = z.object({ city: z.string() })
const shared = defineTool({ name: 'a', description: '', parameters, execute: ({ city }) => city })
const withRun = defineServerTool({
  name: 'b',
  description: '',
  parameters,
  needsApproval: ({ city }) => city === 'Oslo',
  execute(args, { run }) {
    expectTypeOf(args).toEqualTypeOf<{ city: string }>()
    return run.say(args.city)
  },
})
localTransport(modelAgent({ model, tools: [shared, withRun] }))

interface User {
  id: string
}
const withUser = defineServerTool({
  name: 'c',
  description: '',
  execute: (_, { run }: ServerToolContext<{ count: number }, User>) => run.user.id + run.state.count,
})
createHandler(
  modelAgent<{ count: number }, User>({
    model,
    system: (run) => run.user.id,
    tools: [shared, withRun, withUser],
    hooks: {
      onPrompt: ({ text, run }) => (run.state.count > 1 ? { block: 'Enough' } : { text }),
      beforeTool: [({ args }) => ({ args }), async () => {}],
    },
    prepare: ({ messages }) => ({ messages: trimHistory(messages, { maxTokens: 8000 }) }),
  }),
  { authorize: () => ({ id: 'ada' }) },
)
// @ts-expect-error A prompt hook cannot give a tool's result.
modelAgent({ model, hooks: { onPrompt: () => ({ result: 1 }) } })

declare const history: Message[]
expectTypeOf(trimHistory(history, {})).toEqualTypeOf<Message[]>()
query(model, [...history, { role: 'user', content: 'No id needed' }], { tools: [shared] })
for await (const event of query(model, 'Hi'))
  if (event.type === 'text') expectTypeOf(event.delta).toBeString()
