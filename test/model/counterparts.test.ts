import Anthropic from '@anthropic-ai/sdk'
import { LLMock } from '@copilotkit/aimock'
import OpenAI from 'openai'
import { createThread, httpTransport } from 'runwire'
import { collect, createModel, modelAgent, query } from 'runwire/model'
import { createHandler } from 'runwire/server'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { serve } from '../support/serve.ts'
import { spyTool } from './chat.ts'
import { ANTHROPIC, delta, finish, fragment, messageEvents, sse, textBlock, toolBlock } from './endpoint.ts'

const mock = new LLMock({ host: '127.0.0.1', port: 0, strict: true, chunkSize: 3 })
const toolCalls = [
  { name: 'weather', arguments: '{"city":"Zürich"}' },
  { name: 'locate', arguments: '{}' },
]

beforeAll(async () => {
  mock.on({ hasToolResult: true }, { content: 'Sunny, 21 °C.' })
  mock.onMessage('weather', { toolCalls, reasoning: 'I need tools.', reasoningSignature: 'sig' })
  mock.onMessage('both', { content: 'Let me look.', toolCalls })
  mock.onMessage('poem', { content: 'Roses\n\nare "red" 🌹', reasoning: 'Rhyme.' })
  mock.onMessage('long', { content: 'Once upon', finishReason: 'length' })
  await mock.start()
})
afterAll(() => mock.stop())

const PROTOCOLS = { openai: {}, anthropic: { ...ANTHROPIC, thinking: 1024 } }
const modelOn = (protocol, rest = {}) =>
  createModel({ baseUrl: `${mock.url}/v1`, model: 'm', ...PROTOCOLS[protocol], ...rest })

it.each(['openai', 'anthropic'])(
  '%s: a tool loop, on both sides, runs over HTTP against aimock',
  async (protocol) => {
    const [weather, locate] = [spyTool('weather'), spyTool('locate')]
    const server = await serve(createHandler(modelAgent({ model: modelOn(protocol), tools: [weather] })))
    onTestFinished(server.close)
    const thread = createThread({
      transport: httpTransport({ url: server.url }),
      tools: [locate],
      strict: true,
    })
    await thread.sendMessage('weather')
    const { error, messages } = thread.getSnapshot()
    expect([error, messages.at(-1).content]).toEqual([undefined, 'Sunny, 21 °C.'])
    expect(weather.execute.mock.calls.map(([args]) => args)).toEqual([{ city: 'Zürich' }])
    const results = mock
      .getRequests()
      .at(-1)
      .body.messages.filter(({ role }) => role === 'tool')
    expect(results.map(({ content }) => content)).toEqual(['weather ran', 'locate ran'])
  },
)

it("aimock's strict mode refuses that loop without the signed thinking", async () => {
  const agent = modelAgent({ model: modelOn('anthropic') })
  const errors = []
  const server = await serve(createHandler(agent, { onError: (error) => errors.push(error) }))
  onTestFinished(server.close)
  const tools = [spyTool('weather'), spyTool('locate')]
  const thread = createThread({ transport: httpTransport({ url: server.url }), tools, sendReasoning: false })
  await thread.sendMessage('weather')
  expect(thread.getSnapshot().error.message).toBe('The model answered 400.')
  expect(errors[0].message).toMatch(/400.*thinking/s)
})

describe('the official clients read the same bytes as we do', () => {
  const request = { model: 'm', max_tokens: 2000, messages: [{ role: 'user', content: 'Hi' }] }
  const replaying = (bytes) => async () =>
    new Response(bytes, { headers: { 'content-type': 'text/event-stream' } })

  const official = {
    async openai(fetch) {
      const client = new OpenAI({ apiKey: 'none', baseURL: mock.url, fetch })
      const { choices, usage } = await client.chat.completions.stream(request).finalChatCompletion()
      const { content, tool_calls = [] } = choices[0].message
      return {
        text: content ?? '',
        calls: tool_calls.map(({ id, function: call }) => [id, call.name, JSON.parse(call.arguments)]),
        usage: [usage.prompt_tokens, usage.completion_tokens],
        rawReason: choices[0].finish_reason,
      }
    },
    async anthropic(fetch) {
      const client = new Anthropic({ apiKey: 'none', baseURL: mock.url, fetch })
      const { content, usage, stop_reason } = await client.messages.stream(request).finalMessage()
      return {
        text: content.map((block) => block.text ?? '').join(''),
        calls: content
          .filter(({ type }) => type === 'tool_use')
          .map(({ id, name, input }) => [id, name, input]),
        usage: [usage.input_tokens + (usage.cache_read_input_tokens ?? 0), usage.output_tokens],
        rawReason: stop_reason,
      }
    },
  }

  async function compare(protocol, bytes) {
    const turn = await collect(query(modelOn(protocol, { fetch: replaying(bytes) }), 'Hi'))
    expect({
      text: turn.text,
      calls: turn.toolCalls.map(({ id, name, args }) => [id, name, args]),
      usage: [turn.usage.inputTokens, turn.usage.outputTokens],
      rawReason: turn.rawReason,
    }).toEqual(await official[protocol](replaying(bytes)))
  }

  const cases = ['openai', 'anthropic'].flatMap((protocol) =>
    ['weather', 'both', 'poem', 'long'].map((prompt) => [protocol, prompt]),
  )

  it.each(cases)('%s: aimock\'s "%s"', async (protocol, prompt) => {
    let bytes
    const record = async (url, init) => new Response((bytes = await (await fetch(url, init)).arrayBuffer()))
    await collect(query(modelOn(protocol, { fetch: record }), prompt))
    await compare(protocol, bytes)
  })

  it('openai: interleaved calls', () =>
    compare(
      'openai',
      sse(
        delta({ role: 'assistant', content: 'Hi' }),
        ['a', 'b'].map((id, index) => fragment({ index, id, type: 'function', name: 'f', args: '{"n":' })),
        [1, 0].map((index) => fragment({ index, args: `${index}}` })),
        finish('tool_calls'),
        { id: 'chunk', choices: [], usage: { prompt_tokens: 9, completion_tokens: 4 } },
        '[DONE]',
      ),
    ))

  it('anthropic: cached input, and a call with no arguments', () => {
    const blocks = [textBlock('H', 'i'), toolBlock('a', 'f'), toolBlock('b', 'f', '{"n"', ':1}')]
    return compare('anthropic', sse(messageEvents(blocks, 'tool_use', { cache_read_input_tokens: 7 })))
  })
})
