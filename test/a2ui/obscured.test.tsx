// @vitest-environment jsdom
import { act, cleanup, render } from '@testing-library/react'
import { createThread } from 'runwire'
import { mcpMeta, rendererMetadata } from 'runwire/a2ui'
import { a2uiTool, readAction } from 'runwire/a2ui/agent'
import { MessageSurfaces, withSurfaces } from 'runwire/a2ui/thread'
import { createModel, modelAgent } from 'runwire/model'
import { localTransport } from 'runwire/server'
import { createRecorder } from 'runwire/testing'
import { afterEach, expect, it, onTestFinished } from 'vitest'
import { sseResponse, toSse } from '../thread/support.ts'
import { button, column, create, field, put, surface, text, write } from './helpers.ts'
import { mount, press, type } from './mount.tsx'

afterEach(cleanup)

const SECRET = 'hunter2'
const withheld = { withheld: 'obscured' }
const password = (path) => field('Password', path, { variant: 'obscured' })
const send = (context) => button('Send', { event: { name: 'send', context } })
const login = (context) => [
  column('root', ['Name', 'Password', 'Send']),
  field('Name', '/form/name'),
  password('/form/password'),
  ...send(context),
]
const filled = { form: { name: 'Ada' } }

/** Types the password into a thread's surface, presses Send, and gives what each party got. */
async function submit(messages, options = {}) {
  const sent = []
  const seen = []
  const recorder = createRecorder()
  const content = { a2ui_operations: messages }
  const thread = createThread({
    transport: recorder(localTransport(async (run) => void sent.push(readAction(run.input)))),
    initialMessages: [{ id: 'm', role: 'activity', activityType: 'a2ui-surface', content }],
  })
  onTestFinished(withSurfaces({ onAction: (action) => void seen.push(action), ...options })(thread))
  render(<MessageSurfaces thread={thread} messageId="m" />)
  type('Password', SECRET)
  press('Send')
  await expect.poll(() => sent.length).toBe(1)
  return { sent: sent[0], seen: seen[0], recording: recorder.text() }
}

it.each([
  [
    'its own path',
    surface(login({ name: { path: '/form/name' }, word: { path: 'form/password' } }), filled),
    { name: 'Ada', word: withheld },
  ],
  [
    'the whole model, under a key called path',
    surface(login({ path: { path: '/' }, fixed: [1] }), filled),
    { path: { form: { name: 'Ada', password: withheld } }, fixed: [1] },
  ],
  [
    'plain data that has a path',
    surface(login({ file: { path: '/docs', key: { path: '/form/password' } } }), filled),
    { file: { path: '/docs', key: withheld } },
  ],
  [
    'a function',
    surface(login({ all: [{ call: 'formatString', args: { value: 'is ${/form/password}' } }] }), filled),
    { all: [withheld] },
  ],
  [
    'a row',
    surface(
      [
        { id: 'root', component: 'List', children: { componentId: 'row', path: '/rows' } },
        column('row', ['Password', 'Send']),
        password('pin'),
        ...send({ row: { path: '.' }, rows: { path: '/rows' } }),
      ],
      { rows: [{ id: 1 }] },
    ),
    { row: { id: 1, pin: withheld }, rows: [{ id: 1, pin: withheld }] },
  ],
  [
    "v1.0's marked action and its userMessage",
    surface(
      [
        column('root', ['Password', 'Send']),
        { ...password(), value: { '@path': '/pin' } },
        ...button('Send', {
          '@action': {
            name: 'send',
            context: { pin: { '@path': '/pin' } },
            userMessage: { '@path': '/pin' },
          },
        }),
      ],
      undefined,
      '1.0',
    ),
    { pin: withheld },
  ],
])('keeps a password out of a run that reads it through %s', async (_, messages, context) => {
  const { sent, seen, recording } = await submit(messages)
  expect(sent.context).toEqual(context)
  expect(recording).toContain('"userAction"')
  expect(recording).not.toContain(SECRET)
  expect(JSON.stringify(seen)).toContain(SECRET)
})

it('sends it where the app asks for that', async () => {
  const { sent } = await submit(surface(login({ word: { path: '/form/password' } })), { sendObscured: true })
  expect(sent.context).toEqual({ word: SECRET })
})

it('still sends the item of a list beside it', async () => {
  const components = [
    column('root', ['Password', 'list']),
    password('/password'),
    { id: 'list', component: 'List', children: { componentId: 'Send', path: '/networks' } },
    ...send({ network: { path: '.' } }),
  ]
  expect((await submit(surface(components, { networks: ['Home'] }))).sent.context).toEqual({
    network: 'Home',
  })
})

it('keeps what was typed when the agent writes the marker back', () => {
  const { store } = mount(surface(login({}), filled))
  type('Password', SECRET)
  act(() => store.apply(write('/form', { name: 'Ada', password: withheld, error: 'Taken' })))
  expect(store.getData('s').form).toEqual({ name: 'Ada', password: SECRET, error: 'Taken' })
})

it('keeps it from the model of an agent that gets it, though the request lacks the surface', async () => {
  const bodies = []
  const reply = { choices: [{ delta: { content: 'Done' }, finish_reason: 'stop' }] }
  const fetch = async (_, { body }) => (bodies.push(body), sseResponse([toSse([reply])]))
  const model = createModel({ protocol: 'openai', baseUrl: 'http://127.0.0.1/v1', model: 'm', fetch })
  const transport = localTransport(modelAgent({ model, tools: [a2uiTool()] }))
  const content = { a2ui_operations: surface(login({ word: { path: '/form/password' } })) }
  const thread = createThread({
    transport,
    initialMessages: [{ id: 'm', role: 'activity', activityType: 'a2ui-surface', content }],
  })
  onTestFinished(withSurfaces({ sendObscured: true })(thread))
  render(<MessageSurfaces thread={thread} messageId="m" />)
  type('Password', SECRET)
  press('Send')
  await expect.poll(() => thread.getSnapshot().messages.at(-1).content).toBe('Done')
  expect(bodies[0]).toContain('withheld')
  expect(JSON.stringify([bodies, thread.getSnapshot().messages])).not.toContain(SECRET)
})

it('keeps it out of the synced data model and of faults, even once its field is gone', () => {
  const { store, apply, errors } = mount([
    create({ sendDataModel: true }),
    put(login({})),
    write('/', filled),
  ])
  type('Password', SECRET)
  apply([put([text('Password', 'Saved')]), write('/form/password/length', 1)])
  const models = (options) => [
    rendererMetadata(store, options).a2uiClientDataModel.surfaces.s.form,
    mcpMeta(store, options).a2ui.clientDataModel.surfaces.s.form,
  ]
  expect(models({})).toEqual(Array(2).fill({ name: 'Ada', password: withheld }))
  expect(models({ sendObscured: true })).toEqual(Array(2).fill({ name: 'Ada', password: SECRET }))
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining('goes through a string')])
})
