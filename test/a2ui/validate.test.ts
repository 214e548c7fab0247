import { readFileSync, readdirSync } from 'node:fs'
import { basicCatalog, basicFunctions, defineCatalog, readCatalog, validate } from 'runwire/a2ui'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { conformancePath, describeConformance } from '../support/conformance.ts'
import { column, create, examples, field, official, put, surface, text } from './helpers.ts'

const found = (messages, options?) => validate(messages, options).map(({ code, path }) => `${code} ${path}`)

describe('validate', () => {
  const fromSchemas = ['v0_9/basic', 'v0_9/minimal', 'v1_0/basic'].map((group) =>
    readCatalog(official(`${group.replace('/', '/schemas/catalogs/')}/catalog.json`), basicFunctions),
  )

  it.each(examples.filter((each) => !each.customComponents))('accepts $id', ({ messages }) => {
    expect(validate(messages)).toEqual([])
    expect(validate(messages, { catalogs: fromSchemas })).toEqual([])
  })

  it('collects every fault, each with its path', () => {
    const components = [
      column('top', ['gone', 'a']),
      { id: 'a', component: 'Card', child: 'a' },
      { component: 'Text' },
      { id: 'b' },
      { id: 'c', component: 'Chart' },
      { id: 'd', component: 'Text', variant: 'huge' },
      text('e', 5),
      { ...text('e', 'x'), colour: 'red' },
    ]
    expect(found(surface(components)).sort()).toEqual([
      'child_cycle components[1].child',
      'duplicate_id components[7].id',
      'invalid_value components[5].variant',
      'invalid_value components[7].colour',
      'missing_component_type components[3].component',
      'missing_id components[2].id',
      'missing_required_prop components[5].text',
      'no_root components',
      'type_mismatch components[6].text',
      'unknown_component components[4].component',
      'unresolved_child components[0].children[0]',
    ])
    expect(found(put([]))).toEqual(['empty_components components'])
  })

  it('finds a binding that reads nothing, in the scope of its template', () => {
    const list = [column('root', { componentId: 'row', path: '/rows' }), column('row', ['a', 'b', 'c'])]
    const cells = [text('a', { path: 'name' }), text('b', { path: '/name' }), field('c', 'note')]
    const issues = validate(surface([...list, ...cells], { rows: [{ name: 'Ada' }] }))
    expect(issues).toMatchObject([{ code: 'unresolved_binding', path: 'components[3].text' }])
    expect(issues[0].message).toContain('"name" reads the item')
  })

  it('takes a template that recurs into its data', () => {
    expect(found(surface([column('root', { componentId: 'root', path: 'replies' })]))).toEqual([])
  })

  it('holds each version to its own props', () => {
    const heading = [{ ...text('root', 'Hi'), variant: 'h1' }]
    expect(found(surface(heading))).toEqual([])
    expect(found(surface(heading, undefined, '1.0'))).toEqual(['invalid_value components[0].variant'])
    expect(found(surface([text('root', { path: '/a' })], undefined, '1.0'))).toEqual([
      'type_mismatch components[0].text',
    ])
  })

  it('checks where a component may sit', () => {
    const Cell = { name: 'Cell', props: {}, allowedParents: ['Row'] }
    const catalogs = [defineCatalog({ id: 'c', extends: basicCatalog, components: [Cell] })]
    const messages = surface([column('root', ['cell']), { id: 'cell', component: 'Cell' }])
    expect(found(messages, { catalogs })).toEqual(['invalid_value components[0].children[0]'])
  })

  it('walks a chain longer than the stack', () => {
    const chain = Array.from({ length: 20_000 }, (_, at) => column(at ? `c${at}` : 'root', [`c${at + 1}`]))
    expect(found([create(), put([...chain, text('c20000', 'end')])])).toEqual([
      'max_depth_exceeded components',
    ])
  })
})

describeConformance('A2UI validator cases, v0.9', () => {
  const json = (path) => JSON.parse(readFileSync(conformancePath('a2ui', path), 'utf8'))
  const CODES = [
    [/Duplicate/, 'duplicate_id'],
    [/Missing root/, 'no_root'],
    [/non-existent/, 'unresolved_child'],
    [/Self-reference|Circular/, 'child_cycle'],
    [/not reachable/, 'unreachable_component'],
    [/is not of type/, 'type_mismatch'],
    [/path syntax/, 'invalid_value'],
    [/recursion limit/, 'max_depth_exceeded'],
  ] as const
  const SET_ASIDE = {
    test_validate_function_call_recursion_v09: 'The final specification has no limit of five nested calls.',
  }
  const cases = parse(readFileSync(conformancePath('a2ui/core/validator.yaml'), 'utf8'), {
    maxAliasCount: -1,
  })

  for (const each of cases.filter(({ catalog, name }) => catalog.version === '0.9' && !SET_ASIDE[name])) {
    it(`${each.name}`, () => {
      const given = each.catalog.catalog_schema
      const catalog = readCatalog(typeof given === 'string' ? json(given) : given)
      // The cases name their one catalog by ids that its schema does not have.
      const catalogs = [{ ...catalog, aliases: ['standard', 'std', 'test_catalog'] }]
      for (const [step, { payload, expect_error: error }] of (each.steps ?? [each]).entries()) {
        // This case tests the envelope alone, under a simplified schema that allows any theme.
        const envelopeOnly = each.name === 'test_validator_0_9'
        const issues = validate(payload, {
          catalogs,
          warnings: true,
          incremental: envelopeOnly || undefined,
        }).filter(({ path }) => !(envelopeOnly && path.includes('theme')))
        if (!error) expect(issues, `step ${step}`).toEqual([])
        else if (error.details) {
          const details = issues.map(({ code, path }) => ({ code, path: path.replace(/\[(\d+)\]/, '.$1') }))
          expect(details).toEqual(error.details)
        } else {
          const [, code] = CODES.find(([pattern]) => pattern.test(error.message ?? error))
          expect(issues.map((issue) => issue.code)).toContain(code)
        }
      }
    })
  }

  const SCHEMA_SET_ASIDE = {
    'openUrl: Invalid URL format (not a URI)':
      'A relative URL is taken, and a bad scheme is refused when it runs.',
  }
  for (const file of readdirSync(conformancePath('a2ui/schema_v0_9')).filter((name) =>
    name.endsWith('.json'),
  )) {
    const { schema, tests } = json(`schema_v0_9/${file}`)
    if (!schema.includes('server_to_client')) continue
    it(`agrees with the schemas on ${file}`, () => {
      for (const { description, valid, data } of tests.filter(
        (test) => !SCHEMA_SET_ASIDE[test.description],
      )) {
        const catalogs = [{ ...basicCatalog, id: data.createSurface?.catalogId ?? basicCatalog.id }]
        const issues = validate(data, { catalogs, incremental: true })
        expect.soft(issues.length === 0, `${description} ${JSON.stringify(issues)}`).toBe(valid)
      }
    })
  }
})
