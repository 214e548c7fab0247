import { HttpAgent } from '@ag-ui/client'
import { type } from 'arktype'
import { agentTransport, createThread, defineTool, httpTransport, type AgentEvent } from 'runwire'
import { useAgentRun, useAgentState, useThread, useTool } from 'runwire/react'
import * as v from 'valibot'
import { expectTypeOf } from 'vitest'
import { z } from 'zod'

const about = { name: 'tool', description: '' }
const tools = [
  defineTool({
    ...about,
    parameters: z.object({ n: z.number().default(1) }),
    needsApproval: ({ n }) => n > 1,
    execute: (args) => expectTypeOf(args).toEqualTypeOf<{ n: number }>(),
  }),
  defineTool({
    ...about,
    parameters: v.object({ s: v.string() }),
    execute: (args) => expectTypeOf(args).toEqualTypeOf<{ s: string }>(),
  }),
  defineTool({
    ...about,
    parameters: type({ b: 'boolean' }),
    execute: (args) => expectTypeOf(args).toEqualTypeOf<{ b: boolean }>(),
  }),
  defineTool({
    ...about,
    parameters: { type: 'object' },
    execute: (args) => expectTypeOf(args).toEqualTypeOf<Record<string, unknown>>(),
  }),
  defineTool<{ id: string }>({ ...about, parameters: { type: 'object' }, execute: ({ id }) => id.length }),
  // @ts-expect-error The schema has no such argument.
  defineTool({ ...about, parameters: z.object({ n: z.number() }), execute: ({ missing }) => missing }),
]

const thread = createThread({ transport: httpTransport({ url: '/' }), tools, initialState: { title: 'a' } })
expectTypeOf(thread.getSnapshot().state).toEqualTypeOf<{ title: string }>()
thread.setState((draft) => {
  draft.title = 'b'
})
// @ts-expect-error The title is text.
thread.setState({ title: 1 })

createThread({ transport: agentTransport(new HttpAgent({ url: '/' })) })
export const event: AgentEvent = { type: 'TEXT_MESSAGE_CONTENT', messageId: 'm', delta: 'x' }

export function Typed() {
  const { state, run, setState } = useAgentRun({
    url: '/',
    stateSchema: z.object({ items: z.array(z.string()) }),
    initialState: { items: [] },
    resultSchema: z.number(),
  })
  expectTypeOf(state).toEqualTypeOf<{ items: string[] }>()
  expectTypeOf(run?.result).toEqualTypeOf<number | undefined>()
  expectTypeOf(useAgentRun({ thread }).state.title).toBeString()
  expectTypeOf(useThread(({ messages }) => messages.length)).toBeNumber()
  expectTypeOf(useAgentState((shared: { n: number }) => shared.n)).toBeNumber()
  useTool({
    ...about,
    parameters: z.object({ item: z.string() }),
    execute: ({ item }) => setState((draft) => draft.items.push(item)),
  })
  return null
}
