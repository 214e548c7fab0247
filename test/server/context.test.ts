import { describe, expect, it } from 'vitest'
import { AgentError } from 'runwire/server'
import { gate, input, runAgent, sleep } from './support.ts'

async function* breaksAfter(...pieces) {
  yield* pieces
  throw new Error('db password is hunter2')
}
const ofType = (events, type) => events.filter((event) => event.type === type)

describe('the driver', () => {
  it('starts and ends a run, and does not send what the agent returns', async () => {
    const { events } = await runAgent(
      () => 'private',
      {},
      input({ parentRunId: 'p', protocolVersion: '1.7' }),
    )
    expect(events).toEqual([
      { type: 'RUN_STARTED', threadId: 't', runId: 'r', parentRunId: 'p', protocolVersion: '1.0' },
      { type: 'RUN_FINISHED', threadId: 't', runId: 'r', outcome: { type: 'success' } },
    ])
  })

  it('echoes the input when asked', async () => {
    expect((await runAgent(() => {}, { echoInput: true })).events[0].input).toEqual(input())
  })

  it('gives onError the whole error and the client none of it, and closes what was open', async () => {
    const { events, types, errors } = await runAgent((run) => {
      run.addUsage({ inputTokens: 4 })
      return run.step('s', () => run.subagent('helper', (sub) => sub.say(breaksAfter('Hel'))))
    })
    expect(types.slice(-4)).toEqual(['TEXT_MESSAGE_END', 'SUBAGENT_ERROR', 'STEP_FINISHED', 'RUN_ERROR'])
    expect(events.at(-1)).toMatchObject({ code: 'AGENT_ERROR', usage: [{ inputTokens: 4 }] })
    expect(JSON.stringify(events)).not.toContain('hunter2')
    expect(errors.map(String)).toEqual(['Error: db password is hunter2'])
  })

  it('shows the message of an AgentError', async () => {
    const error = new AgentError('agent', 'Out of credit.', { agentCode: 'QUOTA' })
    const { last, errors } = await runAgent(() => Promise.reject(error))
    expect(last).toEqual({ type: 'RUN_ERROR', message: 'Out of credit.', code: 'QUOTA' })
    expect(errors).toEqual([error])
  })

  it.each([undefined, null, 'text'])('ends the run when the agent throws %s', async (thrown) => {
    expect((await runAgent(() => Promise.reject(thrown))).last.type).toBe('RUN_ERROR')
  })

  it('aborts the rest of a failed agent', async () => {
    let signal
    await runAgent((run) => {
      signal = run.signal
      return Promise.all([run.say(breaksAfter()), run.step('forever', () => gate().opened)])
    })
    expect(signal.aborted).toBe(true)
  })

  it('waits for a helper that was not awaited, and fails if that fails', async () => {
    const slow = await runAgent((run) => void run.step('s', () => sleep(5).then(() => run.say('late'))))
    expect(slow.types.slice(-3)).toEqual(['TEXT_MESSAGE_END', 'STEP_FINISHED', 'RUN_FINISHED'])
    const failed = await runAgent(async (run) => {
      void run.say(breaksAfter('Hel'))
      await sleep(5)
    })
    expect(failed.last.type).toBe('RUN_ERROR')
  })

  it('refuses a write after the end without throwing into its caller', async () => {
    let run
    await runAgent((context) => void (run = context))
    run.custom('not awaited')
    run.say('not awaited')
    run.openText().end()
    await expect(run.say('late')).rejects.toThrow('The agent has ended')
  })

  it('ends with an error when the result cannot be sent', async () => {
    const { types, errors } = await runAgent((run) => run.setResult(1n))
    expect(types).toEqual(['RUN_STARTED', 'RUN_ERROR'])
    expect(errors[0].message).toContain('BigInt')
  })
})

describe('messages and calls', () => {
  it('makes no message from a stream with no text', async () => {
    expect((await runAgent((run) => run.say(['', '']))).types).toEqual(['RUN_STARTED', 'RUN_FINISHED'])
  })

  it('names the mistake when a stream gives objects', async () => {
    const { errors } = await runAgent((run) => run.say([{ delta: 'x' }]))
    expect(errors[0].message).toBe('A piece of text must be a string, not object.')
  })

  it('answers server calls, lists frontend ones as pending, and keeps parallel calls in one message', async () => {
    let results
    const { events, last } = await runAgent(async (run) => {
      const { id } = await run.say('On it.')
      results = await Promise.all([
        run.callTool('add', ['{"a":', '2}'], { execute: ({ a }) => a + 1 }),
        run.callTool('paint', { color: 'red' }),
      ])
      run.setResult(id)
    })
    expect(results[0].result).toBe(3)
    expect(ofType(events, 'TOOL_CALL_START').map((call) => call.parentMessageId)).toEqual([
      last.result,
      last.result,
    ])
    expect(ofType(events, 'TOOL_CALL_RESULT')).toMatchObject([{ toolCallId: results[0].id, content: '3' }])
    expect(last.outcome.pendingToolCallIds).toEqual([results[1].id])
  })

  it.each([
    ['its arguments break off', (run) => run.callTool('pay', breaksAfter('{"sum":1}')).catch(() => {})],
    ['it is left open', (run) => run.openToolCall('pay').write('{"sum":1}')],
    [
      'its handler throws',
      (run) => run.callTool('pay', {}, { execute: () => run.say(breaksAfter()) }).catch(() => {}),
    ],
    [
      'its arguments are not JSON',
      (run) => run.callTool('pay', '{', { execute: () => 'paid' }).catch(() => {}),
    ],
  ])('never leaves a call for the client to run when %s', async (_, agent) => {
    const { events, last } = await runAgent(agent)
    expect(last.outcome).toEqual({ type: 'success' })
    expect(ofType(events, 'TOOL_CALL_RESULT')).toMatchObject([{ metadata: { isError: true } }])
    expect(JSON.stringify(events)).not.toMatch(/hunter2|paid/)
  })

  it('uses new ids when a client repeats its runId', async () => {
    const ids = await Promise.all(
      [0, 1].map(async () => (await runAgent((run) => run.say('a'))).events[1].messageId),
    )
    expect(ids[0]).not.toBe(ids[1])
  })

  it('reads the last user text, whatever the roles around it', async () => {
    const messages = [
      { id: '1', role: 'user', content: [{ type: 'text', text: 'Question' }] },
      { id: '2', role: 'reasoning', content: 'r' },
      { id: '3', role: 'activity', activityType: 'a', content: {} },
      { id: '4', role: 'developer', content: 'd' },
    ]
    const { last } = await runAgent((run) => run.setResult(run.userText), {}, input({ messages }))
    expect(last.result).toBe('Question')
  })
})

describe('interrupts', () => {
  const agent = (run) =>
    run.subagent(
      'buyer',
      (sub) => {
        const answer = sub.answerTo('ok')
        if (!answer) return sub.interrupt({ id: 'ok', reason: 'confirm' })
        run.setResult(answer.payload)
      },
      { subagentRunId: 's' },
    )

  it('suspend the subagent that asks, and the run', async () => {
    const { events } = await runAgent(agent)
    expect(events.slice(-2).map(({ outcome }) => outcome)).toEqual([
      { type: 'suspended', interruptIds: ['ok'] },
      { type: 'interrupt', interrupts: [{ id: 'ok', reason: 'confirm', subagentRunId: 's' }] },
    ])
  })

  it('are answered in the next run', async () => {
    const resume = [{ interruptId: 'ok', status: 'resolved', payload: 7 }]
    expect((await runAgent(agent, {}, input({ resume }))).last).toMatchObject({
      result: 7,
      outcome: { type: 'success' },
    })
  })
})

describe('the verifier', () => {
  const stray = { type: 'TEXT_MESSAGE_CONTENT', messageId: 'm9', delta: 'x' }

  it.each([
    [stray, /TEXT_MESSAGE_CONTENT \(not-open\): message "m9"/],
    [{ type: 'TEXT_MESAGE_START', messageId: 'm' }, /unknown-event/],
    [{ type: 'TOOL_CALL_START', toolCallId: 'c' }, /toolCallName is missing/],
    [{ type: 'CUSTOM', name: 'n', value: () => {} }, /value is missing/],
    [{ type: 'RUN_FINISHED', threadId: 't', runId: 'r' }, /RUN_FINISHED \(run-ended\)/],
    [{ type: 'RUN_STARTED', threadId: 't', runId: 'r' }, /duplicate-run-started/],
  ])('throws at the call that sends %j, and sends nothing', async (event, message) => {
    const { types, errors } = await runAgent((run) => expect(() => run.emit(event)).toThrow(message))
    expect(errors).toEqual([])
    expect(types).toEqual(['RUN_STARTED', 'RUN_FINISHED'])
  })

  it('throws at the call that gives a bad interrupt, count or update', async () => {
    const { last, errors } = await runAgent((run) => {
      expect(() => run.interrupt({ message: 'Sure?' })).toThrow('reason is missing')
      expect(() => run.addUsage({ inputTokens: 1.5 })).toThrow('not a whole number')
      expect(() => run.setState(async () => {})).toThrow('cannot be async')
      run.addUsage({ inputTokens: 1, outputTokens: null })
    })
    expect([errors, last.outcome, last.usage]).toEqual([[], { type: 'success' }, [{ inputTokens: 1 }]])
  })

  it('fails a run that leaves a raw item open', async () => {
    const { last, errors } = await runAgent((run) => run.emit({ type: 'STEP_STARTED', stepName: 's' }))
    expect(last).toMatchObject({ type: 'RUN_ERROR', code: 'PROTOCOL_VIOLATION' })
    expect(errors[0].diagnostic.code).toBe('open-at-finish')
  })

  it('strips an unknown field, with a warning', async () => {
    const warnings = []
    const { events } = await runAgent((run) => run.emit({ type: 'CUSTOM', name: 'n', value: 1, extra: 1 }), {
      onWarning: ({ code }) => warnings.push(code),
    })
    expect([events[1], warnings]).toEqual([{ type: 'CUSTOM', name: 'n', value: 1 }, ['unknown-field']])
  })

  it('can be turned off', async () => {
    expect((await runAgent((run) => run.emit(stray), { verify: false })).events[1]).toEqual(stray)
  })
})
