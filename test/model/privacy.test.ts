import { a2uiTool } from 'runwire/a2ui/agent'
import { collect, modelAgent, query } from 'runwire/model'
import { AgentError } from 'runwire/server'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { input, runAgent } from '../server/support.ts'
import { chat } from './chat.ts'
import { calls, endpoint, says, sse, status } from './endpoint.ts'

const echo = status(422, { detail: [{ input: 'SECRET' }] })

describe("a model server's words", () => {
  it.each([
    [echo, 'The model answered 422.', 'HTTP_ERROR'],
    [sse({ error: { code: 429, message: 'SECRET' } }), 'The model answered 429.', 'HTTP_ERROR'],
    [status(200, 'SECRET'), 'The model gave no usable reply.', 'HTTP_ERROR'],
    [sse('SECRET'), 'The model gave no usable reply.', 'PROTOCOL_ERROR'],
  ])('reach onError and not the client (%#)', async (reply, message, code) => {
    const { model } = await endpoint(reply, { retry: false })
    const { last, errors } = await runAgent(modelAgent({ model }))
    expect(last).toMatchObject({ type: 'RUN_ERROR', message, code })
    expect(errors[0].message).toContain('SECRET')
  })

  it('stay out of a tool result and a subagent error', async () => {
    const { model } = await endpoint(echo)
    const execute = () => collect(query(model, 'Hi'))
    const { events } = await runAgent((run) => run.subagent('s', (sub) => sub.callTool('t', {}, { execute })))
    expect(JSON.stringify(events).match(/SECRET|answered 422\./g)).toEqual(Array(3).fill('answered 422.'))
  })

  it("stay out of a surface and a server tool's result, and are logged", async () => {
    const log = vi.spyOn(console, 'error').mockImplementation(() => {})
    onTestFinished(() => log.mockRestore())
    const { model } = await endpoint([calls(['a', 'generate_a2ui']), echo, says('Sorry')])
    const { events } = await runAgent(modelAgent({ model, tools: [a2uiTool()] }))
    expect(JSON.stringify(events).match(/SECRET|answered 422\./g)).toEqual(Array(2).fill('answered 422.'))
    expect(log.mock.calls[0][0].message).toContain('SECRET')
  })

  it('reach a thread in the same process', async () => {
    const { thread, now } = await chat(echo)
    await thread.sendMessage('Hi')
    expect(now().error.message).toContain('SECRET')
  })

  it("are withheld like those of any other server's response", async () => {
    const { last } = await runAgent(() => {
      throw new AgentError('http', 'It answered SECRET', { status: 500, body: 'SECRET' })
    })
    expect(last).toMatchObject({ message: 'The agent failed.', code: 'HTTP_ERROR' })
  })
})

describe("a surface's action", () => {
  const userAction = { name: 'pay', surfaceId: 's', context: { card: '4111' } }
  const clicked = input({ forwardedProps: { a2uiAction: { userAction } } })

  it('can be blocked by onPrompt', async () => {
    const { model, requests } = await endpoint(says('Ok'))
    const onPrompt = ({ text }) => (text.includes('4111') ? { block: 'No cards.' } : undefined)
    const { last } = await runAgent(
      modelAgent({ model, tools: [a2uiTool()], hooks: { onPrompt } }),
      {},
      clicked,
    )
    expect([last.code, requests]).toEqual(['PROMPT_BLOCKED', []])
  })

  it("is rewritten before the agent's own prepare, and the model, see it", async () => {
    const { model, requests } = await endpoint(says('Ok'))
    const onPrompt = ({ text }) => ({ text: text.replace('4111', 'hidden') })
    const prepare = vi.fn()
    await runAgent(modelAgent({ model, tools: [a2uiTool()], hooks: { onPrompt }, prepare }), {}, clicked)
    for (const { messages } of [prepare.mock.calls[0][0], requests[0].body])
      expect(JSON.stringify(messages.map(({ content }) => content)).match(/4111|hidden/g)).toEqual(['hidden'])
  })
})
