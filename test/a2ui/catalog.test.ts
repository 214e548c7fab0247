import Ajv from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import {
  basicCatalog,
  capabilities,
  catalogSchema,
  defineCatalog,
  readCatalog,
  rendererMetadata,
  validate,
} from 'runwire/a2ui'
import { describe, expect, it } from 'vitest'
import { column, create, examples, official, recordingStore, surface, text, write } from './helpers.ts'

const VERSIONS = [
  {
    version: 'v0.9',
    folder: 'v0_9',
    down: 'server_to_client',
    up: 'client_to_server',
    prefix: 'client',
    key: 'a2uiClient',
  },
  {
    version: '1.0',
    folder: 'v1_0',
    down: 'agent_to_renderer',
    up: 'renderer_to_agent',
    prefix: 'renderer',
    key: 'a2uiRenderer',
  },
]

describe.each(VERSIONS)(
  'against the official schemas of $version',
  ({ version, folder, down, up, prefix, key }) => {
    const ajv = addFormats(new Ajv({ strict: false, logger: false }))
    const base = `https://a2ui.org/specification/${folder}`
    const theirs = official(`${folder}/schemas/catalogs/basic/catalog.json`)
    const names = [
      'common_types',
      down,
      up,
      `${prefix}_capabilities`,
      `${prefix}_data_model`,
      ...(version === '1.0' ? ['catalog_definition'] : []),
    ]
    for (const name of names)
      ajv.addSchema({ ...official(`${folder}/schemas/${name}.json`), $id: `${base}/${name}.json` })
    ajv.addSchema({ ...catalogSchema(basicCatalog, { version }), $id: `${base}/catalog.json` })
    const faults = (name, value) => (ajv.validate(`${base}/${name}.json`, value) ? [] : ajv.errors)

    it('writes a basic catalog that accepts the examples and refuses a stray prop', () => {
      const own = examples.filter(
        ({ id, customComponents }) => id.startsWith(`${folder}/basic`) && !customComponents,
      )
      for (const { id, messages } of own)
        for (const message of messages) expect(faults(down, message), `${id}`).toEqual([])
      expect(
        faults(down, surface([{ ...text('root', 'Hi'), colour: 'red' }], undefined, version)[1]),
      ).not.toEqual([])
    })

    it('has the components, props and choices of the official catalog', () => {
      const outline = ({ components, functions }) =>
        [...Object.values(components), ...Object.values(functions)]
          .flatMap(({ name, props, args, checkable }) =>
            Object.entries(props ?? args).map(([prop, each]) =>
              [
                name,
                !!checkable,
                prop,
                each.type,
                !!each.required,
                props && each.default,
                each.enum?.toSorted(),
              ].join(),
            ),
          )
          .sort((a, b) => a.localeCompare(b))
      expect(outline(readCatalog(catalogSchema(basicCatalog, { version })))).toEqual(
        outline(readCatalog(theirs)),
      )
    })

    it('sends valid errors, capabilities and data models', () => {
      const sent = []
      const { store } = recordingStore({ onMessage: (message) => sent.push(message) })
      const [, components] = surface([column('root', ['root', 'bad']), text('bad', [])], undefined, version)
      store.apply([create({ sendDataModel: true }, version), components, write('/a', 1, version)])
      store.apply([create({ surfaceId: 'private' }, version)])
      expect(sent.map((message) => faults(up, message))).toEqual([[], []])
      const metadata = rendererMetadata(store, { inline: [{ ...basicCatalog, id: 'app' }] })
      expect(faults(`${prefix}_capabilities`, metadata[`${key}Capabilities`])).toEqual([])
      expect(metadata[`${key}Capabilities`][version].supportedCatalogIds[0]).toBe(theirs.catalogId)
      expect(metadata[`${key}DataModel`]).toEqual({ version, surfaces: { s: { a: 1 } } })
      expect(rendererMetadata(store, { surfaceIds: ['private'] })).not.toHaveProperty(`${key}DataModel`)
    })
  },
)

describe('readCatalog', () => {
  it('reads an inline catalog back', () => {
    const [inline] = capabilities([], { inline: [basicCatalog] })['v0.9'].inlineCatalogs
    const catalogs = [readCatalog(inline)]
    const greeting = (args) => surface([column('root', ['a']), text('a', { call: 'formatString', args })])
    expect(validate(greeting({ value: 'Hi' }), { catalogs })).toEqual([])
    expect(validate(greeting({}), { catalogs })).toMatchObject([{ code: 'missing_required_prop' }])
  })

  it('ends on a schema that refers to itself', () => {
    const self = { $ref: '#/$defs/Tree' }
    const schema = {
      catalogId: 'c',
      components: { Tree: self },
      $defs: { Tree: { type: 'object', allOf: [self], properties: { next: self } } },
    }
    expect(readCatalog(schema).components.Tree.props.next.type).toBe('object')
  })
})

it('describes basic components to a model, restyled or not, and lends their words to no namesake', () => {
  const restyled = { ...basicCatalog.components.Card, view: () => null }
  const namesake = { name: 'Text', props: {} }
  const { components } = catalogSchema(defineCatalog({ id: 'app', components: [restyled, namesake] }))
  expect([components.Card.description, components.Text.description]).toEqual([
    expect.stringContaining('A frame'),
    undefined,
  ])
  expect(catalogSchema(basicCatalog).functions.formatDate.description).toContain('ISO 8601')
})
