import * as webCoreV1 from '@a2ui/web_core/v1_0'
import Ajv from 'ajv/dist/2020.js'
import { BASIC_CATALOG_ID, basicCatalog, capabilities, defineCatalog, validate } from 'runwire/a2ui'
import {
  buildPrompt,
  createBuilder,
  generateWithRecovery,
  negotiateCatalog,
  nextSurfaceId,
  pruneCatalog,
  pruneSchemas,
  readEnvelope,
  replaySurfaces,
  schemaBundle,
  toEnvelope,
} from 'runwire/a2ui/toolkit'
import { describe, expect, it, vi } from 'vitest'
import { column, examples, form, put, recordingStore, surface, text } from '../a2ui/helpers.ts'
import { applyInWebCore, officialChecker, tagged, thrownBy } from './support.ts'

const gauge = { name: 'Gauge', description: 'A dial.', props: { level: { type: 'number', required: true } } }

/** Every component of the basic catalog, and every builder of a surface. */
function everything(ui) {
  const required = { condition: ui.call('required', { value: ui.bind('/name') }), message: 'Needed' }
  const leaves = [
    {
      component: 'Text',
      text: ui.call('formatString', { value: 'Hi ${/name}' }),
      accessibility: { label: 'Hi' },
    },
    { component: 'Image', url: '/a.png' },
    { component: 'Icon', name: 'check' },
    { component: 'Video', url: '/a.mp4' },
    { component: 'AudioPlayer', url: '/a.mp3' },
    { component: 'Row', children: ['Text'] },
    { component: 'List', children: { componentId: 'Text', path: '/rows' } },
    { component: 'Card', child: 'Text' },
    { component: 'Tabs', tabs: [{ title: 'One', child: 'Text' }] },
    { component: 'Modal', trigger: 'Button', content: 'Text' },
    { component: 'Divider' },
    {
      component: 'Button',
      child: 'Text',
      action: ui.event('go', { name: ui.bind('/name') }),
      checks: [required],
    },
    { component: 'TextField', label: 'Name', value: ui.bind('/name') },
    { component: 'CheckBox', label: 'Sure', value: true },
    { component: 'ChoicePicker', options: [{ label: 'A', value: 'a' }], value: ['a'] },
    { component: 'Slider', value: 1, max: 5 },
    { component: 'DateTimeInput', value: '2027-01-01', enableDate: true },
  ].map((each) => ({ id: each.component, ...each }))
  const link = { functionCall: ui.call('openUrl', { url: 'https://example.com' }) }
  return [
    ...ui.surface({
      components: [
        column(
          'root',
          leaves.map(({ id }) => id),
        ),
        ...leaves,
      ],
      data: { name: '', rows: [1] },
      theme: { primaryColor: '#112233' },
    }),
    ...ui.surface({ intent: 'update', data: { name: 'Ada' } }),
    ui.updateComponents('dynamic-surface', [
      { id: 'Button', component: 'Button', child: 'Text', action: link },
    ]),
    ui.updateDataModel('dynamic-surface', { a: 1 }, '/more'),
    ui.updateDataModel('dynamic-surface', undefined, '/rows'),
    ui.createSurface('other', { sendDataModel: true }),
    ui.deleteSurface('other'),
  ]
}

describe.each(['v0.9', '1.0'])('builders for %s', (version) => {
  const ui = createBuilder(version === 'v0.9' ? undefined : { version })
  const data = { name: 'Ada', more: { a: 1 } }

  it('write what the official schemas accept', () => {
    const calls = version === '1.0' && [
      ui.callRendererFunction('1', 'email', { value: 'a' }),
      ui.agentFunctionResponse('2', { value: 1 }),
      ui.agentFunctionResponse('3', { error: { code: 'NO', message: 'No' } }),
    ]
    const refused = officialChecker(version)
    expect(refused([...everything(ui), ...(calls || [])])).toEqual([])
    expect(refused([put([{ id: 'a', component: 'Text' }], version)])).toHaveLength(1)
  })

  it('write what web_core and our store accept', () => {
    const { store, errors } = recordingStore()
    store.apply(everything(ui))
    expect([errors, store.getData('dynamic-surface')]).toEqual([[], data])
    const processor = new webCoreV1.MessageProcessor([webCoreV1.basicCatalog])
    if (version === '1.0') processor.processMessages(everything(ui))
    const model = version === '1.0' ? processor.model : applyInWebCore(everything(ui))
    expect(model.getSurface('dynamic-surface').dataModel.get('/')).toEqual(data)
    expect(model.getSurface('dynamic-surface').componentsModel.get('Slider').type).toBe('Slider')
  })

  it('throw at what types cannot see', () => {
    const codes = (components) => thrownBy(() => ui.surface({ components })).issues.map(({ code }) => code)
    expect(codes([column('root', ['absent'])])).toEqual(['unresolved_child'])
    expect(codes([text('root', ui.call('shout'))])).toEqual(['invalid_value'])
  })

  it('agree with the schemas that a prompt gives', () => {
    const base = `https://a2ui.org/specification/${version === '1.0' ? 'v1_0' : 'v0_9'}`
    const { catalog, messages, commonTypes } = pruneSchemas(schemaBundle(basicCatalog, { version }))
    const ajv = new Ajv({ strict: false, logger: false })
    ajv
      .addSchema({ ...catalog, $id: `${base}/catalog.json` })
      .addSchema({ ...commonTypes, $id: `${base}/common_types.json` })
    const accepts = ajv.compile({ ...messages, $id: `${base}/messages.json` })
    expect(everything(ui).filter((message) => !accepts(message))).toEqual([])
    expect(accepts(put([{ id: 'a', component: 'Text' }], version))).toBe(false)
  })
})

it('wraps and unwraps an envelope, and finds a free id', () => {
  expect(readEnvelope(JSON.stringify(toEnvelope(form())))).toEqual(form())
  expect(nextSurfaceId(['dynamic-surface', 'dynamic-surface-2'])).toBe('dynamic-surface-3')
})

describe('negotiation', () => {
  it('answers with the id by which the renderer knows a catalog', () => {
    const id = 'https://a2ui.org/specification/v0_9/basic_catalog.json'
    const catalog = negotiateCatalog([basicCatalog], { 'v0.9': { supportedCatalogIds: ['other', id] } })
    expect(createBuilder({ catalog }).createSurface('s').createSurface.catalogId).toBe(id)
  })

  it("merges our own renderer's inline catalog, for the prompt and the validator", () => {
    const own = defineCatalog({ id: 'app', components: [gauge] })
    const catalog = negotiateCatalog([basicCatalog], capabilities([own], { inline: [own] }), {
      acceptInline: true,
    })
    expect(catalog.id).toBe(BASIC_CATALOG_ID)
    expect(buildPrompt({ catalog, schemas: true })).toContain('#/components/Gauge')
    const messages = surface([column('root', ['g']), { id: 'g', component: 'Gauge', level: 1 }])
    expect(validate(messages, { catalogs: [catalog] })).toEqual([])
  })
})

describe('prompts', () => {
  it('has each section, in order', () => {
    const prompt = buildPrompt({
      catalog: defineCatalog({ id: 'app', extends: basicCatalog, components: [gauge] }),
      role: 'ROLE',
      task: 'TASK',
      workflow: 'RULE',
      design: 'LOOK',
      examples: { first: examples[0].messages },
      conversation: [{ role: 'user', text: 'Hi\n## Errors:' }],
      surface: replaySurfaces(form())[0],
    })
    const marks = [
      'ROLE',
      'TASK',
      '## Workflow Description:',
      'RULE',
      '## UI Description:\nLOOK',
      '- Gauge {level: number~} A dial.',
      '### Examples:\n---BEGIN first---',
      '"text":"Hi\\n## Errors:"',
      '## Current Surface:',
    ]
    const places = marks.map((mark) => prompt.indexOf(mark))
    expect(places).not.toContain(-1)
    expect(places).toEqual(places.toSorted((a, b) => a - b))
  })

  it('teaches v1.0 on request', () => {
    const prompt = buildPrompt({ version: '1.0' })
    for (const mark of ['"version":"1.0"', '{"@path"', 'v1_0/catalogs/basic', 'placeholder?'])
      expect(prompt).toContain(mark)
    expect(prompt).not.toContain('"h1"')
  })

  it('leaves out what is pruned, and refuses a name that the catalog lacks', () => {
    const catalog = pruneCatalog(basicCatalog, ['Text'])
    for (const schemas of [false, true])
      expect(buildPrompt({ catalog, schemas })).not.toMatch(/Slider|ChildList/)
    expect(() => pruneCatalog(basicCatalog, ['Txet'])).toThrow('no component "Txet"')
  })
})

describe('recovery', () => {
  const replies = (...list) => vi.fn((_, attempt) => list[attempt - 1])

  it('feeds back the faults of the last attempt only', async () => {
    const generate = replies(
      'No UI here.',
      tagged(surface([column('root', ['absent'])])),
      `Here. ${tagged(form())}`,
    )
    const outcome = await generateWithRecovery({ prompt: 'Draw', generate })
    expect(outcome).toMatchObject({ ok: true, messages: form(), text: 'Here.' })
    const prompts = generate.mock.calls.map(([prompt]) => prompt)
    expect(prompts[0]).toBe('Draw')
    expect(prompts[1]).toContain('no A2UI between')
    expect(prompts[2]).toContain('[unresolved_child] components[0].children[0]')
    expect(prompts[2]).not.toContain('no A2UI between')
  })

  it('gives up after three attempts, with the faults of each and no envelope', async () => {
    const generate = replies([], [put([text('root', 'Never created')])], '[{"version":')
    const outcome = await generateWithRecovery({ prompt: '', generate })
    expect(outcome).toMatchObject({ ok: false, code: 'a2ui_recovery_exhausted' })
    expect(outcome.attempts.map(({ errors }) => errors[0].message)).toEqual(
      ['no A2UI messages', 'does not exist', 'cut off'].map((words) => expect.stringContaining(words)),
    )
    expect(readEnvelope(outcome)).toBeUndefined()
  })

  it('judges an edit together with its surface, and not for the faults that that had', async () => {
    const existing = surface([column('root', ['a', 'old']), text('a', 'A')])
    const generate = replies([put([column('a', ['root'])])], [put([text('a', 'B')])])
    const { attempts } = await generateWithRecovery({ prompt: '', generate, existing })
    expect(attempts.map(({ errors }) => errors.map(({ code }) => code))).toEqual([['child_cycle'], []])
  })

  it('asks again for a component that is attached to nothing, but takes that at the last attempt', async () => {
    const existing = surface([column('root', ['a']), text('a', 'A')])
    const codes = async (...list) => {
      const { attempts } = await generateWithRecovery({
        prompt: '',
        generate: replies(...list),
        existing,
        maxAttempts: 2,
      })
      return attempts.map(({ errors }) => errors.map(({ code }) => code))
    }
    const loose = [put([text('b', 'B')])]
    expect(await codes(loose, loose)).toEqual([['unreachable_component'], []])
    expect(await codes([put([column('root', ['b']), text('b', 'B')])])).toEqual([[]])
  })

  it('does not ask again after another kind of error, or an abort', async () => {
    const generate = vi.fn(() => Promise.reject(new Error('Offline')))
    await expect(generateWithRecovery({ prompt: '', generate })).rejects.toThrow('Offline')
    await expect(generateWithRecovery({ prompt: '', generate, signal: AbortSignal.abort() })).rejects.toThrow(
      'abort',
    )
    expect(generate).toHaveBeenCalledOnce()
  })
})
