import { AgentError, defineTool } from 'runwire'
import { describe, expect, it, vi } from 'vitest'
import {
  call,
  channel,
  contents,
  expectSendable,
  finished,
  interrupted,
  result,
  run,
  setUp,
  started,
  text,
} from './support.ts'

const yes = { status: 'resolved', payload: { approved: true } }
const two = interrupted(
  [
    { id: 'a', reason: 'approval', toolCallId: 'c' },
    { id: 'b', reason: 'input' },
  ],
  call('c', 'deploy'),
)

async function waitingOn(first, ...later) {
  const rig = setUp([first, ...later])
  await rig.thread.sendMessage('Hi')
  return rig
}

describe('interrupts', () => {
  it('L11 go out in one resume when all are answered', async () => {
    const { thread, now, requests } = await waitingOn(two, run(result('c', 'deployed')))
    expect([now().status, now().run.outcome.type, now().toolCalls.get('c').status]).toEqual([
      'waiting',
      'interrupt',
      'waiting',
    ])
    await thread.answer('a', yes)
    expect([requests.length, now().interrupts.map(({ id }) => id)]).toEqual([1, ['b']])
    await thread.answer('b', { status: 'cancelled', payload: true })
    expect(requests[1].resume).toEqual([
      { interruptId: 'a', ...yes },
      { interruptId: 'b', status: 'cancelled' },
    ])
    expect([requests[1].parentRunId, requests[1].messages.at(-1).role]).toEqual(['r', 'assistant'])
    await thread.sendMessage('Thanks')
    expect([requests[2].resume, now().toolCalls.get('c').result]).toEqual([undefined, 'deployed'])
  })

  it('L11 keep their answers and cancel the rest when a message is sent', async () => {
    const { thread, now, requests } = await waitingOn(two)
    await thread.answer('b', { status: 'resolved', payload: 'blue' })
    await thread.sendMessage('Do something else')
    expect(requests[1].resume).toEqual([
      { interruptId: 'a', status: 'cancelled' },
      { interruptId: 'b', status: 'resolved', payload: 'blue' },
    ])
    expect([now().status, now().interrupts]).toEqual(['ready', []])
    await thread.sendMessage('More')
    expectSendable(requests[2])
  })

  it('are not cancelled by a message that was queued before they appeared', async () => {
    const response = channel()
    const { thread, now, requests } = setUp([response])
    void thread.sendMessage('Hi')
    void thread.sendMessage('Queued')
    await response.close(interrupted([{ id: 'a', reason: 'input' }]))
    expect([now().status, now().queue.length, requests.length]).toEqual(['waiting', 1, 1])
    await thread.answer('a', yes)
    await expect
      .poll(() => requests.map(({ resume }) => resume?.[0].status))
      .toEqual([undefined, 'resolved', undefined])
  })

  it('check a payload against responseSchema, without running its pattern natively', async () => {
    const responseSchema = {
      type: 'object',
      properties: { code: { type: 'string', pattern: '^(a+)+$' } },
      required: ['code'],
    }
    const { thread, now, requests } = await waitingOn(
      interrupted([{ id: 'a', reason: 'input', responseSchema }]),
    )
    await expect(thread.answer('nope', yes)).rejects.toThrow('No interrupt "nope"')
    await expect(thread.answer('a', { status: 'resolved', payload: {} })).rejects.toThrow('"code"')
    await expect(
      thread.answer('a', { status: 'resolved', payload: { code: `${'a'.repeat(64)}!` } }),
    ).rejects.toThrow('/code')
    expect(now().status).toBe('waiting')
    void thread.answer('a', { status: 'resolved', payload: { code: 'aa' } })
    await thread.sendMessage('Sent while the answer is checked')
    expect(requests[1].resume[0].payload).toEqual({ code: 'aa' })
  })

  it('L10 say when they expire, and can then only be cancelled', async () => {
    vi.useFakeTimers()
    const expiresAt = new Date(Date.now() + 1000).toISOString()
    const { thread, now, requests } = await waitingOn(
      interrupted(['a', 'b'].map((id) => ({ id, reason: 'input', expiresAt }))),
    )
    await thread.answer('a', yes)
    expect(now().interrupts[0].expired).toBeUndefined()
    await vi.advanceTimersByTimeAsync(1100)
    expect(now().interrupts[0].expired).toBe(true)
    await expect(thread.answer('b', yes)).rejects.toThrow('expired')
    await thread.answer('b', { status: 'cancelled' })
    vi.useRealTimers()
    expect(requests[1].resume.map(({ status }) => status)).toEqual(['cancelled', 'cancelled'])
  })

  const one = interrupted([{ id: 'a', reason: 'approval', toolCallId: 'c' }], call('c', 'deploy'))

  it.each([[new Error('offline')], [[started()]]])(
    'are retried with their answers intact',
    async (failure) => {
      const { thread, now, requests } = await waitingOn(one, failure)
      await thread.answer('a', yes)
      expect(now().status).toBe('error')
      await thread.retry()
      expect({ ...requests[2], runId: '' }).toEqual({ ...requests[1], runId: '' })
    },
  )

  describe.each([
    ['an HTTP status', new AgentError('http', 'Refused', { status: 400 })],
    ['a first RUN_ERROR', [{ type: 'RUN_ERROR', message: 'Refused' }]],
  ])('do not lock the thread when their answers are refused by %s', (_, refusal) => {
    it('of a backend that keeps them open', async () => {
      const { thread, requests } = await waitingOn(one, refusal)
      await thread.answer('a', yes)
      await thread.sendMessage('Hello?')
      await thread.sendMessage('And now?')
      expect(requests.slice(2).map(({ resume }) => resume)).toEqual([
        [{ interruptId: 'a', status: 'cancelled' }],
        undefined,
      ])
    })

    it('of a backend that has forgotten them', async () => {
      const { thread, requests } = await waitingOn(one, refusal, refusal)
      await thread.answer('a', yes)
      await thread.sendMessage('Hello?')
      await thread.sendMessage('And now?')
      expect(requests[3].resume).toBeUndefined()
      expectSendable(requests[3])
    })

    it('and a refused regenerate leaves the question open', async () => {
      const { thread, now } = await waitingOn(two, refusal)
      await thread.regenerate()
      expect(now().interrupts.map(({ id }) => id)).toEqual(['a', 'b'])
    })

    it('and retry still sends the answers', async () => {
      const { thread, requests } = await waitingOn(one, refusal)
      await thread.answer('a', yes)
      await thread.retry()
      expect(requests[2].resume).toEqual([{ interruptId: 'a', ...yes }])
    })
  })

  it('do not carry an approval that Stop held back into the next message', async () => {
    const { thread, requests } = await waitingOn(one)
    void thread.answer('a', yes)
    thread.stop()
    await thread.sendMessage('No, wait')
    expect(requests.at(-1).resume).toEqual([{ interruptId: 'a', status: 'cancelled' }])
  })

  it('stay open when Stop comes while an answer is checked', async () => {
    const { thread, now, requests } = await waitingOn(
      interrupted([{ id: 'a', reason: 'approval', responseSchema: { type: 'object' } }]),
    )
    const answered = thread.answer('a', yes)
    thread.stop()
    await answered
    expect([now().status, requests.length]).toEqual(['waiting', 1])
  })

  it('outlast setMessages while what they are about stays', async () => {
    const { thread, now } = await waitingOn(two)
    thread.setMessages([...now().messages, { id: 'note', role: 'assistant', content: 'Note' }])
    expect(now().interrupts).toHaveLength(2)
    thread.setMessages([])
    expect([now().status, now().interrupts]).toEqual(['ready', []])
  })

  it('outlast a state that does not match its schema yet', async () => {
    const { thread, now } = setUp([two], { stateSchema: { type: 'object', required: ['title'] } })
    await thread.run()
    expect([now().interrupts.length, now().diagnostics[0].code]).toEqual([2, 'state-mismatch'])
  })

  it('never let a refused call run as a frontend tool', async () => {
    const execute = vi.fn()
    const { thread } = setUp([one, run(call('c', 'deploy'))], {
      tools: [defineTool({ name: 'deploy', description: '', execute })],
    })
    await thread.run()
    await thread.answer('a', { status: 'resolved', payload: { approved: false } })
    expect(execute).not.toHaveBeenCalled()
  })
})

describe('on_interrupt', () => {
  const custom = (value) => ({ type: 'CUSTOM', name: 'on_interrupt', value })
  const mastra = JSON.stringify({
    type: 'mastra_suspend',
    toolCallId: 'c',
    resumeSchema: '{"type":"object"}',
  })
  const crewai = { id: 'i', reason: 'feedback', message: 'Good?' }

  async function answered(events, answer) {
    const { thread, now, requests } = await waitingOn(events)
    const { interrupts, run: paused } = now()
    expect([interrupts.length, paused.outcome.type]).toEqual([1, 'interrupt'])
    await thread.answer(interrupts[0].id, answer)
    return {
      interrupt: interrupts[0],
      command: requests[1].forwardedProps.command,
      resume: requests[1].resume,
    }
  }

  it('answers LangGraph by command, and cancels with false', async () => {
    const events = run(custom('Deploy?'))
    expect(await answered(events, { status: 'resolved', payload: 'go' })).toMatchObject({
      interrupt: { message: 'Deploy?' },
      command: { resume: 'go' },
      resume: undefined,
    })
    expect(await answered(events, { status: 'cancelled', payload: 'go' })).toMatchObject({
      command: { resume: false },
      resume: undefined,
    })
  })

  it('gives Mastra its event back, and counts it once beside an outcome', async () => {
    const events = run(call('c', 'deploy'), custom(mastra))
    expect((await answered(events, yes)).command).toEqual({ resume: yes.payload, interruptEvent: mastra })
    expect((await answered(events, { status: 'cancelled' })).command.resume).toBe(false)
    const both = [
      started(),
      custom(mastra),
      finished({ outcome: { type: 'interrupt', interrupts: [{ id: 'i', reason: 'x' }] } }),
    ]
    expect((await answered(both, yes)).resume).toEqual([{ interruptId: 'i', ...yes }])
  })

  it.each([
    ['LangGraph by command', run(custom('Deploy?'))],
    ['LangGraph by outcome', interrupted([{ id: 'i', reason: 'x', metadata: { langgraph: {} } }])],
    ['Mastra', interrupted([{ id: 'i', reason: 'mastra:tool_approval' }])],
  ])('sends %s the cancel first, and then the message', async (_, events) => {
    const { thread, now, requests } = await waitingOn(
      events,
      run(text('a', 'Declined')),
      run(text('b', 'Fine')),
    )
    const last = await thread.sendMessage('Never mind')
    expect(contents(now()).slice(-3)).toEqual(['Declined', 'Never mind', 'Fine'])
    expect(
      requests.slice(1).map(({ resume, forwardedProps }) => Boolean(resume ?? forwardedProps.command)),
    ).toEqual([true, false])
    expect([last, now().status]).toEqual([now().run, 'ready'])
  })

  it('keeps that message in the queue if the cancel fails', async () => {
    const { thread, now } = await waitingOn(run(custom('Deploy?')), new Error('Offline'))
    await thread.sendMessage('Never mind')
    expect([now().status, now().queue[0].message.content]).toEqual(['error', 'Never mind'])
    await thread.retry()
    await expect.poll(() => contents(now()).slice(-3)).toEqual(['Reply 3', 'Never mind', 'Reply 4'])
  })

  it('answers CrewAI by resume', async () => {
    expect(await answered(run(custom(crewai)), yes)).toEqual({
      interrupt: crewai,
      resume: [{ interruptId: 'i', ...yes }],
    })
  })
})

it('gives the run that only cancels its own tool rounds, and the new message’s context', async () => {
  const question = interrupted([{ id: 'i', reason: 'x', metadata: { langgraph: {} } }])
  const { thread, now, requests } = setUp([run(call('c1', 'f')), question, run(call('c2', 'f'))], {
    maxToolRounds: 1,
    tools: [{ name: 'f', description: '', execute: () => 1 }],
  })
  const context = (value) => [{ description: 'page', value }]
  await thread.sendMessage('One', { context: context('old') })
  await thread.sendMessage('Two', { context: context('new') })
  expect([now().status, now().queue, requests[2].context]).toEqual(['ready', [], context('new')])
})
