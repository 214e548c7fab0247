import { defineTool } from 'runwire'
import { collect, createModel, modelFromEnv, query } from 'runwire/model'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { ANTHROPIC, bodyOf, called, endpoint, message, result, says, textBlock, user } from './endpoint.ts'

/** The request that a model makes, caught before it leaves the process. */
async function caught(make) {
  let request
  const fetch = async (url, init) => {
    request = { url, headers: init.headers, body: JSON.parse(init.body) }
    return new Response(url.includes('/messages') ? message([textBlock('Ok')]) : says('Ok'))
  }
  await collect(query(make(fetch), 'Hi'))
  return request
}

describe('settings', () => {
  it.each([
    [{ model: ' ' }, /model must/],
    [{ protocol: 'gemini' }, /protocol must/],
    [{ baseUrl: undefined }, /baseUrl, or a preset/],
    [{ baseUrl: 'localhost:1234/v1' }, /http:\/\/ or https:\/\//],
    [{ baseUrl: 'ftp://example.test' }, /http:\/\/ or https:\/\//],
    [{ baseUrl: 'https://me:hunter2@example.test' }, /credentials/],
    [{ preset: 'toString' }, /preset must be one of/],
    [{ temperature: 2.1 }, /temperature/],
    [{ temperature: Number.NaN }, /temperature/],
    [{ maxTokens: 0 }, /maxTokens/],
    [{ idleTimeoutMs: 0 }, /idleTimeoutMs/],
    [{ retry: { attempts: 0 } }, /attempts/],
    [{ headers: { 'Authorization: hunter2': '' } }, /header "Authorization"/],
    [{ apiKey: 'hunter2\nx' }, /header "authorization"/],
    [{ protocol: 'anthropic' }, /requires maxTokens/],
    [{ ...ANTHROPIC, thinking: 1000 }, /at least 1024/],
    [{ ...ANTHROPIC, thinking: 2000 }, /below maxTokens/],
    [{ thinking: 'adaptive' }, /anthropic protocol/],
  ])('refuses %j at once, and quotes no secret', (options, why) => {
    const make = () => createModel({ baseUrl: 'https://example.test/v1', model: 'm', ...options })
    expect(make).toThrow(why)
    expect(make).not.toThrow(/hunter2/)
  })

  it.each([
    [{ preset: 'lmstudio' }, 'http://localhost:1234/v1/chat/completions'],
    [{ preset: 'ollama' }, 'http://localhost:11434/v1/chat/completions'],
    [{ preset: 'llamacpp' }, 'http://localhost:8080/v1/chat/completions'],
    [{ preset: 'vllm', ...ANTHROPIC }, 'http://localhost:8000/v1/messages'],
    [{ preset: 'vllm', baseUrl: 'https://example.test/v1/' }, 'https://example.test/v1/chat/completions'],
    [{ baseUrl: 'https://example.test/v1/chat/completions' }, 'https://example.test/v1/chat/completions'],
  ])('%j is at %s', async (options, url) => {
    expect((await caught((fetch) => createModel({ model: 'm', fetch, ...options }))).url).toBe(url)
  })

  it('reads a model from the environment', async () => {
    const env = {
      RUNWIRE_BASE_URL: 'https://example.test/v1',
      RUNWIRE_MODEL: 'big',
      RUNWIRE_API_KEY: 'key',
      RUNWIRE_PROTOCOL: 'anthropic',
      RUNWIRE_MAX_TOKENS: '99',
    }
    expect(await caught((fetch) => modelFromEnv(env, { fetch, maxTokens: 1 }))).toMatchObject({
      url: 'https://example.test/v1/messages',
      headers: { 'x-api-key': 'key' },
      body: { model: 'big', max_tokens: 99 },
    })
    expect(modelFromEnv({ RUNWIRE_MODEL: '' })).toBeUndefined()
    expect(() => modelFromEnv({ RUNWIRE_MODEL: 'big' })).toThrow(/Set both/)
  })
})

describe('the bytes sent', () => {
  it('OpenAI: holds nothing that was not set (M7)', async () => {
    const { model, requests } = await endpoint(says('Ok'), { apiKey: '' })
    await collect(query(model, 'Hi', { tools: [], system: '', toolChoice: 'auto' }))
    expect(requests[0].url).toBe('/v1/chat/completions')
    expect(requests[0].headers).not.toHaveProperty('authorization')
    expect(requests[0].raw).toBe(
      '{"model":"m","messages":[{"role":"user","content":"Hi"}],"stream":true,"stream_options":{"include_usage":true}}',
    )
  })

  it('Anthropic: holds nothing that was not set', async () => {
    const { model, requests } = await endpoint(message([textBlock('Ok')]), { ...ANTHROPIC, apiKey: 'key\n' })
    await collect(query(model, 'Hi', { tools: [] }))
    expect(requests[0].url).toBe('/v1/messages')
    expect(requests[0].headers).toMatchObject({ 'x-api-key': 'key', 'anthropic-version': '2023-06-01' })
    expect(requests[0].headers).not.toHaveProperty('authorization')
    expect(requests[0].raw).toBe(
      '{"model":"m","max_tokens":2000,"messages":[{"role":"user","content":[{"type":"text","text":"Hi"}]}],"stream":true}',
    )
  })

  it('lets headers replace or remove defaults, in any case', async () => {
    const headers = { 'X-API-Key': null, Authorization: 'Bearer other', 'Anthropic-Version': '2026-10-21' }
    const { model, requests } = await endpoint(message([textBlock('Ok')]), {
      ...ANTHROPIC,
      apiKey: 'key',
      headers,
    })
    await collect(query(model, 'Hi'))
    expect(requests[0].headers).toMatchObject({
      authorization: 'Bearer other',
      'anthropic-version': '2026-10-21',
    })
    expect(requests[0].headers).not.toHaveProperty('x-api-key')
  })

  it('sends the key as a bearer token', async () => {
    const { model, requests } = await endpoint(says('Ok'), { apiKey: 'key' })
    await collect(query(model, 'Hi'))
    expect(requests[0].headers.authorization).toBe('Bearer key')
  })

  it('makes the rest settings (M7)', async () => {
    const body = { stream_options: undefined, top_p: 0.5 }
    const options = { maxTokens: 7, maxTokensField: 'max_completion_tokens', temperature: 0, body }
    expect(await bodyOf('Hi', options)).toEqual({
      model: 'm',
      messages: [{ role: 'user', content: 'Hi' }],
      stream: true,
      max_completion_tokens: 7,
      temperature: 0,
      top_p: 0.5,
    })
    expect((await bodyOf('Hi', { maxTokens: 7 })).max_tokens).toBe(7)
    expect((await bodyOf('Hi', { ...ANTHROPIC, thinking: 'adaptive' })).thinking).toEqual({
      type: 'adaptive',
    })
    expect((await bodyOf('Hi', { ...ANTHROPIC, thinking: 1024 })).thinking).toEqual({
      type: 'enabled',
      budget_tokens: 1024,
    })
  })

  it('declares tools from a Standard Schema, JSON Schema or nothing', async () => {
    const schema = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] }
    const tools = [
      defineTool({ name: 'a', description: 'A', parameters: z.object({ city: z.string() }) }),
      defineTool({ name: 'b', description: 'B', parameters: schema }),
      defineTool({ name: 'c', description: 'C' }),
    ]
    const schemas = [schema, schema, { type: 'object', properties: {} }]
    const options = { tools, toolChoice: { name: 'b' } }
    const openai = await bodyOf('Hi', {}, options)
    expect(openai.tools).toEqual(
      tools.map(({ name, description }, at) => ({
        type: 'function',
        function: { name, description, parameters: schemas[at] },
      })),
    )
    expect(openai.tool_choice).toEqual({ type: 'function', function: { name: 'b' } })
    const anthropic = await bodyOf('Hi', { ...ANTHROPIC, thinking: 1024 }, options)
    expect(anthropic.tools).toEqual(
      tools.map(({ name, description }, at) => ({ name, description, input_schema: schemas[at] })),
    )
    expect(anthropic.tool_choice).toEqual({ type: 'tool', name: 'b' })
    expect(anthropic).not.toHaveProperty('thinking')
    await expect(bodyOf('Hi', {}, { tools: [{ name: 'a b', description: '' }] })).rejects.toThrow(
      /"a b" must be/,
    )
  })
})

describe('history', () => {
  const untidy = [
    { role: 'system', content: 'Late rule' },
    user('One'),
    { role: 'assistant', content: '' },
    { role: 'reasoning', content: 'Stopped while thinking' },
    user('Two'),
    { role: 'developer', content: 'Developer rule' },
    called('a', 'find', '{"q":1}'),
    called('b:0', 'find', '{"q":'),
    { role: 'activity', activityType: 'plan', content: {} },
    { role: 'assistant', content: 'Looking' },
    { ...result('b:0', ''), error: 'Bad JSON' },
    result('stray', 'Nobody asked'),
    result('a', 'Found'),
    user(' '),
    user('Three'),
  ]

  it('OpenAI: one system message, no doubled turn, calls together and then their results (M7, L4)', async () => {
    const call = (id, text) => ({ id, type: 'function', function: { name: 'find', arguments: text } })
    expect((await bodyOf(untidy, {}, { system: 'First' })).messages).toEqual([
      { role: 'system', content: 'First\n\nLate rule\n\nDeveloper rule' },
      { role: 'user', content: 'One\n\nTwo' },
      { role: 'assistant', content: 'Looking', tool_calls: [call('a', '{"q":1}'), call('b:0', '{}')] },
      { role: 'tool', tool_call_id: 'a', content: 'Found' },
      { role: 'tool', tool_call_id: 'b:0', content: 'Error: Bad JSON' },
      { role: 'user', content: 'Three' },
    ])
  })

  it('Anthropic: the same, with the results opening one user message', async () => {
    const text = (value) => ({ type: 'text', text: value })
    const body = await bodyOf(untidy, ANTHROPIC, { system: 'First' })
    expect(body.system).toBe('First\n\nLate rule\n\nDeveloper rule')
    expect(body.messages).toEqual([
      { role: 'user', content: [text('One'), text('Two')] },
      {
        role: 'assistant',
        content: [
          text('Looking'),
          { type: 'tool_use', id: 'a', name: 'find', input: { q: 1 } },
          { type: 'tool_use', id: 'b_3a0', name: 'find', input: {} },
        ],
      },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: 'a', content: 'Found' },
          { type: 'tool_result', tool_use_id: 'b_3a0', content: 'Error: Bad JSON', is_error: true },
          text('Three'),
        ],
      },
    ])
  })

  it('gives an unanswered call a result, and sends empty content beside calls', async () => {
    const { messages } = await bodyOf([user('One'), called('a', 'find'), user('Two')])
    expect(messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'user'])
    expect(messages[1].content).toBe('')
    expect(messages[2]).toMatchObject({ tool_call_id: 'a', content: expect.stringMatching(/\w/) })
  })

  it('refuses a prompt with nothing in it', async () => {
    await expect(bodyOf(' ')).rejects.toThrow(/no message/)
  })
})

describe('attachments', () => {
  const part = (type, source, metadata) => ({ type, source, metadata })
  const parts = [
    { type: 'text', text: 'Look' },
    part('image', { type: 'url', value: 'https://example.test/a.png' }, { detail: 'low' }),
    part('image', { type: 'data', value: 'AAAA', mimeType: 'image/png' }),
    part('image', { type: 'url', value: 'data:image/webp;base64,BBBB' }, { detail: 'high' }),
    part('document', { type: 'data', value: 'CCCC', mimeType: 'application/pdf' }, { filename: 'a.pdf' }),
    part('document', { type: 'data', value: 'aMOp', mimeType: 'text/plain' }, { filename: 'a.txt' }),
    part('audio', { type: 'data', value: 'DDDD', mimeType: 'audio/wav' }),
  ]
  const textFile = { type: 'text', text: 'Attached file "a.txt":\nhé' }

  it('go to OpenAI as parts', async () => {
    expect((await bodyOf(parts)).messages[0].content).toEqual([
      { type: 'text', text: 'Look' },
      { type: 'image_url', image_url: { url: 'https://example.test/a.png', detail: 'low' } },
      { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
      { type: 'image_url', image_url: { url: 'data:image/webp;base64,BBBB', detail: 'high' } },
      { type: 'file', file: { filename: 'a.pdf', file_data: 'data:application/pdf;base64,CCCC' } },
      textFile,
      { type: 'input_audio', input_audio: { data: 'DDDD', format: 'wav' } },
    ])
  })

  it('go to Anthropic as blocks, and the model hears of what was left out', async () => {
    expect((await bodyOf(parts, ANTHROPIC)).messages[0].content).toEqual([
      { type: 'text', text: 'Look' },
      { type: 'image', source: { type: 'url', url: 'https://example.test/a.png' } },
      { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
      { type: 'image', source: { type: 'base64', media_type: 'image/webp', data: 'BBBB' } },
      { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: 'CCCC' } },
      textFile,
      { type: 'text', text: expect.stringContaining('audio is left out') },
    ])
  })

  it("never name a provider's file, or one on the model server's disk", async () => {
    const named = [
      part('image', { type: 'file', value: 'mine' }),
      part('image', { type: 'url', value: 'file:///mine' }),
    ]
    expect(JSON.stringify(await bodyOf(named))).not.toContain('mine')
  })

  it("stay in a tool's result only where the protocol has room", async () => {
    const history = [user('Hi'), called('a', 'shoot'), result('a', parts.slice(0, 2))]
    expect((await bodyOf(history)).messages[2].content).toBe('Look')
    expect((await bodyOf(history, ANTHROPIC)).messages[2].content[0].content).toEqual([
      { type: 'text', text: 'Look' },
      { type: 'image', source: { type: 'url', url: 'https://example.test/a.png' } },
    ])
  })
})
