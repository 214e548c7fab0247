import { defineTool } from 'runwire'
import { Chat, renderTool } from 'runwire/ui'
import { expectTypeOf } from 'vitest'
import { z } from 'zod'

const plan = defineTool({
  name: 'plan',
  description: '',
  parameters: z.object({ mode: z.enum(['walk', 'tram']), stops: z.array(z.object({ name: z.string() })) }),
  execute: async () => ({ minutes: 5 }),
})

const planCard = renderTool(plan, (props) => {
  expectTypeOf(props.result).toEqualTypeOf<{ minutes: number } | undefined>()
  if (props.status === 'complete') expectTypeOf(props.args.mode).toEqualTypeOf<'walk' | 'tram'>()
  if (props.status === 'streaming') {
    expectTypeOf(props.args).toEqualTypeOf<{ mode?: string; stops?: { name?: string }[] }>()
  }
  return null
})

export const chats = [
  <Chat key="typed" url="/a" tools={[plan]} toolRenderers={[planCard]} labels={{ send: 'Senden' }} />,
  // @ts-expect-error There is no such label.
  <Chat key="label" url="/a" labels={{ sned: 'Senden' }} />,
]
