import { collect, createModel, query } from 'runwire/model'
import { describe, expect, it } from 'vitest'
import { bodyOf, endpoint, says, status, user } from './endpoint.ts'

describe('a prompt', () => {
  it('may be one message', async () => {
    expect((await bodyOf({ role: 'user', content: 'Hi' })).messages).toEqual([
      { role: 'user', content: 'Hi' },
    ])
  })

  const call = { id: '1', type: 'function', function: { name: 'f', arguments: '{}' } }
  it.each([
    [undefined, /must be text, content parts or messages/],
    [['a'], /prompt\[0] must be an object. Write text as/],
    [[user('q'), 'a'], /prompt\[1] must be a message/],
    [[user('q'), { role: 'model', content: 'a' }], /prompt\[1].role must be one of user, assistant/],
    [[user('q'), { role: 'assistant', content: null, tool_calls: [call] }], /prompt\[1].*to toolCalls/],
    [[user('q'), { role: 'assistant', toolCalls: [{ id: '1', name: 'f' }] }], /prompt\[1].toolCalls must/],
    [[user('q'), { role: 'tool', tool_call_id: '1', content: '42' }], /prompt\[1] needs a toolCallId/],
    [[user([{ type: 'image_url', image_url: { url: 'x' } }])], /prompt\[0].content\[0].*type: 'image'/],
    [[{ role: 'user' }], /prompt\[0].content must be a string or a list/],
  ])('is refused as %j', async (prompt, message) => {
    await expect(bodyOf(prompt)).rejects.toMatchObject({
      name: 'TypeError',
      message: expect.stringMatching(message),
    })
  })
})

describe('headers and apiKey', () => {
  it.each([[new Headers({ 'X-N': '1' })], [new Map([['x-n', '1']])], [[['x-n', '1']]], [{ 'x-n': 1 }]])(
    'may be %o and null',
    async (headers) => {
      const { model, requests } = await endpoint(says('Ok'), { headers, apiKey: null })
      await collect(query(model, 'Hi'))
      expect([requests[0].headers['x-n'], requests[0].headers.authorization]).toEqual(['1', undefined])
    },
  )

  it('are hidden in an error if they came in a Headers', async () => {
    const headers = new Headers({ 'api-key': 'SECRETSECRET' })
    const { model } = await endpoint(status(401, 'Bad key SECRETSECRET'), { headers })
    await expect(collect(query(model, 'Hi'))).rejects.toThrow('Bad key [hidden]')
  })

  it.each([
    [{ headers: () => ({}) }, /not a function/],
    [{ headers: Promise.resolve({}) }, /or a promise/],
    [{ headers: { a: () => 'b' } }, /Each value in headers/],
    [{ apiKey: () => 'key' }, /apiKey must be a string/],
  ])('are refused as %o', (options, message) => {
    expect(() => createModel({ preset: 'ollama', model: 'm', ...options })).toThrow(message)
  })
})
