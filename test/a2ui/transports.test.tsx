// @vitest-environment jsdom
import { Message, Part, Role } from '@a2a-js/sdk'
import { ClientFactory } from '@a2a-js/sdk/client'
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server'
import { UserBuilder, jsonRpcHandler } from '@a2a-js/sdk/server/express'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { cleanup, fireEvent, render, screen } from '@testing-library/react'
import express from 'express'
import {
  A2UI_MIME_TYPE,
  createSurfaceStore,
  mcpLayoutUri,
  mcpMeta,
  readA2a,
  readMcp,
  rendererMetadata,
  toA2aPart,
  toMcpCall,
} from 'runwire/a2ui'
import { Surface } from 'runwire/a2ui/react'
import { afterEach, expect, it, onTestFinished } from 'vitest'
import { z } from 'zod'
import { serveNode } from '../support/serve.ts'
import { create, form, put, text, write } from './helpers.ts'

afterEach(cleanup)

const thanks = (name) => put([text('echo', `Thanks, ${name}`)])

async function fillAndSend(store) {
  render(<Surface store={store} />)
  fireEvent.change(screen.getByLabelText('Name'), { target: { value: 'Ada' } })
  fireEvent.click(screen.getByRole('button', { name: 'Send' }))
  await expect.poll(() => document.body.textContent).toContain('Thanks, Ada')
}

it('makes the round trip over A2A', async () => {
  const app = express()
  const server = await serveNode(app)
  onTestFinished(() => server.close())
  const card = {
    name: 'Forms',
    supportedInterfaces: [{ url: server.url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { extensions: [] },
    defaultInputModes: [],
    defaultOutputModes: [],
    skills: [],
  }
  const received = []
  const executor = {
    async execute({ userMessage, contextId }, bus) {
      received.push(userMessage)
      const action = userMessage.parts[0].content.value.action
      const data = action
        ? [thanks(action.context.name)]
        : [create({ sendDataModel: true }), ...form().slice(1)]
      const parts = [
        { text: 'Here' },
        { data: { other: 1 } },
        { data, metadata: { mimeType: A2UI_MIME_TYPE } },
      ]
      bus.publish(
        AgentEvent.message(
          Message.fromJSON({ messageId: `${received.length}`, contextId, role: Role.ROLE_AGENT, parts }),
        ),
      )
      bus.finished()
    },
    cancelTask: async () => {},
  }
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor)
  app.use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))

  const client = await new ClientFactory().createFromAgentCard(card)
  const send = async (part) => {
    const message = {
      ...Message.fromJSON({ messageId: crypto.randomUUID(), role: Role.ROLE_USER }),
      parts: [Part.fromJSON(part)],
      metadata: rendererMetadata(store),
    }
    return readA2a(await client.sendMessage({ message }))
  }
  const store = createSurfaceStore({ onMessage: (message) => send(toA2aPart(message)) })
  store.apply(await send({ text: 'A form, please' }))
  await fillAndSend(store)
  expect(received.map(({ metadata }) => metadata.a2uiClientDataModel?.surfaces)).toEqual([
    undefined,
    { s: { name: 'Ada' } },
  ])
  expect(received[0].metadata.a2uiClientCapabilities['v0.9'].supportedCatalogIds).toContain(
    create().createSurface.catalogId,
  )
})

it('reads A2A 0.3 tasks and stream events, but not their history', () => {
  const part = (data) => ({ kind: 'data', data, metadata: { mimeType: 'application/json+a2ui' } })
  const task = {
    kind: 'task',
    artifacts: [{ parts: [part(create())] }],
    status: { message: { parts: [part(write('/a', 1))] } },
    history: [{ parts: [part(write('/old', 1))] }],
  }
  expect(readA2a({ result: task })).toEqual([create(), write('/a', 1)])
  expect(readA2a({ payload: { $case: 'artifactUpdate', value: { artifact: task.artifacts[0] } } })).toEqual([
    create(),
  ])
})

it('makes the round trip over MCP', async () => {
  const received = []
  const resource = (messages) => ({
    uri: 'a2ui://form',
    mimeType: A2UI_MIME_TYPE,
    text: JSON.stringify(messages),
  })
  const result = (messages) => ({
    content: [
      { type: 'text', text: 'Here' },
      { type: 'resource', resource: resource(messages) },
    ],
  })
  const mcp = new McpServer({ name: 'forms', version: '1' })
  mcp.registerResource('form', 'a2ui://form', {}, () => ({ contents: [resource(form().slice(0, 2))] }))
  mcp.registerTool('open', { _meta: { 'org.a2ui/ui': { resourceUri: 'a2ui://form' } } }, () =>
    result([write('/name', 'Zoë')]),
  )
  mcp.registerTool(
    'a2ui_action',
    { inputSchema: { context: z.object({ name: z.string() }) } },
    ({ context }, { _meta }) => {
      received.push(Object.keys(_meta.a2ui.clientCapabilities))
      return result([thanks(context.name), write('/__proto__', 1)])
    },
  )
  mcp.registerTool(
    'a2ui_error',
    { inputSchema: { code: z.string() } },
    ({ code }) => (received.push(code), { content: [] }),
  )
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: () => 'one',
    enableJsonResponse: true,
  })
  await mcp.connect(transport)
  const server = await serveNode((request, response) => void transport.handleRequest(request, response))
  const client = new Client({ name: 'app', version: '1' })
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url)))
  onTestFinished(() => client.close().then(() => server.close()))

  const store = createSurfaceStore({
    onMessage: async (message) =>
      readMcp(await client.callTool({ ...toMcpCall(message), _meta: mcpMeta(store) })),
  })
  const { tools } = await client.listTools()
  store.apply(readMcp(await client.readResource({ uri: mcpLayoutUri(tools[0]) })))
  store.apply(readMcp(await client.callTool({ name: 'open' })))
  expect(store.getData('s')).toEqual({ name: 'Zoë' })
  await fillAndSend(store)
  await expect.poll(() => received).toEqual([['v0.9'], 'VALIDATION_FAILED'])
})

it('reads an MCP blob, and messages that are for the UI alone', () => {
  const blob = Buffer.from(JSON.stringify(write('/name', 'Zoë'))).toString('base64')
  const result = {
    content: [{ type: 'resource', resource: { mimeType: A2UI_MIME_TYPE, blob } }],
    _meta: { 'org.a2ui/ui': { messages: [create()] } },
  }
  expect(readMcp(result)).toEqual([write('/name', 'Zoë'), create()])
})

it('leaves out an MCP resource that is for the model alone', () => {
  const item = (audience, message) => ({
    type: 'resource',
    resource: { mimeType: A2UI_MIME_TYPE, text: JSON.stringify(message) },
    annotations: { audience },
  })
  const content = [item(['assistant'], write('/a', 1)), item(['user', 'assistant'], create())]
  expect(readMcp({ content })).toEqual([create()])
})

it('gives an MCP server a v1.0 data model under both published keys', () => {
  const store = createSurfaceStore()
  store.apply(create({ sendDataModel: true, dataModel: { a: 1 } }, '1.0'))
  const meta = mcpMeta(store)
  const model = { version: '1.0', surfaces: { s: { a: 1 } } }
  expect([meta.a2ui.rendererDataModel, meta['org.a2ui/ui'].dataModel]).toEqual([model, model])
  expect(Object.keys(meta['org.a2ui/ui'].rendererCapabilities)).toEqual(['1.0'])
})

it.each(['v0.9', 'v0.9.1', '1.0'])('puts one %s message in an A2A part', (version) => {
  const message = { version, error: { code: 'X', surfaceId: 's', message: 'No' } }
  expect(toA2aPart(message).data).toEqual(message)
})
