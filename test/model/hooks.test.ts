import { expect, it, vi } from 'vitest'
import { chat, spyTool } from './chat.ts'
import { calls, says } from './endpoint.ts'

it('a blocked prompt fails the run, and never reaches the model later', async () => {
  const onPrompt = async ({ text }) => (text.includes('password') ? { block: 'No passwords.' } : undefined)
  const { thread, now, requests, sent } = await chat(says('Ok'), { hooks: { onPrompt } })
  await thread.sendMessage('My password is x')
  expect(now().error).toMatchObject({ message: 'No passwords.', agentCode: 'PROMPT_BLOCKED' })
  expect(requests).toEqual([])
  await thread.sendMessage('Hi')
  expect(sent()).toEqual([{ role: 'user', content: 'Hi' }])
})

it('a rewritten prompt stays rewritten on later turns, and keeps its attachments', async () => {
  const seen = []
  function onPrompt({ text, latest, messages }) {
    seen.push([text, latest, messages.length])
    return { text: text.replace(/\d/g, '#') }
  }
  const { thread, sent } = await chat(says('Ok'), { hooks: { onPrompt } })
  const image = { type: 'image', source: { type: 'url', value: 'https://example.test/a.png' } }
  await thread.sendMessage([{ type: 'text', text: 'Card 42' }, image])
  await thread.sendMessage('Pin 7')
  expect(sent()).toMatchObject([
    { content: [{ text: 'Card ##' }, { type: 'image_url' }] },
    {},
    { content: 'Pin #' },
  ])
  expect(seen).toEqual([
    ['Card 42', true, 1],
    ['Card 42', false, 3],
    ['Pin 7', true, 3],
  ])
})

it('the first decision before a tool blocks it or changes its input', async () => {
  const tool = spyTool('f', ({ n }) => `got ${n}`)
  const last = vi.fn(() => ({ block: true }))
  const beforeTool = [
    () => undefined,
    async ({ args }) => (args.n === 1 ? { block: 'Too small.' } : {}),
    ({ args, messages }) => (args.n === 2 ? { args: { n: messages[0].content } } : undefined),
    last,
  ]
  const reply = calls(['a', 'f', { n: 1 }], ['b', 'f', { n: 2 }], ['c', 'f', { n: 3 }])
  const { thread, results } = await chat([reply, says('Ok')], { tools: [tool], hooks: { beforeTool } })
  await thread.sendMessage('Hi')
  expect(results()).toEqual([
    'Error: The call was blocked. Too small.',
    'got Hi',
    expect.stringContaining('blocked'),
  ])
  expect([tool.execute.mock.calls.length, last.mock.calls.length]).toEqual([1, 1])
})

it('a hook after a tool changes or withholds its result, for the model and the client', async () => {
  const tools = [
    spyTool('a', () => 'secret'),
    spyTool('b', () => 'secret'),
    spyTool('c', () => Promise.reject(new Error('secret'))),
  ]
  function afterTool({ name, result, error }) {
    if (error) return { result: 'Try later' }
    return name === 'a' ? { result: { length: result.length } } : { block: 'Private.' }
  }
  const reply = calls(['a', 'a'], ['b', 'b'], ['c', 'c'])
  const { thread, results, sent } = await chat([reply, says('Ok')], {
    tools,
    hooks: { afterTool },
    onToolError() {},
  })
  await thread.sendMessage('Hi')
  expect(results()).toEqual(['{"length":6}', expect.stringMatching(/withheld. Private.$/), 'Try later'])
  expect(
    sent()
      .slice(2)
      .map(({ content }) => content),
  ).toEqual(results())
})

it('a hook that throws fails the run, and its tool does not run', async () => {
  const tool = spyTool('f')
  const hooks = { beforeTool: () => Promise.reject(new Error('policy service is down')) }
  const { thread, now, results } = await chat(calls(['a', 'f']), { tools: [tool], hooks })
  await thread.sendMessage('Hi')
  expect(now().error.message).toBe('The agent failed.')
  expect(results()).toEqual([expect.stringContaining('did not run')])
  expect(tool.execute).not.toHaveBeenCalled()
})
