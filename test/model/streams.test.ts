import fc from 'fast-check'
import { collect, createModel, query } from 'runwire/model'
import { describe, expect, it } from 'vitest'
import {
  ANTHROPIC,
  brief,
  delta,
  drain,
  dropsAfter,
  endpoint,
  finish,
  fragment,
  hangsAfter,
  message,
  messageEvents,
  sse,
  textBlock,
  thinkingBlock,
  toolBlock,
  turnOf,
} from './endpoint.ts'

/** A model whose response comes in exactly these reads. */
const modelOf = (reads, options = {}) =>
  createModel({
    preset: 'vllm',
    model: 'm',
    fetch: async () => new Response(ReadableStream.from(reads)),
    ...options,
  })

describe('query', () => {
  const interleaved = sse(
    delta({ reasoning: 'Hm' }),
    delta({ content: 'Hé' }),
    fragment({ index: 1, id: 'b', name: 'two', args: '{"n"' }),
    fragment({ index: 0, id: 'a', name: 'one', args: '' }),
    delta({ content: '🙂' }),
    fragment({ index: 1, args: ':2}' }),
    fragment({ index: 0, args: '{}' }),
    finish('tool_calls'),
    '[DONE]',
  )

  it('yields fragments of text, then whole calls in index order, then one finish, and runs no tool', async () => {
    const { model } = await endpoint(interleaved)
    const tools = [{ name: 'one', description: '', execute: () => expect.unreachable() }]
    expect(await drain(query(model, 'Hi', { tools }))).toEqual({
      events: [
        { type: 'reasoning', delta: 'Hm' },
        { type: 'text', delta: 'Hé' },
        { type: 'text', delta: '🙂' },
        { type: 'tool_call', id: 'a', name: 'one', arguments: '{}', args: {} },
        { type: 'tool_call', id: 'b', name: 'two', arguments: '{"n":2}', args: { n: 2 } },
        {
          type: 'finish',
          reason: 'tool_calls',
          rawReason: 'tool_calls',
          messages: [
            expect.objectContaining({ role: 'reasoning', content: 'Hm' }),
            expect.objectContaining({ role: 'assistant', content: 'Hé🙂' }),
          ],
        },
      ],
    })
  })

  it("shows a call's arguments as they arrive, on request", async () => {
    const { model, requests } = await endpoint(
      hangsAfter(sse(fragment({ id: 'a', name: 'draw', args: '{"x' }))),
    )
    const events = query(model, 'Hi', { streamArguments: true })
    expect((await events.next()).value).toEqual({ type: 'tool_call_delta', id: 'a', name: 'draw', delta: '' })
    expect((await events.next()).value).toEqual({
      type: 'tool_call_delta',
      id: 'a',
      name: 'draw',
      delta: '{"x',
    })
    await events.return(undefined)
    await expect.poll(() => requests[0].closed).toBe(true)
  })

  it.each([
    [{}, interleaved],
    [
      ANTHROPIC,
      message([
        thinkingBlock('Hm', 's'),
        textBlock('Hé', '🙂'),
        toolBlock('a', 'one'),
        toolBlock('b', 'two', '{"n"', ':2}'),
      ]),
    ],
  ])('reads %j the same however the bytes are split', async (options, body) => {
    const cuts = fc.uniqueArray(fc.nat(body.length), { maxLength: 60 })
    const property = fc.asyncProperty(cuts, fc.constantFrom('\n', '\r\n'), async (at, ending) => {
      const bytes = new TextEncoder().encode(body.replaceAll('\n', ending))
      const reads = [0, ...at.sort((a, b) => a - b)].map((from, index, all) =>
        bytes.slice(from, all[index + 1]),
      )
      const turn = await collect(query(modelOf(reads, options), 'Hi'))
      expect(turn).toMatchObject({ reasoning: 'Hm', text: 'Hé🙂', reason: 'tool_calls' })
      expect(brief(turn)).toEqual([
        ['one', {}],
        ['two', { n: 2 }],
      ])
    })
    await fc.assert(property, { seed: 7, numRuns: 100 })
  })

  it('ends at the last chunk of a server that keeps the connection open', async () => {
    expect((await turnOf(hangsAfter(interleaved))).reason).toBe('tool_calls')
    expect((await turnOf(hangsAfter(message([textBlock('Hi')])), ANTHROPIC)).reason).toBe('stop')
  })

  it('keeps a whole reply whose connection drops before the usage', async () => {
    expect(await turnOf(dropsAfter(sse(delta({ content: 'Hi' }, 'stop'))))).toMatchObject({
      text: 'Hi',
      reason: 'stop',
    })
  })

  it('reads a refusal as text', async () => {
    expect((await turnOf(sse(delta({ refusal: 'No.' }, 'stop')))).text).toBe('No.')
  })
})

describe('finish reasons', () => {
  it.each([
    ['stop', 'stop'],
    ['length', 'length'],
    ['content_filter', 'content_filter'],
    ['constructor', 'other'],
  ])('OpenAI %s is %s', async (rawReason, reason) => {
    expect(await turnOf(sse(delta({ content: 'x' }, rawReason)))).toMatchObject({ reason, rawReason })
  })

  it.each([
    ['end_turn', 'stop'],
    ['stop_sequence', 'stop'],
    ['max_tokens', 'length'],
    ['model_context_window_exceeded', 'length'],
    ['refusal', 'content_filter'],
    ['pause_turn', 'other'],
  ])('Anthropic %s is %s', async (rawReason, reason) => {
    expect(await turnOf(message([textBlock('x')], rawReason), ANTHROPIC)).toMatchObject({ reason, rawReason })
  })

  it('none is unspecified, and nothing is lost, not even a last frame with no blank line', async () => {
    const turn = await turnOf(
      sse(delta({ content: 'Hi' }), fragment({ id: 'a', name: 'f', args: '{"n":1}' })).trim(),
    )
    expect(turn).toMatchObject({ text: 'Hi', reason: 'unspecified', toolCalls: [{ args: { n: 1 } }] })
    const events = messageEvents([textBlock('Hi'), toolBlock('a', 'f'), toolBlock('b', 'g')]).slice(0, -3)
    const cut = await turnOf(sse(events), ANTHROPIC)
    expect(cut).toMatchObject({ text: 'Hi', reason: 'unspecified' })
    expect(brief(cut)).toEqual([
      ['f', {}],
      ['g', undefined],
    ])
  })

  it.each([
    ['stop', '{}', 'tool_calls', {}],
    ['stop', '', 'tool_calls', {}],
    ['tool_calls', undefined, 'stop', undefined],
    ['tool_calls', '{"path":"/et', 'length', undefined],
    ['tool_calls', "{'path'}", 'tool_calls', undefined],
    ['tool_calls', '[1]', 'tool_calls', undefined],
    ['length', '', 'length', undefined],
    [null, '', 'unspecified', undefined],
  ])('M3: %s with arguments %j reads as %s', async (said, args, reason, parsed) => {
    const output =
      args === undefined ? delta({ content: 'x' }) : fragment({ index: 0, id: 'a', name: 'f', args })
    const turn = await turnOf(sse(output, finish(said)))
    expect([turn.reason, turn.toolCalls[0]?.args]).toEqual([reason, parsed])
  })
})

describe('reasoning (M5)', () => {
  it.each([
    [{ reasoning: 'Hm' }],
    [{ reasoning_content: 'Hm' }],
    [{ reasoning_content: 'Hm', reasoning: 'Hm' }],
    [{ reasoning_content: '', reasoning: 'Hm' }],
    [{ reasoning_details: [{ type: 'reasoning.text', text: 'Hm' }] }],
    [{ content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'Hm' }] }] }],
  ])('%j is apart from the answer', async (fields) => {
    expect(await turnOf(sse(delta(fields), delta({ content: 'Hi' }, 'stop')))).toMatchObject({
      reasoning: 'Hm',
      text: 'Hi',
    })
  })

  it.each([
    ['\n<think>a < b </th></think>\n\nHi <think>', 'a < b </th>', 'Hi <think>'],
    ['<think>Only thought</thi', 'Only thought</thi', ''],
    ['Use <think>x</think>', '', 'Use <think>x</think>'],
    [' <thinker>', '', ' <thinker>'],
    [' <thi', '', ' <thi'],
  ])('%j reads the same at every split', async (content, reasoning, text) => {
    for (let size = 1; size <= content.length; size++) {
      const pieces = content
        .match(new RegExp(`[^]{1,${size}}`, 'g'))
        .map((piece) => delta({ content: piece }))
      const model = modelOf([new TextEncoder().encode(sse(pieces, finish('stop')))])
      expect(await collect(query(model, 'Hi'))).toMatchObject({ reasoning, text })
    }
  })

  it('can be hidden', async () => {
    const { model } = await endpoint(sse(delta({ reasoning: 'Hm' }), delta({ content: 'Hi' }, 'stop')))
    const turn = await collect(query(model, 'Hi', { reasoning: false }))
    expect(turn.text).toBe('Hi')
    expect(JSON.stringify(turn)).not.toContain('Hm')
  })
})

describe('usage', () => {
  const counts = {
    model: 'm',
    inputTokens: 15,
    outputTokens: 5,
    totalTokens: 20,
    cachedInputTokens: 3,
    cacheWriteInputTokens: 2,
    reasoningTokens: 4,
  }

  it('M4: is read after the finish reason, from a chunk with no choices', async () => {
    const usage = {
      prompt_tokens: 15,
      completion_tokens: 5,
      prompt_tokens_details: { cached_tokens: 3, cache_write_tokens: 2 },
      completion_tokens_details: { reasoning_tokens: 4 },
    }
    const turn = await turnOf(sse(delta({ content: 'Hi' }, 'stop'), { choices: [], usage }, '[DONE]'))
    expect(turn.usage).toStrictEqual({ provider: 'openai', ...counts })
  })

  it("counts Anthropic's cache as input, and overwrites only what is not null", async () => {
    const first = { cache_read_input_tokens: 3, cache_creation_input_tokens: 2 }
    const last = { input_tokens: null, output_tokens_details: { thinking_tokens: 4 } }
    const turn = await turnOf(sse(messageEvents([textBlock('Hi')], 'end_turn', first, last)), ANTHROPIC)
    expect(turn.usage).toStrictEqual({ provider: 'anthropic', ...counts })
  })

  it('is absent when none arrives', async () => {
    expect(await turnOf(sse(delta({ content: 'Hi' }, 'stop')))).not.toHaveProperty('usage')
  })
})
