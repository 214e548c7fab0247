// @vitest-environment jsdom
import { AGUIMock } from '@copilotkit/aimock'
import {
  chat,
  chatParamsFromRequestBody,
  mergeAgentTools,
  toServerSentEventsResponse,
  toolDefinition,
} from '@tanstack/ai'
import { fakeText } from '@tanstack/ai/testing'
import { act, cleanup, renderHook } from '@testing-library/react'
import { defineTool } from 'runwire'
import { useAgentRun } from 'runwire/react'
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { z } from 'zod'
import { serve } from '../support/serve.ts'

afterEach(cleanup)

it("streams from aimock's AG-UI mock", async () => {
  const mock = new AGUIMock({ host: '127.0.0.1', port: 0 })
  mock.onMessage('hello', 'Hello from the mock', { delayMs: 5 })
  mock.onToolCall('weather', 'forecast', '{"city":"Oslo"}', { result: 'Snow' })
  const url = await mock.start()
  onTestFinished(() => mock.stop())

  const { result } = renderHook(() => useAgentRun({ url }))
  await act(() => result.current.sendMessage('hello'))
  expect([result.current.status, result.current.messages[1].content]).toEqual([
    'ready',
    'Hello from the mock',
  ])
  await act(() => result.current.sendMessage('weather'))
  expect([...result.current.toolCalls.values()]).toMatchObject([
    { name: 'forecast', args: { city: 'Oslo' }, result: 'Snow' },
  ])
})

describe('a @tanstack/ai server', () => {
  /** `heard` collects the last message of each request that reaches the model. */
  async function connect(responses, { serverTools = [], tools } = {}) {
    const heard = []
    const adapter = fakeText()
    adapter.setResponses(
      responses.map(
        (response) =>
          ({ request }) => (heard.push(request.messages.at(-1)), response),
      ),
    )
    const server = await serve(async (request) => {
      const params = await chatParamsFromRequestBody(await request.json())
      const { messages, threadId, runId, parentRunId, resume } = params
      const all = mergeAgentTools(serverTools, params.tools)
      return toServerSentEventsResponse(
        chat({ adapter, messages, threadId, runId, parentRunId, resume, tools: all }),
      )
    })
    onTestFinished(server.close)
    const { result } = renderHook(() => useAgentRun({ url: server.url, tools }))
    await act(() => result.current.sendMessage('Hi'))
    return { result, heard }
  }
  const ending = ({ current }) => [current.error, current.status, current.messages.at(-1).content]

  it('streams reasoning and text', async () => {
    const { result } = await connect([{ thinking: 'Let me see', text: 'Hello from TanStack' }])
    expect(ending(result)).toEqual([undefined, 'ready', 'Hello from TanStack'])
    expect(result.current.messages[1]).toMatchObject({ role: 'reasoning', content: 'Let me see' })
  })

  it.each([
    [({ n }) => ({ twice: n * 2 }), '{"twice":4}'],
    [() => Promise.reject(new Error('No luck')), 'No luck'],
  ])('hands a call to a frontend tool, and hears its result', async (work, expected) => {
    const execute = vi.fn(work)
    const tools = [
      defineTool({
        name: 'double',
        description: 'Doubles',
        parameters: z.object({ n: z.number() }),
        execute,
      }),
    ]
    const { result, heard } = await connect(
      [{ toolCalls: [{ name: 'double', input: { n: 2 } }] }, { text: 'Done' }],
      { tools },
    )
    expect(ending(result)).toEqual([undefined, 'ready', 'Done'])
    expect([execute.mock.calls.length, heard[1].role, heard[1].content]).toEqual([
      1,
      'tool',
      expect.stringContaining(expected),
    ])
    expect(result.current.messages.filter(({ role }) => role === 'tool')).toHaveLength(1)
  })

  it.each([true, false])('asks for approval, and hears %s', async (approved) => {
    const execute = vi.fn(() => ({ paid: true }))
    const pay = toolDefinition({
      name: 'pay',
      description: 'Pays',
      inputSchema: z.object({ sum: z.number() }),
      needsApproval: true,
    })
    const responses = [
      { toolCalls: [{ name: 'pay', input: { sum: 5 } }] },
      { text: 'Done' },
      { text: 'Welcome' },
    ]
    const { result } = await connect(responses, { serverTools: [pay.server(execute)] })
    expect([result.current.status, execute.mock.calls]).toEqual(['waiting', []])
    await act(() =>
      result.current.answer(result.current.interrupts[0].id, { status: 'resolved', payload: { approved } }),
    )
    expect(ending(result)).toEqual([undefined, 'ready', 'Done'])
    await act(() => result.current.sendMessage('Thanks'))
    expect([ending(result), execute.mock.calls.length]).toEqual([
      [undefined, 'ready', 'Welcome'],
      Number(approved),
    ])
  })
})
