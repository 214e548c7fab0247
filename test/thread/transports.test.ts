import { AbstractAgent, FilterToolCallsMiddleware, HttpAgent } from '@ag-ui/client'
import { agentTransport, createThread, mapEvents } from 'runwire'
import { Observable } from 'rxjs'
import { describe, expect, it, onTestFinished } from 'vitest'
import { serveNode } from '../support/serve.ts'
import { call, contents, replies, run, started, text, toSse } from './support.ts'

it('mapEvents keeps, replaces, multiplies and drops events', async () => {
  const shout = mapEvents((event) => {
    if (event.delta === 'secret') return null
    if (event.delta === 'twice') return [event, event]
    if (event.delta === 'loud') return { ...event, delta: 'LOUD' }
  })
  const thread = createThread({
    transport: shout(replies(run(text('m', 'a', 'secret', 'twice', 'loud')))),
    strict: true,
  })
  await thread.run()
  expect(contents(thread.getSnapshot())).toEqual(['atwicetwiceLOUD'])
})

describe('agentTransport', () => {
  const agentOf = (subscribe) =>
    Object.assign(new (class extends AbstractAgent {})(), { run: () => new Observable(subscribe) })

  it('runs an agent behind its own middleware', async () => {
    const agent = agentOf((observer) => {
      for (const event of run(text('m', 'Hello'), call('c', 'hidden'))) observer.next(event)
      observer.complete()
    }).use(new FilterToolCallsMiddleware({ disallowedToolCalls: ['hidden'] }))
    const thread = createThread({ transport: agentTransport(agent), strict: true })
    await thread.run()
    expect([thread.getSnapshot().status, thread.getSnapshot().messages]).toEqual([
      'ready',
      [{ id: 'm', role: 'assistant', content: 'Hello' }],
    ])
  })

  it('keeps what came before an error', async () => {
    const agent = agentOf((observer) => {
      for (const event of [started(), ...text('m', 'Hel')]) observer.next(event)
      observer.error(new Error('Lost'))
    })
    const thread = createThread({ transport: agentTransport(agent) })
    expect((await thread.run()).outcome.error.message).toContain('Lost')
    expect(contents(thread.getSnapshot())).toEqual(['Hel'])
  })

  it('stops an HttpAgent, which can then run again', async () => {
    const closed = []
    let count = 0
    const server = await serveNode((_, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).on('close', () => closed.push(true))
      if (count++ === 0) response.write(toSse([started()]))
      else response.end(toSse(run(text('m', 'Back'))))
    })
    onTestFinished(server.close)
    const thread = createThread({ transport: agentTransport(new HttpAgent({ url: server.url })) })
    void thread.run()
    await expect.poll(() => thread.getSnapshot().status).toBe('streaming')
    thread.stop()
    await expect.poll(() => closed).toEqual([true])
    await thread.run()
    expect(contents(thread.getSnapshot())).toEqual(['Back'])
  })
})
