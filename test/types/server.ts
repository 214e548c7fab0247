import { Cluster, Redis } from 'ioredis'
import { expectTypeOf } from 'vitest'
import { z } from 'zod'
import { createThread, httpTransport } from 'runwire'
import { protobuf } from 'runwire/protobuf'
import { jsonSchema } from 'runwire/schema'
import { createHandler, localTransport, memoryRunLog, type Agent } from 'runwire/server'
import { redisRunLog } from 'runwire/server/redis'

const plain: Agent = (run) => run.step('answer', () => run.say('Hello'))
expectTypeOf(createHandler(plain)).toEqualTypeOf<(request: Request) => Promise<Response>>()
createHandler(plain, { runLog: memoryRunLog(), codec: protobuf, authorize: () => ({ id: 1 }) })
createHandler(plain, { runLog: redisRunLog(new Redis()) })
createThread({ transport: localTransport(plain) })
httpTransport({ url: '/', codec: protobuf })

// The user and the state are inferred from the options.
createHandler(
  async (run) => {
    expectTypeOf(run.user).toEqualTypeOf<{ name: string }>()
    expectTypeOf(run.state).toEqualTypeOf<{ count: number }>()
    await run.setState((state) => void (state.count += 1))
    // @ts-expect-error The state has no such shape.
    await run.setState({ count: 'one' })
    const { result } = await run.callTool('double', { n: 2 }, { execute: ({ n }) => n * 2 })
    expectTypeOf(result).toEqualTypeOf<number>()
    // @ts-expect-error The event lacks its delta.
    await run.emit({ type: 'TEXT_MESSAGE_CONTENT', messageId: 'm' })
  },
  {
    stateSchema: z.object({ count: z.number() }),
    authorize: async (request: Request) =>
      request.headers.has('key') ? { name: 'ada' } : new Response(null, { status: 403 }),
  },
)

jsonSchema('RunAgentInput')
// @ts-expect-error The protocol has no such type.
jsonSchema('Nope')
redisRunLog(new Cluster([]))
