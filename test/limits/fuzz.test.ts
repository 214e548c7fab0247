import fc from 'fast-check'
import { createHandler } from 'runwire/server'
import { expect, it } from 'vitest'
import { misfield, validRun } from '../thread/generators.ts'
import { afterBytes, afterRun, call, channel, setUp, started, toSse } from '../thread/support.ts'

const holds = (numRuns, ...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 20270104, numRuns })
const pieces = (...units) =>
  fc.array(fc.constantFrom(...units), { maxLength: 14 }).map((parts) => parts.join(''))

it('a response with damaged bytes ends in an outcome, with no fault of our own', () =>
  holds(
    400,
    validRun,
    fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 }),
    async (events, damage) => {
      const bytes = Buffer.from(toSse(events))
      for (const [at, byte] of damage) bytes[at % bytes.length] = byte
      const { status, error, messages } = await afterBytes([bytes])
      expect(['ready', 'error']).toContain(status)
      expect(error?.cause).toBeUndefined()
      expect(new Set(messages.map(({ id }) => id)).size).toBe(messages.length)
    },
  ))

it('arguments that are cut anywhere are an object, and whole ones equal JSON.parse', async () => {
  // The reader loads with the first call that streams.
  const first = channel()
  const { thread, now } = setUp([first])
  void thread.run()
  await first.send(started(), call('c', 'f', '{"a":"b').slice(0, 2))
  await expect.poll(() => now().toolCalls.get('c')?.args).toEqual({ a: 'b' })
  thread.stop()

  await holds(300, fc.dictionary(fc.string(), fc.jsonValue()), fc.nat(), async (value, pick) => {
    const json = JSON.stringify(value)
    const [open, front, back, close] = call('c', 'f', [
      json.slice(0, pick % json.length),
      json.slice(pick % json.length),
    ])
    const cut = (await afterRun([started(), open, front])).toolCalls.get('c')
    expect([cut.status, Object.getPrototypeOf(cut.args)]).toEqual(['incomplete', Object.prototype])
    expect(Object.keys(value)).toEqual(expect.arrayContaining(Object.keys(cut.args)))
    const whole = (await afterRun([started(), open, front, back, close])).toolCalls.get('c')
    expect(JSON.stringify(whole.args)).toBe(json)
  })
})

it('any Accept header and any damaged request gets a stream or a refusal with a code', () => {
  const handler = createHandler((run) => run.say(run.userText || 'Hi'), { onWarning() {} })
  const accept = pieces('text/event-stream', '*/*', 'text/*', ';', ',', 'q=', '0', '.', '5', ' ', '"')
  const messages = [
    {
      id: 'a',
      role: 'assistant',
      toolCalls: [{ id: 'c', type: 'function', function: { name: 'f', arguments: '{}' } }],
    },
    {
      id: 'u',
      role: 'user',
      content: [
        { type: 'text', text: 'Hi' },
        { type: 'image', source: { type: 'url', value: '/a' } },
      ],
    },
  ]
  const input = {
    threadId: 't',
    runId: 'r',
    messages,
    tools: [{ name: 'f', description: '' }],
    resume: [{ interruptId: 'i', status: 'resolved' }],
  }
  return holds(600, fc.oneof(accept, fc.constant('*/*')), misfield, async (header, spoil) => {
    const headers = { accept: header, 'content-type': 'application/json' }
    const response = await handler(
      new Request('http://127.0.0.1/', { method: 'POST', headers, body: JSON.stringify(spoil(input).event) }),
    )
    expect([200, 400, 406]).toContain(response.status)
    expect(await response.text()).toMatch(
      response.ok ? /"RUN_FINISHED".*\n\n$/ : /^\{"code":"\w+","message":/,
    )
  })
})
