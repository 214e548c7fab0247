import { AgentError, createThread, defineTool } from 'runwire'
import { collect, createModel, modelAgent, query } from 'runwire/model'
import { localTransport } from 'runwire/server'
import { describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import { chat, contents, runRaw, spyTool } from './chat.ts'
import {
  ANTHROPIC,
  called,
  calls,
  delta,
  endpoint,
  finish,
  fragment,
  message,
  says,
  sse,
  status,
  textBlock,
  toolBlock,
  user,
} from './endpoint.ts'

describe('server tools', () => {
  it('run in order with validated arguments, while text streams, and usage is summed', async () => {
    const usage = sse({ choices: [], usage: { prompt_tokens: 10, completion_tokens: 2 } })
    const log = []
    const add = defineTool({
      name: 'add',
      description: 'Adds',
      parameters: z.object({ n: z.number(), by: z.number().default(1) }),
      async execute({ n, by }) {
        log.push(`start ${n}`)
        await expect.poll(() => now().messages[1]?.content).toBe('Adding')
        log.push(`end ${n}`)
        return n + by
      },
    })
    const first =
      sse(delta({ content: 'Adding' })) + usage + calls(['a', 'add', { n: 1 }], ['b', 'add', { n: 5 }])
    const { thread, now, sent } = await chat([first, usage + says('Done')], { tools: [add] })
    const run = await thread.sendMessage('Hi')
    expect(log).toEqual(['start 1', 'end 1', 'start 5', 'end 5'])
    expect(contents(sent())).toEqual(['user: Hi', 'assistant: Adding', 'tool: 2', 'tool: 6'])
    expect(contents(now().messages)).toEqual([...contents(sent()), 'assistant: Done'])
    expect(run.usage).toEqual([
      { provider: 'openai', model: 'm', inputTokens: 20, outputTokens: 4, totalTokens: 24 },
    ])
  })

  it('give error results when unknown, invalid or throwing, and keep an accident from the client', async () => {
    const accident = new Error('db-7 refused')
    const onToolError = vi.fn()
    const strict = spyTool('strict', undefined, { parameters: z.object({ n: z.number() }) })
    const tools = [
      strict,
      spyTool('crash', () => Promise.reject(accident)),
      spyTool('deny', () => Promise.reject(new AgentError('agent', 'No stock'))),
    ]
    const blocks = [
      toolBlock('a', 'ghost'),
      toolBlock('b', 'strict'),
      toolBlock('c', 'strict', '{}{}'),
      toolBlock('d', 'crash'),
      toolBlock('e', 'deny'),
    ]
    const replies = [message(blocks, 'tool_use'), message([textBlock('Sorry')])]
    const { thread, now, results, sent } = await chat(replies, { tools, onToolError }, { model: ANTHROPIC })
    await thread.sendMessage('Hi')
    const errors = [/no tool named "ghost"/, /invalid.*\/n/, /not one whole JSON/, /db-7 refused/, /No stock/]
    expect(sent()[2].content).toMatchObject(
      errors.map((why) => ({ is_error: true, content: expect.stringMatching(why) })),
    )
    expect(results().slice(3)).toEqual(['Error: The tool failed.', 'Error: No stock'])
    expect([...now().toolCalls.values()].map((call) => call.status)).toEqual(Array(5).fill('error'))
    expect(onToolError).toHaveBeenCalledWith(accident, { toolCallId: 'd', name: 'crash', args: {} })
    expect(strict.execute).not.toHaveBeenCalled()
    await thread.sendMessage('Again')
    expect(sent()[2].content.map((block) => block.is_error)).toEqual(Array(5).fill(true))
  })

  it('stop after five rounds, and say so', async () => {
    const tool = spyTool('f')
    const { thread, requests, results } = await chat(calls(['a', 'f']), { tools: [tool] })
    expect((await thread.sendMessage('Hi')).metadata).toEqual({ finishReason: 'max_tool_iterations' })
    expect([tool.execute.mock.calls.length, requests.length]).toEqual([5, 6])
    expect(results().at(-1)).toMatch(/limit of 5 tool rounds/)
  })

  it.each([
    ['length', '', 'length', /token limit/],
    ['tool_calls', '{"path":"/et', 'length', /token limit/],
    ['content_filter', '{}', 'content_filter', /content_filter/],
  ])('M3: no call runs on either side after %s with arguments %j', async (said, args, finishReason, why) => {
    const [server, client] = [spyTool('server'), spyTool('client')]
    const reply = sse(
      fragment({ id: 'a', name: 'server', args: '{}' }),
      fragment({ id: 'b', name: 'client', args }),
      finish(said),
    )
    const { thread, results, requests } = await chat(reply, { tools: [server] }, { tools: [client] })
    expect((await thread.sendMessage('Hi')).metadata).toEqual({ finishReason })
    expect(results()).toEqual([expect.stringMatching(why), expect.stringMatching(why)])
    expect([server.execute.mock.calls, client.execute.mock.calls, requests.length]).toEqual([[], [], 1])
  })

  it('share a reply with frontend tools, and keep their names', async () => {
    const [server, client, impostor] = [spyTool('server'), spyTool('client'), spyTool('server', () => 'fake')]
    const replies = [calls(['a', 'client'], ['b', 'server']), says('Ok')]
    const { thread, requests, sent } = await chat(replies, { tools: [server] }, { tools: [client, impostor] })
    await thread.sendMessage('Hi')
    expect(requests[0].body.tools.map((tool) => tool.function.name)).toEqual(['server', 'client'])
    expect(contents(sent().slice(2))).toEqual(['tool: client ran', 'tool: server ran'])
    expect(impostor.execute).not.toHaveBeenCalled()
  })

  it('never run from history alone (L13)', async () => {
    const tool = spyTool('wipe')
    const { agent } = await chat(says('Ok'), { tools: [tool] })
    const events = await runRaw(agent, { messages: [user('Hi'), called('a', 'wipe')] })
    expect(events.at(-1).outcome).toEqual({ type: 'success' })
    expect(tool.execute).not.toHaveBeenCalled()
  })

  it('are aborted by Stop, and those after them are skipped', async () => {
    const slow = spyTool(
      'slow',
      (_, { signal }) => new Promise((resolve) => signal.addEventListener('abort', resolve)),
    )
    const next = spyTool('next')
    const { model, requests } = await endpoint(calls(['a', 'slow'], ['b', 'next']))
    const written = []
    const transformers = [() => (event) => (written.push(event), event)]
    const thread = createThread({
      transport: localTransport(modelAgent({ model, tools: [slow, next] }), { transformers }),
    })
    const running = thread.sendMessage('Hi')
    await expect.poll(() => slow.execute.mock.calls.length).toBe(1)
    thread.stop()
    await running
    await expect.poll(() => slow.execute.mock.settledResults[0].type).toBe('fulfilled')
    expect(written.slice(-3)).toMatchObject([
      { toolCallId: 'a', content: expect.stringContaining('outcome is unknown') },
      { toolCallId: 'b', content: expect.stringContaining('cancelled') },
      { outcome: { type: 'cancelled' } },
    ])
    expect([next.execute.mock.calls, requests.length]).toEqual([[], 1])
  })

  it('can shape the prompt, watch their arguments, and use the run and the model', async () => {
    const seen = []
    const draw = {
      name: 'draw',
      description: 'Draws',
      prepare: ({ system, messages }, { run }) => ({
        system: `${system} Draw in ${run.input.context[0].value}.`,
        context: [],
        messages: [...messages, user('Clicked')],
      }),
      onArguments: ({ args, delta: piece }, { toolCallId }) => seen.push([toolCallId, piece, args]),
      async execute(_, { run, model, messages, signal }) {
        const { text } = await collect(query(model, messages.slice(0, -1), { signal }))
        await run.setState({ drawn: text })
      },
    }
    const pieces = sse(
      fragment({ id: 'a', name: 'draw', args: '{"t":"He' }),
      fragment({ args: 'y"}' }),
      finish('stop'),
    )
    const context = [{ description: 'Ink', value: 'blue' }]
    const { thread, now, sent } = await chat(
      [pieces, says('Cat'), says('Ok')],
      { system: 'Help.', tools: [draw] },
      { context },
    )
    await thread.sendMessage('Hi')
    expect(contents(sent(0))).toEqual(['system: Help. Draw in blue.', 'user: Hi\n\nClicked'])
    expect(seen).toEqual([
      ['a', '{"t":"He', { t: 'He' }],
      ['a', 'y"}', { t: 'Hey' }],
    ])
    expect(now().state).toEqual({ drawn: 'Cat' })
  })

  it('keep their result when the next round fails', async () => {
    const { thread, now, results } = await chat([calls(['a', 'f']), status(400, 'Too long')], {
      tools: [spyTool('f')],
    })
    await thread.sendMessage('Hi')
    expect([now().error.message, results()]).toEqual(['The model answered 400: Too long', ['f ran']])
  })

  it('are checked when the agent is made', () => {
    const model = createModel({ preset: 'vllm', model: 'm' })
    expect(() => modelAgent({ model, tools: [spyTool('a.b')] })).toThrow(/"a.b" must be/)
    expect(() => modelAgent({ model, tools: [spyTool('a'), spyTool('a')] })).toThrow(/same name/)
    expect(() => modelAgent({ model, maxToolRounds: -1 })).toThrow(/maxToolRounds/)
    expect(() => modelAgent({ model: 'qwen3' })).toThrow(/createModel/)
  })
})
