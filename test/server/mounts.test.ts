import compression from 'compression'
import express from 'express'
import { Hono } from 'hono'
import { toNodeHandler } from 'srvx/node'
import { describe, expect, it, onTestFinished } from 'vitest'
import { createHandler, memoryRunLog } from 'runwire/server'
import { serveNode } from '../support/serve.ts'
import { aborted, gate, input, post, reading } from './support.ts'

const MOUNTS = {
  'plain Node': (handler) => toNodeHandler(handler),
  'Express with compression': (handler) =>
    express()
      .use(compression({ threshold: 0 }))
      .all('/agent', toNodeHandler(handler))
      .use(express.json()),
  Hono: (handler) => toNodeHandler(new Hono().all('/agent', (c) => handler(c.req.raw)).fetch),
}

describe.each(Object.entries(MOUNTS))('mounted on %s', (_, mount) => {
  async function start(options) {
    const stopped = gate()
    const agent = async (run) => {
      await run.say('first')
      await aborted(run.signal).then(stopped.open)
    }
    const server = await serveNode(mount(createHandler(agent, { heartbeatMs: 20, ...options })))
    onTestFinished(server.close)
    const url = `${server.url}/agent`
    const response = await fetch(url, post(input(), { 'accept-encoding': 'gzip' }))
    return { url, response, stopped: stopped.opened }
  }

  it('W5: sends events and heartbeats while the agent runs, and hears a disconnect', async () => {
    const { response, stopped } = await start()
    expect(response.headers.get('content-encoding')).toBeNull()
    const body = reading(response)
    await body.until(/first[^]*keep-alive[^]*keep-alive/)
    await body.leave()
    await stopped
  })

  it('rejoins a silent run and stops it', async () => {
    const { url, response } = await start({ runLog: memoryRunLog(), heartbeatMs: 0 })
    const headers = { 'runwire-run': response.headers.get('runwire-run') }
    await response.body.cancel()
    const rest = await fetch(url, { headers: { ...headers, 'last-event-id': '4' } })
    expect((await fetch(url, { method: 'DELETE', headers })).status).toBe(204)
    expect(await rest.text()).toMatch(/^id: 5\ndata: .*"cancelled"/m)
  })
})

it('names the cause when a body parser got there first', async () => {
  const server = await serveNode(
    express()
      .use(express.json())
      .use(toNodeHandler(createHandler(() => {}))),
  )
  onTestFinished(server.close)
  expect(await (await fetch(server.url, post())).text()).toMatch(/before any body parser/)
})
