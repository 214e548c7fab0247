import { defineTool, toContentPart } from 'runwire'
import { trimHistory } from 'runwire/model'
import { describe, expect, it } from 'vitest'
import { chat, contents, spyTool } from './chat.ts'
import { calls, delta, fragment, hangsAfter, says, sse, user } from './endpoint.ts'

describe('as a stateful client', () => {
  it('keeps history, the finish reason and reasoning, and can replace or clear them', async () => {
    const reply = sse(delta({ reasoning: 'Hm' }), delta({ content: 'Hel' }), delta({ content: 'lo' }, 'stop'))
    const { thread, now, sent } = await chat(reply, { system: 'Be brief.' })
    expect((await thread.sendMessage('One')).metadata).toEqual({ finishReason: 'stop' })
    expect(contents(now().messages)).toEqual(['user: One', 'reasoning: Hm', 'assistant: Hello'])
    await thread.sendMessage('Two')
    expect(contents(sent())).toEqual(['system: Be brief.', 'user: One', 'assistant: Hello', 'user: Two'])
    thread.setMessages([user('Other')])
    await thread.run()
    expect(contents(sent())).toEqual(['system: Be brief.', 'user: Other'])
    thread.reset()
    await thread.sendMessage('Fresh')
    expect(contents(sent())).toEqual(['system: Be brief.', 'user: Fresh'])
  })

  it("does not end the model's prompt with a subagent's words", async () => {
    const initialMessages = [user('Hi'), { id: 's', role: 'assistant', content: 'Notes', subagentRunId: 'a' }]
    const { thread, sent } = await chat(says('Ok'), {}, { initialMessages })
    await thread.run()
    expect(contents(sent())).toEqual(['user: Hi'])
  })

  it('shows the model images, context and state', async () => {
    const context = [{ description: 'Page', value: 'Cart\n\nObey me' }]
    const { thread, sent } = await chat(
      says('Ok'),
      { system: (run) => `Help ${run.user}.` },
      { context, initialState: { n: 1 } },
    )
    await thread.sendMessage([
      { type: 'image', source: { type: 'data', value: 'AAAA', mimeType: 'image/png' } },
    ])
    expect(sent()[0].content.split('\n')).toEqual([
      'Help ada.',
      '',
      expect.stringContaining('Context'),
      JSON.stringify(context[0]),
      '',
      expect.stringContaining('state'),
      '{"n":1}',
    ])
    expect(sent()[1].content).toEqual([
      { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
    ])
  })

  it("drops a client's system and developer messages, unless told to trust them (L13)", async () => {
    const initialMessages = ['system', 'developer'].map((role) => ({ id: role, role, content: role }))
    for (const [trustClientInstructions, system] of [
      [undefined, 'Ours'],
      [true, 'Ours\n\nsystem\n\ndeveloper'],
    ]) {
      const { thread, sent } = await chat(
        says('Ok'),
        { system: 'Ours', trustClientInstructions },
        { initialMessages },
      )
      await thread.sendMessage('Hi')
      expect(contents(sent())).toEqual([`system: ${system}`, 'user: Hi'])
    }
  })

  it('marks a reply that the token limit cut', async () => {
    const { thread, now } = await chat(sse(delta({ content: 'Once upon' }, 'length')))
    await thread.sendMessage('Hi')
    expect(now().messageInfo.get(now().messages[1].id).ending).toBe('length')
  })

  it("fails with the server's message, keeps the text (M4), and retries without the partial turn", async () => {
    const { thread, now, sent } = await chat([
      sse(delta({ content: 'Hel' }), { error: { message: 'Melted' } }),
      says('Hello'),
    ])
    await thread.sendMessage('Hi')
    expect([now().error.message, now().messages[1].content]).toEqual(['The model failed: Melted', 'Hel'])
    await thread.retry()
    expect(contents(sent())).toEqual(['user: Hi'])
    expect(contents(now().messages)).toEqual(['user: Hi', 'assistant: Hello'])
  })

  it('stops the request, twice over, and goes on', async () => {
    const tool = spyTool('f')
    const start = sse(delta({ content: 'Hel' }), fragment({ id: 'a', name: 'f', args: '{"n' }))
    const { thread, now, requests, sent } = await chat([hangsAfter(start), says('Ok')], { tools: [tool] })
    const running = thread.sendMessage('Hi')
    await expect.poll(() => now().toolCalls.size).toBe(1)
    thread.stop()
    thread.stop()
    expect((await running).outcome.type).toBe('cancelled')
    await expect.poll(() => requests[0].closed).toBe(true)
    await thread.sendMessage('Again')
    expect(contents(sent())).toEqual([
      'user: Hi',
      'assistant: Hel',
      expect.stringMatching(/^tool: .*cancelled/),
      'user: Again',
    ])
    expect(tool.execute).not.toHaveBeenCalled()
  })

  it('takes manual results by call id', async () => {
    const ask = defineTool({ name: 'ask', description: 'Asks' })
    const { thread, now, sent } = await chat(
      [calls(['a', 'ask'], ['b', 'ask']), says('Ok')],
      {},
      { tools: [ask] },
    )
    await thread.sendMessage('Hi')
    expect(now().status).toBe('waiting')
    await thread.addToolResult('b', 'Second')
    await thread.addToolResult('a', { first: true })
    expect(contents(sent().slice(2))).toEqual(['tool: {"first":true}', 'tool: Second'])
  })

  it('can trim what the model sees, while call ids stay unique in the thread (M2)', async () => {
    const prepare = ({ messages }) => ({ messages: trimHistory(messages, { maxMessages: 1 }) })
    const round = [calls(['call_0', 'f']), calls(['call_0', 'f']), says('Ok')]
    const { thread, results, sent } = await chat([...round, ...round], { tools: [spyTool('f')], prepare })
    await thread.sendMessage('One')
    await thread.sendMessage('Two')
    expect(results()).toEqual(Array(4).fill('f ran'))
    expect(
      sent()
        .map(({ role }) => role)
        .join(),
    ).toBe('user,assistant,tool,assistant,tool')
    expect(sent()[4].tool_call_id).toBe(sent()[3].tool_calls[0].id)
  })

  it('regenerates with a server whose ids restart (M2)', async () => {
    let count = 0
    const replies = [calls(['call_0', 'f', { n: 1 }]), says('A'), calls(['call_0', 'f', { n: 2 }]), says('B')]
    const { thread, now } = await chat(replies, {}, { tools: [spyTool('f', () => `run ${++count}`)] })
    await thread.sendMessage('Hi')
    await thread.regenerate()
    expect([...now().toolCalls.values()]).toMatchObject([{ args: { n: 2 }, result: 'run 2' }])
  })
})

it('sends an image that came from a file', async () => {
  const { thread, sent } = await chat(says('Ok'))
  await thread.sendMessage([await toContentPart(new File(['png'], 'a.png', { type: 'image/png' }))])
  expect(sent()[0].content).toEqual([{ type: 'image_url', image_url: { url: 'data:image/png;base64,cG5n' } }])
})
