import { HttpAgent } from '@ag-ui/client'
import { A2UIMiddleware } from '@ag-ui/a2ui-middleware'
import { createThread } from 'runwire'
import { basicCatalog, defineCatalog } from 'runwire/a2ui'
import {
  a2uiTool,
  advertisedCatalog,
  deleteSurface,
  describeAction,
  drawSurface,
  findSurface,
  readAction,
  toTranscript,
} from 'runwire/a2ui/agent'
import { surfaceStoreOf, withSurfaces } from 'runwire/a2ui/thread'
import { modelAgent } from 'runwire/model'
import { createHandler, localTransport } from 'runwire/server'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { column, form, put, text, write } from '../a2ui/helpers.ts'
import { chat } from '../model/chat.ts'
import {
  ANTHROPIC,
  called,
  endpoint,
  message,
  result,
  says,
  status,
  textBlock,
  toolBlock,
  user,
} from '../model/endpoint.ts'
import { serve } from '../support/serve.ts'
import { asks, renders, rendersSlowly, signUp, wrong } from './model.ts'
import { applyInWebCore, officialChecker, tagged } from './support.ts'

const ID = 'dynamic-surface'
const click = {
  name: 'join',
  surfaceId: ID,
  sourceComponentId: 'Join',
  timestamp: '2027-01-01T00:00:00Z',
  context: { name: 'Ada' },
}
const clicked = { forwardedProps: { a2uiAction: { userAction: click } } }

const activitiesOf = (messages) =>
  messages.filter(({ role }) => role === 'activity').map(({ content }) => content)

function watch(thread, options = {}) {
  const errors = []
  onTestFinished(withSurfaces({ onError: (error) => errors.push(error), ...options })(thread))
  const store = surfaceStoreOf(thread)
  return {
    errors,
    store,
    activities: () => activitiesOf(thread.getSnapshot().messages),
    surfaces: () => store.getSurfaces().map(({ surfaceId }) => surfaceId),
    shown: (id = ID) => findSurface(thread.getSnapshot().messages, id),
  }
}

async function ui(replies, { tool = {}, surfaces = {}, model = {} } = {}) {
  const events = []
  const options = { tools: [a2uiTool(tool)], onToolError() {} }
  const session = await chat(replies, options, { model, onEvent: (event) => events.push(event) })
  return { ...session, ...watch(session.thread, surfaces), events }
}

describe('a2uiTool', () => {
  it('retries with the errors, and emits what the schemas and web_core accept', async () => {
    const { thread, sent, events, activities, errors, results, now } = await ui([
      asks({ changes: 'A form' }),
      renders(wrong),
      renders(signUp),
      says('There.'),
    ])
    await thread.sendMessage('Sign me up')
    expect(sent(1).at(-1).content).toMatch(/Sign me up[^]*A form/)
    expect(sent(2).at(-1).content).toContain('[unknown_component] components[1].component')
    expect(JSON.stringify(events)).toContain('"retrying"')
    const [{ a2ui_operations: messages }] = activities()
    expect(messages[1].updateComponents.components).toEqual(signUp.components)
    expect(JSON.parse(results()[0])).toEqual(activities()[0])
    expect(officialChecker('v0.9')(messages)).toEqual([])
    expect(applyInWebCore(messages).getSurface(ID).dataModel.get('/')).toEqual(signUp.data)
    expect([errors, now().diagnostics, now().messages.at(-1).content]).toEqual([[], [], 'There.'])
  })

  it('writes for the catalog that the client advertised, and keeps it from the planner', async () => {
    const gauge = { name: 'Gauge', props: { level: { type: 'number', required: true } } }
    const catalogs = [defineCatalog({ id: 'app', components: [gauge] })]
    const good = { components: [{ id: 'root', component: 'Gauge', level: 3 }] }
    const { thread, requests, shown } = await ui([asks(), renders(signUp), renders(good), says('Ok')], {
      surfaces: { catalogs },
    })
    await thread.sendMessage('Show it')
    expect(requests[0].raw).not.toContain('Gauge')
    expect(requests[1].raw).toContain('- Gauge {level: number~}')
    expect(shown()).toMatchObject({ catalogId: 'app', ...good })
  })

  it('writes v1.0 on request, with an Anthropic-style model', async () => {
    const args = {
      components: [
        { id: 'root', component: 'TextField', label: 'A', placeholder: 'B', value: { '@path': '/a' } },
      ],
    }
    const replies = [
      toolBlock('a', 'generate_a2ui', '{}'),
      toolBlock('b', 'render_a2ui', JSON.stringify(args)),
    ].map((block) => message([block], 'tool_use'))
    const { thread, activities, errors } = await ui([...replies, message([textBlock('Ok')])], {
      tool: { version: '1.0' },
      model: ANTHROPIC,
    })
    await thread.sendMessage('Hi')
    expect([officialChecker('1.0')(activities()[0].a2ui_operations), errors]).toEqual([[], []])
  })

  it('edits an earlier surface in place, and keeps what was typed', async () => {
    const edit = { components: [text('title', { path: '/title' })], data: { title: 'Welcome' } }
    const { thread, store, sent, surfaces, shown, errors } = await ui([
      asks(),
      renders(signUp),
      says('Ok'),
      asks({ intent: 'update' }, 'again'),
      renders(edit),
      says('Ok'),
    ])
    await thread.sendMessage('Form')
    store.setData(ID, '/name', 'Ada')
    await thread.sendMessage('Change the title')
    expect(sent(4)[0].content).toMatch(/## Current Surface:[^]*Join the club/)
    expect([surfaces(), errors, store.getData(ID)]).toEqual([
      [ID],
      [],
      { name: 'Ada', email: '', title: 'Welcome' },
    ])
    expect(shown().components).toHaveLength(signUp.components.length)
  })

  it('tells the model of a click once, and still in later turns', async () => {
    const { thread, sent } = await ui([says('Ok')])
    const told = () =>
      sent().filter(({ role, content }) => role === 'user' && /"join".*\{"name":"Ada"\}/.test(content))
    await thread.run(clicked)
    expect(told()).toEqual([sent().at(-1)])
    await thread.run(clicked)
    await thread.sendMessage('What is my name?')
    expect(told()).toHaveLength(1)
    expect(sent().some((each) => each.tool_calls || each.role === 'tool')).toBe(false)
  })

  it.each([
    ['faults', renders(wrong), '"Input" is not one of'],
    ['broken JSON', renders('{"components":[{"id":"root","comp'), 'cut off'],
    ['words', says('I cannot.'), 'no call to render_a2ui'],
    ['no components', renders({ components: 7 }), 'must be an array'],
  ])('ends as a failed surface after three replies of %s', async (_, reply, why) => {
    const { thread, activities, surfaces, results, now } = await ui([
      asks(),
      reply,
      reply,
      reply,
      says('Sorry.'),
    ])
    await thread.sendMessage('Hi')
    expect(activities()).toMatchObject([{ status: 'failed', maxAttempts: 3 }])
    expect(activities()[0].attempts[2].errors[0].message).toContain(why)
    expect(JSON.parse(results()[0]).code).toBe('a2ui_recovery_exhausted')
    expect([
      surfaces(),
      now().messages.flatMap((each) => (each.role === 'assistant' && each.content) || []),
    ]).toEqual([[], ['Sorry.']])
  })

  it.each([
    ['as its reply', says(`\`\`\`json\n${JSON.stringify(signUp)}\n\`\`\``)],
    [
      'encoded twice',
      renders({ components: JSON.stringify(signUp.components), data: JSON.stringify(signUp.data) }),
    ],
    ['with a trailing comma', renders(JSON.stringify(signUp).replace(/}$/, ',}'))],
  ])('takes arguments that a model writes %s', async (_, reply) => {
    const { thread, shown } = await ui([asks(), reply, says('Ok')])
    await thread.sendMessage('Hi')
    expect(shown()).toMatchObject({ components: signUp.components, data: signUp.data })
  })

  it('leaves no spinner when the endpoint fails, and says which surfaces can be updated', async () => {
    const { thread, activities, sent } = await ui([
      asks(),
      status(400, 'No'),
      asks({ intent: 'update', target_surface_id: 'x' }, 'b'),
      says('Ok'),
    ])
    await thread.sendMessage('Hi')
    expect(activities()).toMatchObject([{ status: 'failed' }])
    expect(sent().at(-1).content).toContain('There is no surface "x" to update.')
  })

  it('stops with the run, and gives the next surface an id of its own', async () => {
    const slow = rendersSlowly(signUp, '{"id":"Email"')
    const { thread, surfaces, requests } = await ui([
      asks(),
      slow.reply,
      asks({}, 'b'),
      renders(signUp),
      says('Ok'),
    ])
    const first = thread.sendMessage('Form')
    await vi.waitFor(() => expect(surfaces()).toEqual([ID]), 10_000)
    thread.stop()
    await first
    await vi.waitFor(() => expect(requests[1].closed).toBe(true), 10_000)
    await thread.sendMessage('Again')
    expect(surfaces()).toEqual([ID, `${ID}-2`])
  })

  describe('with a password in a click', () => {
    const components = signUp.components.map((each) =>
      each.id === 'Email' ? { ...each, variant: 'obscured' } : each,
    )
    const userAction = { ...click, context: { name: 'Ada', email: 'hunter2' } }
    const submitted = { forwardedProps: { a2uiAction: { userAction } } }
    const edit = [asks({ intent: 'update' }, 'b'), renders({ data: { name: '' } }), says('Ok')]
    const replies = () => [asks(), renders({ ...signUp, components }), says('Ok'), ...edit]
    const told = /Ada.{1,16}withheld/

    it('keeps it from both models and from the thread', async () => {
      const { thread, requests, now } = await ui(replies())
      await thread.sendMessage('Form')
      await thread.run(submitted)
      const kept = [...requests.slice(3).map(({ raw }) => raw), JSON.stringify(now().messages)]
      expect(kept.map((each) => [/Ada.*withheld/.test(each), each.includes('hunter2')])).toEqual(
        Array(4).fill([true, false]),
      )
      expect(describeAction(userAction, now().messages)).toMatch(told)
    })

    it("keeps it from them where AG-UI's middleware has put it in the history", async () => {
      const { model, requests } = await endpoint(replies())
      const agent = modelAgent({ model, tools: [a2uiTool()] })
      let transcript
      const server = await serve(
        createHandler((run) => ((transcript = toTranscript(run.input.messages)), agent(run))),
      )
      onTestFinished(server.close)
      const client = new HttpAgent({ url: server.url, initialMessages: [user('Form')] })
      client.use(new A2UIMiddleware({}))
      await client.runAgent()
      await client.runAgent(submitted)
      expect(transcript.at(-1).text).toMatch(told)
      expect(requests[3].raw.match(/Ada/g)).toHaveLength(1)
      expect(JSON.stringify([requests.map(({ raw }) => raw), transcript, client.messages])).not.toContain(
        'hunter2',
      )
    })
  })

  it("works behind AG-UI's own client and middleware", async () => {
    const { model, requests } = await endpoint([asks(), renders(signUp), says('Ok')])
    const server = await serve(createHandler(modelAgent({ model, tools: [a2uiTool()] })))
    onTestFinished(server.close)
    const agent = new HttpAgent({ url: server.url, initialMessages: [user('Form')] }).use(
      new A2UIMiddleware({}),
    )
    await agent.runAgent()
    expect(activitiesOf(agent.messages)).toHaveLength(1)
    expect(findSurface(agent.messages).components).toEqual(signUp.components)
    await agent.runAgent(clicked)
    expect(requests.at(-1).raw.match(/Ada/g)).toHaveLength(1)
  })
})

describe('drawSurface', () => {
  function host(agent) {
    const failures = []
    const thread = createThread({
      strict: true,
      transport: localTransport(agent, { onError: (error) => failures.push(error) }),
    })
    return { thread, failures, ...watch(thread) }
  }

  it('draws, updates in the same run and in a later one, and deletes', async () => {
    const { thread, store, surfaces, errors, failures } = host(async (run) => {
      if (run.userText === 'delete') return deleteSurface(run, ID)
      if (run.userText === 'update') return drawSurface(run, { surfaceId: ID, data: { email: 'a@b.c' } })
      const surfaceId = await drawSurface(run, { components: signUp.components, data: signUp.data })
      await drawSurface(run, { surfaceId, data: { name: 'Ada' } })
      await drawSurface(run, { components: [text('root', 'Second')] })
    })
    await thread.sendMessage('draw')
    await thread.sendMessage('update')
    expect([surfaces(), store.getData(ID)]).toEqual([[ID, `${ID}-2`], { name: 'Ada', email: 'a@b.c' }])
    await thread.sendMessage('delete')
    expect([surfaces(), errors, failures]).toEqual([[`${ID}-2`], [], []])
  })

  it('sends nothing that is not valid', async () => {
    const { thread, failures, activities } = host((run) =>
      drawSurface(run, { components: [column('root', ['absent'])] }),
    )
    await thread.sendMessage('draw')
    expect([failures[0].issues[0].code, activities()]).toEqual(['unresolved_child', []])
  })
})

describe('reading a run', () => {
  const envelope = (messages) => JSON.stringify({ a2ui_operations: messages })
  const history = [
    user('Hi'),
    { id: 'a', role: 'assistant', content: `Here ${tagged(form())}` },
    called('c', 'edit'),
    result('c', JSON.stringify(envelope([write('/name', 'Ada')]))),
    {
      id: 'b',
      role: 'activity',
      activityType: 'a2ui-surface',
      content: { a2ui_operations: [put([text('echo', 'New')])] },
    },
    { id: 'd', role: 'assistant', content: '<a2ui-json>broken</a2ui-json>' },
  ]

  it('replays a surface from tagged blocks, results and activities', () => {
    expect(findSurface(history)).toMatchObject({
      surfaceId: 's',
      catalogId: basicCatalog.id,
      data: { name: 'Ada' },
      deleted: false,
    })
    expect(findSurface(history, 's').components).toContainEqual(text('echo', 'New'))
    const gone = [...history, result('e', envelope([{ version: 'v0.9', deleteSurface: { surfaceId: 's' } }]))]
    expect([findSurface(gone), findSurface(gone, 's').deleted]).toEqual([undefined, true])
  })

  it('turns a history into text', () => {
    expect(
      toTranscript([history[0], { id: 'r', role: 'reasoning', content: 'Hm' }, ...history.slice(2, 4)]),
    ).toEqual([
      { role: 'user', text: 'Hi' },
      { role: 'assistant', text: 'Called edit with {}' },
      { role: 'tool', text: 'Drew {"surfaceId":"s","data":{"name":"Ada"}}' },
    ])
  })

  it('reads an action, and nothing from input that is not one', () => {
    expect(readAction(clicked)).toEqual(click)
    for (const forwardedProps of [undefined, 'x', { a2uiAction: { userAction: { name: 1 } } }])
      expect(readAction({ forwardedProps })).toBeUndefined()
  })

  it('takes a catalog that is only listed, and refuses one that it does not know', () => {
    const listing = (id) => ({ context: [{ description: 'A2UI catalog ids', value: `Available:\n- ${id}` }] })
    const id = basicCatalog.aliases[0]
    expect(advertisedCatalog(listing(id))).toMatchObject({ id, components: basicCatalog.components })
    expect(() => advertisedCatalog(listing('other'))).toThrow('No catalog is shared')
    expect(advertisedCatalog({})).toBeUndefined()
  })
})
