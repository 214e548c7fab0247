import { collect, createModel, query } from 'runwire/model'
import { expect, it } from 'vitest'
import {
  ANTHROPIC,
  bodyOf,
  delta,
  endpoint,
  finish,
  fragment,
  message,
  result,
  says,
  sse,
  status,
  textBlock,
  turnOf,
  user,
} from './endpoint.ts'

/** A turn that gets `reply`, and the assistant message that it goes back as. */
async function roundTrip(reply, options = {}, queryOptions = {}) {
  const { model, requests } = await endpoint([reply, says('Ok')], options)
  const turn = await collect(query(model, 'Hi', queryOptions))
  await collect(
    query(model, [user('Hi'), ...turn.messages, ...turn.toolCalls.map(({ id }) => result(id, 'Ok'))]),
  )
  return { turn, sent: requests[1].body.messages[1] }
}

const call = fragment({ index: 0, id: 'a', name: 'f', args: '{}' })

it('llama.cpp: no finish reason, and an overflow inside a 200', async () => {
  const turn = await turnOf(sse(delta({ reasoning_content: 'Hm' }), call, '[DONE]'))
  expect(turn).toMatchObject({ reason: 'unspecified', reasoning: 'Hm', toolCalls: [{ args: {} }] })
  const error = { code: 400, message: 'Context exceeded', type: 'exceed_context_size_error' }
  for (const reply of [sse({ error }), `error: ${JSON.stringify(error)}\n\n`])
    await expect(turnOf(reply)).rejects.toMatchObject({
      retryable: false,
      message: expect.stringContaining('Context exceeded'),
    })
})

it('vLLM: no finish reason, `reasoning`, and an error with no wrapper', async () => {
  const turn = await turnOf(sse(delta({ reasoning: 'Hm' }), delta({ content: 'Hi' }), '[DONE]'))
  expect(turn).toMatchObject({ reason: 'unspecified', reasoning: 'Hm', text: 'Hi' })
  await expect(turnOf(sse({ object: 'error', message: 'Too long', code: 400 }))).rejects.toThrow('Too long')
})

it('Ollama: an empty finish reason mid-stream, whole calls at index 0, then stop', async () => {
  const second = fragment({ index: 0, id: 'b', name: 'f', args: '{"n":2}' })
  const turn = await turnOf(
    sse(delta({ reasoning: 'Hm' }, ''), delta({ content: 'Hi' }, ''), call, second, finish('stop')),
  )
  expect(turn).toMatchObject({
    reason: 'tool_calls',
    text: 'Hi',
    toolCalls: [{ args: {} }, { args: { n: 2 } }],
  })
})

it('Ollama: a model that is not there', async () => {
  const reply = status(404, { error: { message: "model 'm' not found" } })
  await expect(turnOf(reply)).rejects.toThrow("404: model 'm' not found. Check the name")
})

it.each(['', sse('[DONE]'), sse(delta({ role: 'assistant' }))])(
  'LM Studio: %j is an overflow',
  async (reply) => {
    await expect(turnOf(reply)).rejects.toThrow(/empty reply.*context window/)
  },
)

it('OpenRouter: comments, and errors mid-stream', async () => {
  const start = `: OPENROUTER PROCESSING\n\n${sse(delta({ content: 'Hi' }))}`
  expect((await turnOf(start + sse(finish('stop')))).text).toBe('Hi')
  const failed = { ...finish('error'), error: { code: 'server_error', message: 'Provider left' } }
  await expect(turnOf(start + sse(failed))).rejects.toThrow('Provider left')
  await expect(turnOf(start + sse(finish('error')))).rejects.toThrow(/finish reason is "error"/)
})

it.each([true, false])(
  'OpenRouter: reasoning_details go back whole, with reasoning %s (M6)',
  async (reasoning) => {
    const detail = { type: 'reasoning.text', format: 'anthropic-claude-v1', index: 0 }
    const encrypted = { type: 'reasoning.encrypted', data: 'xyz', id: 'a', index: 1 }
    const reply = sse(
      delta({ reasoning: 'H', reasoning_details: [{ ...detail, text: 'H', signature: null }] }),
      delta({ reasoning: 'm', reasoning_details: [{ ...detail, text: 'm' }] }),
      delta({ reasoning_details: [{ ...detail, signature: 'sig' }] }),
      call,
      delta({ reasoning_details: [encrypted] }, 'tool_calls'),
    )
    const { turn, sent } = await roundTrip(reply, {}, { reasoning })
    expect(turn.reasoning).toBe(reasoning ? 'Hm' : '')
    expect(sent.reasoning_details).toEqual([{ ...detail, text: 'Hm', signature: 'sig' }, encrypted])
  },
)

it('DeepSeek: plain reasoning goes back only as a setting, and empty if there was none (M6)', async () => {
  const reply = sse(delta({ reasoning_content: 'Hm' }), call, finish('tool_calls'))
  const options = { reasoningField: 'reasoning_content' }
  expect(Object.keys((await roundTrip(reply)).sent)).toEqual(['role', 'content', 'tool_calls'])
  expect((await roundTrip(reply, options)).sent.reasoning_content).toBe('Hm')
  expect((await roundTrip(reply, options, { reasoning: false })).sent.reasoning_content).toBe('Hm')
  expect((await roundTrip(sse(call, finish('tool_calls')), options)).sent.reasoning_content).toBe('')
  const rawReason = 'insufficient_system_resource'
  expect(await turnOf(sse(delta({ content: 'H' }, rawReason)))).toMatchObject({ reason: 'other', rawReason })
})

it('Azure: its own key header, a query on the URL, and filter chunks', async () => {
  const filters = [
    { choices: [], prompt_filter_results: [] },
    { choices: [{ index: 0, content_filter_results: {} }] },
  ]
  const { url, requests } = await endpoint(sse(filters, delta({ content: 'Hi' }, 'stop'), filters, '[DONE]'))
  const baseUrl = `${url}/openai/deployments/d?api-version=2024-10-21`
  const model = createModel({ baseUrl, model: 'd', headers: { 'api-key': 'key' } })
  expect(await collect(query(model, 'Hi'))).toMatchObject({ text: 'Hi', reason: 'stop' })
  expect(requests[0].url).toBe('/openai/deployments/d/chat/completions?api-version=2024-10-21')
  expect(requests[0].headers['api-key']).toBe('key')
  expect(requests[0].headers).not.toHaveProperty('authorization')
})

it('Gemini: no index, stop after calls, and a signature in its own delta that goes back (M6)', async () => {
  const extra_content = { google: { thought_signature: 'sig' } }
  const { turn, sent } = await roundTrip(
    sse(
      fragment({ id: 'a', name: 'f', args: '{}' }),
      delta({ tool_calls: [{ extra_content }] }),
      fragment({ id: 'b', name: 'f', args: '{}' }),
      finish('stop'),
    ),
  )
  expect(turn.reason).toBe('tool_calls')
  expect(sent.tool_calls.map((written) => written.extra_content)).toEqual([extra_content, undefined])
})

it('Kimi: gets max_tokens and no temperature, and may leave out the space after `data:`', async () => {
  const body = await bodyOf('Hi', ANTHROPIC)
  expect([body.max_tokens, 'temperature' in body]).toEqual([2000, false])
  expect((await turnOf(message([textBlock('Hi')]).replaceAll(': ', ':'), ANTHROPIC)).text).toBe('Hi')
})

it("OpenRouter: the provider's own reason is in the error's metadata", async () => {
  const raw = JSON.stringify({ error: { message: 'Image too large' } })
  const error = { code: 400, message: 'Provider returned error', metadata: { raw } }
  for (const reply of [status(400, { error }), sse({ error })])
    await expect(turnOf(reply)).rejects.toThrow(/Provider returned error: Image too large$/)
})

it.each([
  [{ prompt_tokens: 20, completion_tokens: 151, total_tokens: 553 }, 533],
  [{ prompt_tokens: 20, total_tokens: 80 }, 60],
  [{ prompt_tokens: 20, completion_tokens: 5, total_tokens: 0 }, 5],
])('Gemini: reasoning that only the total counts is output, in %j', async (usage, outputTokens) => {
  const turn = await turnOf(sse({ ...delta({ content: 'Hi' }, 'stop'), usage }))
  expect(turn.usage).toMatchObject({ inputTokens: 20, outputTokens, totalTokens: 20 + outputTokens })
})

it.each([
  ['eos', 'tool_calls'],
  ['eos_token', 'tool_calls'],
  ['stop_sequence', 'tool_calls'],
  ['model_length', 'length'],
  ['abort', 'other'],
])('a call that ends with the finish reason %s reads as %s', async (rawReason, reason) => {
  expect(await turnOf(sse(call, finish(rawReason)))).toMatchObject({ reason, rawReason })
})

it('Anthropic: a signature is replaced by a later one, as in the official client', async () => {
  const block = [
    { type: 'thinking', thinking: 'Hm', signature: 'sig' },
    { type: 'signature_delta', signature: 'sig' },
  ]
  const { model, requests } = await endpoint(message([block, textBlock('Hi')]), ANTHROPIC)
  const turn = await collect(query(model, 'Hi'))
  await collect(query(model, [user('Hi'), ...turn.messages, user('More')]))
  expect(requests[1].body.messages[1].content[0].signature).toBe('sig')
})

it.each([
  ['authentication_error', 401],
  ['billing_error', 402],
  ['not_found_error', 404],
])('Anthropic: %s inside a stream has status %i', async (type, code) => {
  const reply = sse({ type: 'error', error: { type, message: 'No' } })
  await expect(turnOf(reply, ANTHROPIC)).rejects.toMatchObject({ status: code, retryable: false })
})

it('a gateway to Claude: cached tokens that only the total counts are input', async () => {
  const usage = { prompt_tokens: 20, completion_tokens: 5, total_tokens: 925, cache_read_input_tokens: 900 }
  const turn = await turnOf(sse({ ...delta({ content: 'Hi' }, 'stop'), usage }))
  expect(turn.usage).toMatchObject({ inputTokens: 920, cachedInputTokens: 900, outputTokens: 5 })
})
