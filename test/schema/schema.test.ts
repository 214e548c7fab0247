import { EventSchema } from '@ag-ui/core/schemas'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { describe, expect, it } from 'vitest'
import { jsonSchema, openApi } from 'runwire/schema'
import { createHandler, localTransport, memoryRunLog } from 'runwire/server'
import { collect, input, post, request, showcase } from '../server/support.ts'

const compile = (schema) => new Ajv2020({ strictTypes: false }).compile(schema)

/** Copies of `value` with one member, at any depth, removed or replaced. */
function* mutations(value) {
  if (typeof value !== 'object' || !value) return
  for (const key of Object.keys(value)) {
    for (const other of [undefined, null, 1.5, 'x', [], {}, ...mutations(value[key])]) {
      yield JSON.parse(JSON.stringify(Object.assign(structuredClone(value), { [key]: other })))
    }
  }
}

describe('jsonSchema', () => {
  it('judges events, sound and broken, as the official schemas do', async () => {
    const validate = compile(jsonSchema('Event'))
    const body = input({
      state: { a: 1 },
      forwardedProps: {},
      tools: [{ name: 'n', description: 'd', parameters: {} }],
    })
    const events = await collect(localTransport(showcase, { echoInput: true }), {}, body)
    expect(events.filter((event) => !validate(event))).toEqual([])
    const broken = events.flatMap((event) => [...mutations(event)])
    expect(broken.filter((event) => !validate(event)).length).toBeGreaterThan(500)
    expect(broken.filter((event) => validate(event) !== EventSchema.safeParse(event).success)).toEqual([])
  })

  it('defines all 31 events, and for one type only what that needs', () => {
    const all = jsonSchema()
    compile(all)
    expect(all.$defs.Event.oneOf).toHaveLength(31)
    expect(Object.keys(jsonSchema('Context').$defs)).toEqual(['Context'])
    expect(compile(jsonSchema('RunAgentInput'))(input())).toBe(true)
    expect(() => jsonSchema('Nope')).toThrow('no type "Nope"')
  })
})

describe('openApi', () => {
  it('describes only POST by default', () => {
    const { openapi, paths } = openApi({ path: '/agent' })
    expect([openapi, Object.keys(paths['/agent'])]).toEqual(['3.1.0', ['post']])
  })

  it('declares each parameter of the path, as OpenAPI requires', () => {
    const path = '/teams/{team}/agents/{id}'
    expect(openApi({ path }).paths[path].parameters).toMatchObject(
      ['team', 'id'].map((name) => ({ name, in: 'path', required: true })),
    )
  })

  it("lists the handler's real responses, and their bodies fit", async () => {
    const document = openApi({ capabilities: true, rejoinable: true, protobuf: true })
    const ajv = new Ajv2020({ strict: false }).addSchema(document, 'api')
    for (const [, name] of JSON.stringify(document).matchAll(/"\$ref":"#\/components\/schemas\/(\w+)"/g)) {
      expect(document.components.schemas).toHaveProperty(name)
    }
    const handler = createHandler(() => {}, {
      runLog: memoryRunLog(),
      capabilities: { identity: { name: 'a' } },
      authorize: ({ headers }) => !headers.has('fail') || Promise.reject(new Error('Down')),
      onError() {},
    })
    const statuses = []
    for (const init of [
      post(),
      post(input({ state: 1 })),
      post({}),
      post(input(), { accept: 'text/html' }),
      post(input(), { 'content-type': 'text/html' }),
      post(input(), { fail: 'yes' }),
      { method: 'GET' },
      { method: 'DELETE', headers: { 'runwire-run': 'x' } },
    ]) {
      const response = await handler(request(init))
      const type = response.headers.get('content-type')
      const { schema } =
        document.paths['/'][init.method.toLowerCase()].responses[response.status].content[type]
      const body = JSON.parse(/\{.*/.exec(await response.text())[0])
      expect(ajv.validate(`api${schema.$ref}`, body)).toBe(true)
      statuses.push(response.status)
    }
    expect(statuses).toEqual([200, 409, 400, 406, 415, 500, 200, 404])
  })
})
