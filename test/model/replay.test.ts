import { describe, expect, it } from 'vitest'
import { chat, spyTool } from './chat.ts'
import { ANTHROPIC, message, says, textBlock, thinkingBlock, toolBlock } from './endpoint.ts'

describe('Anthropic replay (M6)', () => {
  const reply = message(
    [
      thinkingBlock(' First\n', 'sig1'),
      [{ type: 'redacted_thinking', data: 'opaque' }],
      thinkingBlock('', 'sig2'),
      textBlock('Looking'),
      toolBlock('a', 'f', '{"n":', '1}'),
      thinkingBlock('Between', 'sig3'),
      toolBlock('b', 'f'),
    ],
    'tool_use',
  )
  const blocks = [
    { type: 'thinking', thinking: ' First\n', signature: 'sig1' },
    { type: 'redacted_thinking', data: 'opaque' },
    { type: 'thinking', thinking: '', signature: 'sig2' },
    { type: 'text', text: 'Looking' },
    { type: 'tool_use', id: 'a', name: 'f', input: { n: 1 } },
    { type: 'thinking', thinking: 'Between', signature: 'sig3' },
    { type: 'tool_use', id: 'b', name: 'f', input: {} },
  ]
  const replies = [reply, message([thinkingBlock('Unsigned', ''), textBlock('Ok')])]

  it.each([
    ['server', true],
    ['server', false],
    ['client', true],
    ['client', false],
  ])('returns each block exactly and in order, for a %s tool with reasoning %s', async (side, reasoning) => {
    const tools = [spyTool('f')]
    const [ours, theirs] = side === 'server' ? [tools, []] : [[], tools]
    const { thread, now, sent } = await chat(
      replies,
      { tools: ours, reasoning },
      { tools: theirs, model: ANTHROPIC },
    )
    await thread.sendMessage('Hi')
    await thread.sendMessage('Again')
    for (const at of [1, 2]) {
      expect(sent(at)[1].content).toEqual(blocks)
      expect(sent(at)[2].content.map((block) => block.tool_use_id)).toEqual(['a', 'b'])
    }
    expect(sent(2)[3].content).toEqual([{ type: 'text', text: 'Ok' }])
    expect(now().messages.some(({ role, content }) => role === 'reasoning' && content)).toBe(reasoning)
  })

  it('keeps signatures from any other model', async () => {
    const { thread, now } = await chat(replies, { tools: [spyTool('f')] }, { model: ANTHROPIC })
    await thread.sendMessage('Hi')
    for (const [model, answer] of [
      [{ ...ANTHROPIC, model: 'other' }, replies[1]],
      [{}, says('Ok')],
    ]) {
      const other = await chat(answer, {}, { model, initialMessages: now().messages })
      await other.thread.sendMessage('Again')
      expect(other.requests[0].raw).toContain('Looking')
      expect(other.requests[0].raw).not.toMatch(/sig\d|opaque|First/)
    }
  })

  it('sends a paused turn back, to go on', async () => {
    const paused = [message([textBlock('Part')], 'pause_turn'), message([textBlock('Rest')])]
    const { thread, now, sent } = await chat(paused, {}, { model: ANTHROPIC })
    await thread.sendMessage('Hi')
    expect(sent().at(-1)).toEqual({ role: 'assistant', content: [{ type: 'text', text: 'Part' }] })
    expect(now().messages.at(-1).content).toBe('Rest')
  })
})
