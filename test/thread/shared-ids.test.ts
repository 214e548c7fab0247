import { describe, expect, it } from 'vitest'
import { call, contents, expectSendable, interrupted, result, run, setUp, text } from './support.ts'

const by = (subagentRunId, ...events) => events.flat().map((event) => ({ ...event, subagentRunId }))
const snapshot = (...messages) => ({ type: 'MESSAGES_SNAPSHOT', messages: messages.flat() })
const calling = (id, callId, args = '{}') => ({
  id,
  role: 'assistant',
  toolCalls: [{ id: callId, type: 'function', function: { name: 'look', arguments: args } }],
})
const callsOf = ({ toolCalls }) => [...toolCalls.values()].map((each) => [each.name, each.args, each.result])

async function converse(responses, options) {
  const rig = setUp(responses, options)
  for (const turn of responses.keys())
    if (rig.requests.length === turn) await rig.thread.sendMessage(`Q${turn}`)
  return rig
}

describe('subagents that number as each other do', () => {
  it.each(['look', 'erase'])('keep their own calls and results, when the second calls %s', async (name) => {
    const { now } = await converse([
      run(
        call('call_0', 'task'),
        by('a', call('call_0', 'look', '{"n":1}')),
        by('b', call('call_0', name, '{"n":2}')),
        by('a', result('call_0', 'A')),
        result('call_0', 'Summary'),
        by('b', result('call_0', 'B')),
      ),
    ])
    expect(callsOf(now())).toEqual([
      ['task', {}, 'Summary'],
      ['look', { n: 1 }, 'A'],
      [name, { n: 2 }, 'B'],
    ])
  })

  it('ask about their own call', async () => {
    const question = { id: 'i', reason: 'approval', toolCallId: 'call_0', subagentRunId: 'a' }
    const { now } = await converse([
      interrupted([question], by('a', call('call_0', 'erase')), by('b', call('call_0', 'look'))),
    ])
    expect(now().toolCalls.get(now().interrupts[0].toolCallId).name).toBe('erase')
  })

  it('keep their own text', async () => {
    const { now } = await converse([
      run(by('a', text('0', 'A')), by('b', text('0', 'B')), text('0', 'Final')),
    ])
    expect(
      now()
        .messages.slice(1)
        .map(({ subagentRunId, content }) => [subagentRunId, content]),
    ).toEqual([
      ['a', 'A'],
      ['b', 'B'],
      [undefined, 'Final'],
    ])
  })
})

it('regenerates from the person’s message, not from a subagent’s task', async () => {
  const [start, ...rest] = text('task', 'Find it')
  const { thread, requests } = await converse([
    run(by('a', { ...start, role: 'user' }, rest), text('m', 'Found')),
  ])
  await thread.regenerate()
  expect(contents(requests[1])).toEqual(['Q0'])
})

it('gives the result of an approved call to that call, though an earlier one had its id', async () => {
  const { thread, now } = await converse([
    run(call('call_0', 'look'), result('call_0', 'Seen', 'r1')),
    interrupted([{ id: 'i', reason: 'approval', toolCallId: 'call_0' }], call('call_0', 'erase')),
  ])
  thread.setOptions({
    transport: async function* () {
      yield run(result('call_0', 'Erased', 'r2'))
    },
  })
  await thread.answer('i', { status: 'resolved' })
  expect(callsOf(now())).toEqual([
    ['look', {}, 'Seen'],
    ['erase', {}, 'Erased'],
  ])
})

describe('a snapshot', () => {
  it('keeps the calls of three turns apart, and each runs once', async () => {
    const ran = []
    const turn = (n) => (input) =>
      run(
        call('call_0', 'look', `{"n":${n}}`, `m${n}`),
        snapshot(input.messages, calling(`m${n}`, 'call_0', `{"n": ${n}}`)),
      )
    const tools = [{ name: 'look', description: '', execute: ({ n }) => `${ran.push(n)}` }]
    const { now, requests } = await converse(
      [1, 2, 3].flatMap((n) => [turn(n), run()]),
      { tools },
    )
    expect(callsOf(now())).toEqual([1, 2, 3].map((n) => ['look', { n }, `${n}`]))
    expectSendable(requests.at(-1))
  })

  it('keeps the call of a reply that it lists once for each step', async () => {
    const answer = { id: 'r', role: 'tool', toolCallId: 'c', content: 'Sun' }
    const { now } = await converse([
      (input) =>
        run(
          snapshot(input.messages, calling('m', 'c'), answer, {
            id: 'm',
            role: 'assistant',
            content: 'Sunny',
          }),
        ),
    ])
    expect([contents(now()), callsOf(now())]).toEqual([['Q0', 'Sunny', 'Sun'], [['look', {}, 'Sun']]])
  })

  it('keeps every reply that a backend with its own history has written over', async () => {
    const kept = new Map()
    const turn = (content) => (input) => {
      for (const message of [input.messages.at(-1), { id: 'm', role: 'assistant', content }])
        kept.set(message.id, message)
      return run(text('m', content), snapshot([...kept.values()]))
    }
    const { now } = await converse(['A', 'B', 'C'].map(turn))
    expect(contents(now())).toEqual(['Q0', 'A', 'Q1', 'B', 'Q2', 'C'])
  })
})
