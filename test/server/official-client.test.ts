import { HttpAgent } from '@ag-ui/client'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { protobuf } from 'runwire/protobuf'
import { AgentError, createHandler, memoryRunLog } from 'runwire/server'
import { host, showcase, sleep } from './support.ts'

beforeEach(() => {
  vi.spyOn(console, 'warn')
  vi.spyOn(console, 'error')
})
afterEach(() => {
  expect(console.warn).not.toHaveBeenCalled()
  expect(console.error).not.toHaveBeenCalled()
  vi.restoreAllMocks()
})

describe.each([
  ['text/event-stream', false],
  ['text/event-stream', true],
  [protobuf.mediaType, false],
  [protobuf.mediaType, true],
])('@ag-ui/client reading %s (run log: %s)', (accept, logged) => {
  async function connect(agent) {
    const options = {
      codec: protobuf,
      heartbeatMs: 10,
      runLog: logged ? memoryRunLog() : undefined,
      onError() {},
    }
    const client = new HttpAgent({
      url: await host(createHandler(agent, options)),
      async fetch(url, init) {
        const response = await fetch(url, {
          ...init,
          headers: { 'content-type': 'application/json', accept },
        })
        expect(response.headers.get('content-type')).toBe(accept)
        return response
      },
    })
    const events = []
    client.subscribe({ onEvent: ({ event }) => void events.push(event) })
    return { client, events }
  }

  it('gets every feature, with heartbeats between', async () => {
    const { client, events } = await connect((run) => sleep(50).then(() => showcase(run)))
    const { result } = await client.runAgent()
    expect(result).toEqual({ ok: true })
    expect(client.state.rows).toEqual([{ city: 'Oslo', note: null }])
    expect(client.messages).toMatchObject([
      { role: 'reasoning', content: 'Let me think.', encryptedValue: 'sealed' },
      {
        content: 'Héllo 😀, 世界\n',
        metadata: { tone: 'warm' },
        toolCalls: [
          { function: { arguments: '{"city":"Oslo"}' }, encryptedValue: 'signed' },
          { function: { arguments: '{"city":"Lima"}' } },
        ],
      },
      { toolCallId: 'Oslo', content: '{"degrees":3}' },
      { toolCallId: 'Lima', content: [{ type: 'image' }] },
      { role: 'activity', content: { done: 1 } },
      { content: 'Found it.', subagentRunId: 'sub' },
      { content: 'In chunks.', toolCalls: [{ id: 'front' }] },
    ])
    expect(events.map(({ type }) => type)).toEqual(
      expect.arrayContaining(['STATE_DELTA', 'ACTIVITY_DELTA', 'CUSTOM']),
    )
    expect(events.at(-1)).toMatchObject({
      outcome: { pendingToolCallIds: ['front'] },
      usage: [{ provider: 'p', model: 'm', inputTokens: 11, outputTokens: 2 }],
    })
  })

  it('is interrupted, and resumes', async () => {
    const { client, events } = await connect((run) => {
      const answer = run.answerTo('ok')
      if (answer) return run.say(answer.payload)
      return run.subagent('asker', (sub) =>
        sub.interrupt({ id: 'ok', reason: 'confirm', responseSchema: {} }),
      )
    })
    await client.runAgent()
    expect(events.at(-1).outcome.interrupts).toMatchObject([{ id: 'ok' }])
    await client.runAgent({ resume: [{ interruptId: 'ok', status: 'resolved', payload: 'yes' }] })
    expect(client.messages.at(-1).content).toBe('yes')
  })

  it('gets a snapshot, and then an error', async () => {
    const messages = [{ id: 'm', role: 'assistant', content: 'Restored' }]
    const { client, events } = await connect(async (run) => {
      await run.emit({ type: 'MESSAGES_SNAPSHOT', messages })
      await run.subagent('failer', () => Promise.reject(new AgentError('agent', 'No.')))
    })
    await client.runAgent()
    expect(client.messages).toEqual(messages)
    expect(events.slice(-2)).toMatchObject([
      { type: 'SUBAGENT_ERROR' },
      { type: 'RUN_ERROR', message: 'No.' },
    ])
  })
})
