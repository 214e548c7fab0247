import fc from 'fast-check'
import { AgentError, createThread, defineTool } from 'runwire'
import { expect, it } from 'vitest'
import { call, expectSendable, finished, reasoning, result, started, text } from './support.ts'

const settle = () => new Promise((resolve) => setImmediate(resolve))

/** What the agent may do with a request. `id` is new for each, and `again` is a call that it made before. */
const RESPONSES = [
  (id) => [...text(id, 'Hello'), finished()],
  (id) => [
    ...reasoning(id, 'Hm'),
    ...call(`${id}a`, 'auto', '{}', id),
    ...call(`${id}b`, 'slow', '{}', id),
    finished(),
  ],
  (id) => [...call(`${id}a`, 'guarded'), ...call(`${id}b`, 'human'), ...call(`${id}c`, 'ghost'), finished()],
  (id) => [...call(id, 'guarded'), finished()],
  (id) => [
    ...call(id, 'server'),
    result(id, 'done'),
    ...call(`${id}b`, 'auto', '{"cut').slice(0, 2),
    finished(),
  ],
  (id) => [
    ...call(id, 'server'),
    finished({
      outcome: {
        type: 'interrupt',
        interrupts: [
          { id: `${id}i`, reason: 'approval', toolCallId: id },
          { id: `${id}j`, reason: 'input' },
        ],
      },
    }),
  ],
  (id) => [{ type: 'CUSTOM', name: 'on_interrupt', value: id }, finished()],
  (id, again) => [...(again ? call(again.id, again.function.name) : text(id, 'Hi')), finished()],
  (id, _, input) => [
    { type: 'MESSAGES_SNAPSHOT', messages: input.messages },
    ...text(id, 'Synced'),
    finished(),
  ],
  (id) => [...call(id, 'auto'), ...text(`${id}t`, 'Cu').slice(0, 2)],
  (id) => [...call(id, 'auto'), { type: 'RUN_ERROR', message: 'Failed' }],
  () => new Error('offline'),
  () => new AgentError('http', 'Bad request', { status: 400 }),
]

function createWorld() {
  const world = { requests: [], ran: [], approved: new Set(), slow: [], respond: undefined, partial: false }
  async function* transport(input, { signal }) {
    world.requests.push(input)
    const id = `m${world.requests.length}`
    const again = input.messages.findLast(({ toolCalls }) => toolCalls)?.toolCalls[0]
    const kind = await new Promise((resolve) => (world.respond = resolve))
    const events = RESPONSES[kind % RESPONSES.length](id, again, input)
    if (events instanceof Error) throw events
    yield [started(input.runId), ...events.slice(0, 2)]
    if (kind % 5 === 0 && !signal.aborted) await new Promise((resolve) => (world.respond = resolve))
    yield events.slice(2)
  }
  const record =
    (name) =>
    (_, { toolCallId }) => {
      world.ran.push({ name, toolCallId, approved: world.approved.has(toolCallId) })
      return name === 'slow' ? new Promise((resolve) => world.slow.push(resolve)) : 'ok'
    }
  const tools = [
    ...['auto', 'slow', 'guarded'].map((name) =>
      defineTool({ name, description: '', needsApproval: name === 'guarded', execute: record(name) }),
    ),
    defineTool({ name: 'human', description: '' }),
  ]
  return Object.assign(world, { thread: createThread({ transport, tools, maxToolRounds: 3 }) })
}

const pick = (list, n) => list[n % list.length]
const ACTIONS = {
  send: ({ thread }) => thread.sendMessage('Hi'),
  stop: ({ thread }) => thread.stop(),
  retry: ({ thread }) => thread.retry(),
  regenerate: ({ thread }, { messages }, n) => thread.regenerate(pick(messages, n)?.id),
  edit({ thread }, { messages }, n) {
    const message = pick(
      messages.filter(({ role }) => role === 'user'),
      n,
    )
    return message && thread.editMessage(message.id, 'Edited')
  },
  switch({ thread }, { messageInfo }, n) {
    const [id, info] =
      pick(
        [...messageInfo].filter(([, { branch }]) => branch),
        n,
      ) ?? []
    if (id) thread.switchBranch(id, n % info.branch.count)
  },
  answer({ thread, approved }, { interrupts }, n) {
    const interrupt = pick(interrupts, n)
    if (interrupt && n % 3 > 0) approved.add(interrupt.toolCallId)
    return interrupt && thread.answer(interrupt.id, { status: n % 3 > 0 ? 'resolved' : 'cancelled' })
  },
  result({ thread }, { toolCalls }, n) {
    const waiting = pick(
      [...toolCalls.values()].filter(({ name, result }) => name === 'human' && !result),
      n,
    )
    return waiting && thread.addToolResult(waiting.id, 'given')
  },
  finishTool: ({ slow }) => slow.shift()?.('late'),
  setState: ({ thread }, _, n) => thread.setState({ n }),
  respond: (world, _, n) => world.respond?.(n),
}

const steps = fc.array(
  fc.tuple(
    fc.constantFrom(...Object.keys(ACTIONS), 'send', 'answer', 'respond', 'respond', 'respond', 'respond'),
    fc.nat(999),
  ),
  { minLength: 10, maxLength: 50, size: 'max' },
)

it('any sequence of commands and faults leaves a thread that is sendable, safe and able to go on', () =>
  fc.assert(
    fc.asyncProperty(steps, async (sequence) => {
      const world = createWorld()
      const { thread, requests, ran } = world
      const promises = []
      let checked = 0
      for (const [name, n] of sequence) {
        promises.push(ACTIONS[name](world, thread.getSnapshot(), n))
        await settle()
        for (const request of requests.slice(checked)) {
          expectSendable(
            request,
            request.resume?.map(({ interruptId }) => interruptId.slice(0, -1)),
          )
          // Interrupts come in pairs here, and a resume must cover both.
          expect([undefined, 2]).toContain(request.resume?.length)
        }
        checked = requests.length
        expect(new Set(ran.map(({ toolCallId }) => toolCallId)).size).toBe(ran.length)
        expect(ran.filter(({ name, approved }) => name === 'guarded' && !approved)).toEqual([])
        const { status, interrupts, toolCalls, error } = thread.getSnapshot()
        if (status === 'waiting')
          expect(
            interrupts.length > 0 || [...toolCalls.values()].some((item) => item.status === 'waiting'),
          ).toBe(true)
        if (error?.cause) expect(error.cause.message).toBe('offline')
      }

      thread.stop()
      for (const { id } of thread.getSnapshot().queue) thread.removeQueued(id)
      await Promise.all(promises)
      const last = thread.sendMessage('Still there?')
      // An `on_interrupt` that is still open is cancelled in a run of its own.
      for (const _ of ['cancel', 'message']) {
        await settle()
        world.respond(RESPONSES.length)
      }
      expect([(await last).outcome.type, thread.getSnapshot().status]).toEqual(['success', 'ready'])
      expect(requests.at(-1).messages.at(-1).content).toBe('Still there?')
    }),
    { seed: Number(process.env.SEED ?? 20270104), numRuns: 300 * Number(process.env.SCALE ?? 1) },
  ))
