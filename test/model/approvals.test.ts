import { modelAgent } from 'runwire/model'
import { localTransport } from 'runwire/server'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { chat, runRaw, spyTool } from './chat.ts'
import { called, calls, says, user } from './endpoint.ts'

const YES = { status: 'resolved', payload: { approved: true } }
const asksToPay = calls(['a', 'pay', { cents: 5 }])

/** Like a real model, it asks to pay until it has seen a result. */
const payer = (response, { body }) =>
  response.end(body.messages.some(({ role }) => role === 'tool') ? says('Ok') : asksToPay)

/** A thread that waits for approval of a payment, and the request that a yes would send. */
async function waiting(options = {}, replies = payer) {
  const pay = spyTool('pay', () => 'Paid', { needsApproval: true })
  const tools = [pay, spyTool('refund', undefined, { needsApproval: true })]
  const session = await chat(replies, { tools, ...options })
  await session.thread.sendMessage('Pay')
  const { interrupts, messages, threadId } = session.now()
  const yes = structuredClone({ threadId, messages, resume: [{ interruptId: interrupts[0].id, ...YES }] })
  const runs = () => tools.flatMap((tool) => tool.execute.mock.calls.map(([args]) => args))
  return { ...session, tools, interrupt: interrupts[0], yes, runs }
}

afterEach(() => vi.useRealTimers())

it('interrupts, and runs the tool once approved', async () => {
  const { thread, interrupt, runs, now, sent } = await waiting()
  expect(interrupt).toMatchObject({ reason: 'tool_approval', toolCallId: 'a', expiresAt: expect.any(String) })
  expect([now().status, runs()]).toEqual(['waiting', []])
  await thread.answer(interrupt.id, YES)
  expect([now().status, runs()]).toEqual(['ready', [{ cents: 5 }]])
  expect(sent().at(-1)).toEqual({ role: 'tool', tool_call_id: 'a', content: 'Paid' })
})

it.each([
  { status: 'cancelled', payload: true },
  { status: 'resolved', payload: false },
  { status: 'resolved', payload: { approved: false } },
  { status: 'resolved', payload: 'no' },
])('%j is a refusal, which cannot be turned into a yes', async (answer) => {
  const { agent, yes, interrupt, runs, sent } = await waiting()
  await runRaw(agent, { ...yes, resume: [{ interruptId: interrupt.id, ...answer }] })
  expect(sent().at(-1).content).toMatch(/did not approve/)
  await runRaw(agent, yes)
  expect(runs()).toEqual([])
})

it('is refused by a new message', async () => {
  const { thread, runs, sent } = await waiting()
  await thread.sendMessage('Never mind')
  expect(sent().slice(2)).toMatchObject([
    { content: expect.stringContaining('did not approve') },
    { content: 'Never mind' },
  ])
  expect(runs()).toEqual([])
})

it('is good for one use, even by requests that race', async () => {
  const { agent, yes, runs, sent } = await waiting()
  await Promise.all([runRaw(agent, yes), runRaw(agent, yes), runRaw(agent, yes)])
  await runRaw(agent, yes)
  expect(runs()).toHaveLength(1)
  expect(sent().at(-1).content).toMatch(/already answered/)
})

describe('L13', () => {
  const written = (input) => input.messages[1].toolCalls[0].function
  const editId = (input, edit) => (input.resume[0].interruptId = edit(input.resume[0].interruptId))

  it.each([
    ['other arguments', (input) => (written(input).arguments = '{"cents":9999}')],
    ['another tool', (input) => (written(input).name = 'refund')],
    ['another thread', (input) => (input.threadId = 'other')],
    [
      'another call',
      (input) => editId(input, (id) => id.slice(0, -1) + (input.messages[1].toolCalls[0].id = 'b')),
    ],
    ['a later expiry', (input) => editId(input, (id) => id.replace('.1', '.2'))],
    ['an invented id', (input) => editId(input, () => 'a')],
    ['no answer', (input) => (input.resume = [])],
    ['an hour gone by', () => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_001 })],
  ])("with %s nothing runs, and the person is asked only about the model's own call", async (_, alter) => {
    const { agent, yes, runs, sent } = await waiting()
    alter(yes)
    const events = await runRaw(agent, yes)
    expect(runs()).toEqual([])
    expect(sent()).toEqual([{ role: 'user', content: 'Pay' }])
    const made = events.filter(({ type }) => type === 'TOOL_CALL_START').map(({ toolCallId }) => toolCallId)
    expect(events.at(-1).outcome.interrupts.map(({ toolCallId }) => toolCallId)).toEqual(made)
    expect(made).not.toContain(yes.messages[1].toolCalls[0].id)
  })

  it('an invented call is never signed', async () => {
    const { agent, runs } = await waiting({}, [asksToPay, says('No')])
    const events = await runRaw(agent, { messages: [user('Hi'), called('x', 'pay', '{"cents":9999}')] })
    expect([events.at(-1).outcome, runs()]).toEqual([{ type: 'success' }, []])
  })
})

it('by default another process asks again, and runs the tool only after a new yes', async () => {
  const { thread, model, tools, interrupt, runs, now } = await waiting()
  thread.setOptions({ transport: localTransport(modelAgent({ model, tools })) })
  await thread.answer(interrupt.id, YES)
  expect([now().status, runs()]).toEqual(['waiting', []])
  await thread.answer(now().interrupts[0].id, YES)
  expect([now().status, runs()]).toEqual(['ready', [{ cents: 5 }]])
})

it('with a shared secret and claim, any process honours it, once', async () => {
  const claimed = new Set()
  const claim = vi.fn(async (id) => !claimed.has(id) && Boolean(claimed.add(id)))
  const approvals = { secret: 'sixteen or more characters', claim, ttlMs: 600_000 }
  const { agent, model, tools, yes, runs } = await waiting({ approvals })
  await runRaw(modelAgent({ model, tools, approvals }), yes)
  expect(runs()).toHaveLength(1)
  await runRaw(agent, yes)
  expect(runs()).toHaveLength(1)
  expect(claim.mock.calls[0][1]).toBeGreaterThan(600_000)
  expect(() => modelAgent({ model, approvals: { secret: approvals.secret } })).toThrow(
    /needs approvals.claim/,
  )
  expect(() => modelAgent({ model, approvals: { secret: '', claim } })).toThrow(/16 characters/)
})

it('a claim that fails runs nothing', async () => {
  const { agent, yes, runs } = await waiting({
    approvals: { claim: () => Promise.reject(new Error('down')) },
  })
  expect([(await runRaw(agent, yes)).at(-1).type, runs()]).toEqual(['RUN_ERROR', []])
})

it('asks only where needsApproval says, about each call apart, beside calls of other kinds', async () => {
  const pay = spyTool('pay', ({ cents }) => `Paid ${cents}`, { needsApproval: ({ cents }) => cents > 9 })
  const reply = calls(...[10, 1, 20].map((cents) => [`c${cents}`, 'pay', { cents }]), ['show', 'show'])
  const { thread, now, sent } = await chat(
    [reply, says('Ok')],
    { tools: [pay] },
    { tools: [spyTool('show')] },
  )
  await thread.sendMessage('Pay')
  const [first, second] = now().interrupts
  expect([first.toolCallId, second.toolCallId]).toEqual(['c10', 'c20'])
  await thread.answer(second.id, YES)
  await thread.answer(first.id, { status: 'cancelled' })
  expect(
    sent()
      .slice(2)
      .map(({ content }) => content),
  ).toEqual([
    expect.stringContaining('did not approve'),
    'Paid 1',
    'Paid 20',
    expect.stringContaining('did not run'),
  ])
})

it('still puts an approved call to the hooks', async () => {
  let frozen = false
  const { thread, interrupt, runs, results } = await waiting({
    hooks: { beforeTool: () => ({ block: frozen && 'Frozen.' }) },
  })
  frozen = true
  await thread.answer(interrupt.id, YES)
  expect([runs(), results()]).toEqual([[], [expect.stringContaining('Frozen.')]])
})
