import { readFileSync } from 'node:fs'
import { basicCatalog, catalogSchema, readCatalog } from 'runwire/a2ui'
import {
  agentCapabilities,
  buildPrompt,
  createStreamParser,
  hasA2ui,
  loosenSchema,
  negotiateCatalog,
  parsePayload,
  parseReply,
  pruneSchemas,
  renderExamples,
  renderSchemas,
} from 'runwire/a2ui/toolkit'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { conformancePath, describeConformance } from '../support/conformance.ts'
import { messagesOf, surfacesOf, tagged, thrownBy } from './support.ts'

const read = (path) => readFileSync(conformancePath('a2ui', path), 'utf8')
const load = (value) => (typeof value === 'string' ? JSON.parse(read(value)) : value)

/** The cases of a file, less those that are set aside. */
function casesOf(file, setAside = (_case) => false) {
  return parse(read(file)).filter((each) => !setAside(each))
}

/** Upstream's wording, and the code and wording that stand for it here. */
const ERRORS = {
  'not found in response': ['parse', /no A2UI between/],
  'A2UI JSON part is empty': ['parse', /block is empty/],
  'Failed to parse': ['parse', /does not parse/],
  'Circular reference detected': ['invalid', /child_cycle/],
  'Self-reference detected': ['invalid', /"root" contains itself, through "root"/],
  'required property': ['invalid', /needs a catalogId/],
  'Validation failed': ['invalid', /needs (exactly one of|a surfaceId)/],
  'No client-supported catalog found': ['catalog', /No catalog is shared/],
  'the agent does not accept inline catalogs': ['catalog', /does not accept/],
}

function expectError(act, expected) {
  const [code, message] = ERRORS[expected.message ?? expected]
  expect(thrownBy(act)).toMatchObject({ code, message: expect.stringMatching(message) })
}

describeConformance('A2UI conformance: parser', () => {
  const actions = { parse_full: parseReply, fix_payload: parsePayload, has_parts: hasA2ui }
  // Upstream puts a block in one part with the words before it.
  const apart = ({ text, a2ui }) => [...(text ? [{ text }] : []), ...(a2ui ? [{ a2ui }] : [])]

  it.each(casesOf('agent/parser.yaml'))('$name', ({ action, input, expect: wanted, expect_error }) => {
    if (expect_error) return expectError(() => actions[action](input), expect_error)
    expect(actions[action](input)).toEqual(action === 'parse_full' ? wanted.flatMap(apart) : wanted)
  })
})

describeConformance('A2UI conformance: streaming parser', () => {
  /**
   * What a renderer shows from `id` down. Upstream stands an empty `loading_` Row in for a child that has not come,
   * where we leave the id for the renderer's own placeholder. Neither shows content, nor does a container of them.
   */
  function drawn(components, id) {
    const { child, children, ...props } = components[id] ?? {}
    if (!props.id) return []
    if (!child && !children) return [props]
    const inside = [child ?? children.componentId ?? children]
      .flat()
      .flatMap((each) => drawn(components, each))
    return inside.length > 0 ? [{ ...props, inside, template: children?.path }] : []
  }
  const view = (messages) =>
    Object.values(surfacesOf(messages))
      .filter((surface) => !surface.deleted)
      .map(({ components, ...rest }) => ({ ...rest, tree: drawn(components, 'root') }))
      .sort((a, b) => a.surfaceId.localeCompare(b.surfaceId))
  const idsIn = (messages) =>
    messages.flatMap((message) => message.updateComponents?.components.map(({ id }) => id) ?? [])
  const words = (parts) => parts.map((part) => part.text ?? '').join('')
  /** While one message goes on, upstream sends the top-level keys that changed as if they were the whole model. */
  const asAdditions = (message) =>
    Object.entries(message.updateDataModel?.value ?? {}).map(([key, value]) => ({
      ...message,
      updateDataModel: { ...message.updateDataModel, path: `/${key}`, value },
    }))

  const cases = casesOf('agent/streaming_parser.yaml', ({ catalog }) => catalog.version === '0.8')
  it('has the 38 cases for v0.9', () => expect(cases).toHaveLength(38))

  it.each(cases)('$name', ({ name, catalog, steps }) => {
    const catalogs = [readCatalog(load(catalog.catalog_schema))]
    const parser = createStreamParser({ catalogs, cuttableKeys: catalog.custom_cuttable_keys })
    const [ours, theirs] = [[], []]
    // Upstream shows data with no path on a surface of unknown content. That can erase some, so here it is a new one.
    if (
      /^test_sniff_partial_(invalid_)?datamodel/.test(name) &&
      !steps.some(({ input }) => /createSurface/.test(input))
    ) {
      const created = { version: 'v0.9', createSurface: { surfaceId: 'default', catalogId: catalogs[0].id } }
      ours.push(...messagesOf(parser.push(tagged([created]))))
      theirs.push(created)
    }
    for (const { input, expect: wanted, expect_error } of steps) {
      if (expect_error) return expectError(() => parser.push(input), expect_error)
      const parts = parser.push(input)
      ours.push(...messagesOf(parts))
      for (const message of messagesOf(wanted))
        theirs.push(
          ...(message.updateDataModel && !input.includes('updateDataModel')
            ? asAdditions(message)
            : [message]),
        )
      expect(words(parts), input).toBe(words(wanted))
      expect(view(ours), input).toEqual(view(theirs))
      expect(idsIn(ours)).not.toContain('orphan')
      if (idsIn(theirs).includes('root')) expect(idsIn(ours), input).toContain('root')
    }
  })
})

describeConformance('A2UI conformance: catalog', () => {
  const setAside = ({ name, action }) =>
    // File loading (globs and absent paths): the toolkit takes examples as values. The other three run below.
    action === 'load' ||
    // The message schema of v0.8. Its other cases are the same in v0.9, so they run.
    name === 'test_with_pruning_messages_v08'

  it.each(casesOf('core/catalog.yaml', setAside))('$name', (given) => {
    const { action, args, catalog, expect: wanted } = given
    const names = { catalog_schema: 'catalog', s2c_schema: 'messages', common_types_schema: 'commonTypes' }
    const bundleOf = (from) =>
      Object.fromEntries(
        Object.entries(names).flatMap(([key, name]) => (from[key] ? [[name, load(from[key])]] : [])),
      )
    if (action === 'render') expect(renderSchemas(bundleOf(catalog))).toBe(given.expect_output.trimEnd())
    else if (action === 'remove_strict_validation') expect(loosenSchema(args.schema)).toEqual(wanted.schema)
    else if (action === 'prune') {
      const keep = { components: args.allowed_components, messages: args.allowed_messages }
      const pruned = pruneSchemas(bundleOf(catalog), keep)
      for (const [name, schema] of Object.entries(bundleOf(wanted))) expect(pruned[name]).toEqual(schema)
    } else {
      expect(action).toBe('verify_cuttable_keys')
      const cuts = (key) => {
        const parser = createStreamParser({ cuttableKeys: catalog.custom_cuttable_keys })
        return (
          parser.push(`<a2ui-json>{"updateDataModel":{"surfaceId":"s","path":"/","value":{"${key}":"cu`)
            .length > 0
        )
      }
      expect([...catalog.custom_cuttable_keys, 'text'].filter(cuts)).toEqual(wanted.custom_cuttable_keys)
    }
  })

  it('test_load_examples, and the two cases whose example is bad', () => {
    const file = (path) => read(`test_data/load_examples/${path}.json`)
    const wanted = casesOf('core/catalog.yaml').find(
      ({ name }) => name === 'test_load_examples',
    ).expect_output
    expect(renderExamples({ example1: file('basic/example1'), example2: file('basic/example2') })).toBe(
      wanted.trimEnd(),
    )
    for (const path of ['bad_json/bad', 'schema_error/invalid'])
      expect(() => renderExamples({ bad: file(path) }, [basicCatalog])).toThrow(
        'The example "bad" is not valid',
      )
  })
})

describeConformance('A2UI conformance: inference format', () => {
  // The prompts for v0.8 do not apply.
  it.each(casesOf('agent/inference_format.yaml', ({ args }) => args?.version === '0.8'))('$name', (given) => {
    const { action, args, expect: wanted } = given
    if (action === 'select_catalog') {
      const catalogs = args.supported_catalogs.map((schema) => readCatalog(schema))
      const select = () =>
        negotiateCatalog(catalogs, args.client_capabilities, { acceptInline: args.accepts_inline_catalogs })
      if (given.expect_error) expectError(select, given.expect_error)
      else if (given.expect_selected) expect(select().id).toBe(given.expect_selected)
      else expect(catalogSchema(select())).toEqual(given.expect_catalog_schema)
    } else if (action === 'load_catalog') {
      const modify = given.modifiers ? loosenSchema : (schema) => schema
      const catalogs = given.catalog_configs.map(({ path }) => readCatalog(modify(load(path))))
      if (wanted.catalog_schema) expect(catalogSchema(catalogs[0])).toEqual(wanted.catalog_schema)
      else
        expect(agentCapabilities(catalogs)['v0.9'].supportedCatalogIds).toEqual(wanted.supported_catalog_ids)
    } else {
      const prompt = buildPrompt({ role: args.role_description, schemas: args.include_schema })
      for (const text of given.expect_contains) expect(prompt).toContain(text)
    }
  })
})
