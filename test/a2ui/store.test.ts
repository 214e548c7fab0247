import fc from 'fast-check'
import { basicCatalog, defineCatalog } from 'runwire/a2ui'
import { describe, expect, it } from 'vitest'
import { column, create, field, form, put, recordingStore, surface, text, write } from './helpers.ts'

describe('reading messages', () => {
  const messages = [create(), write('/a', 1)]

  it.each([
    ['an array', messages],
    ['a wrapper', { messages }],
    ['an envelope', { a2ui_operations: messages }],
    ['JSON text', JSON.stringify(messages, null, 2)],
    ['JSONL', `\uFEFF${messages.map((each) => JSON.stringify(each)).join('\r\n\r\n')}\n`],
    [
      'JSONL in a code fence, with CR',
      `\`\`\`jsonl\r${messages.map((each) => JSON.stringify(each)).join('\r')}\r\`\`\`\r`,
    ],
  ])('takes %s', (_, input) => {
    const { store, errors } = recordingStore()
    store.apply(input)
    expect([store.getData('s'), errors]).toEqual([{ a: 1 }, []])
  })

  it('says once why JSON text over several lines does not parse', () => {
    const { store, errors } = recordingStore()
    store.apply(
      JSON.stringify(messages, null, 2).replace('"a": 1', '"a": NaN').replace('"value": 1', '"value": NaN'),
    )
    expect(errors.map(({ message }) => message)).toEqual([expect.stringMatching(/is not JSON: .*NaN/s)])
  })

  it('loses only the message that is bad', () => {
    const { store, errors } = recordingStore()
    const unknown = { version: 'v0.9', updateDataModel: { surfaceId: 'other', value: {} } }
    const lines = [create(), { hello: 1 }, unknown, write(7, 'x'), write('/a', 1)].map((each) =>
      JSON.stringify(each),
    )
    store.apply(['{"cut', ...lines].join('\n'))
    expect(store.getData('s')).toEqual({ a: 1 })
    expect(errors.map(({ code }) => code)).toEqual([...Array(3).fill('VALIDATION_FAILED'), 'UNKNOWN_SURFACE'])
  })

  it('lists surfaces, and lets a deleted id start afresh', () => {
    const { store } = recordingStore()
    store.apply([create(), write('/a', 1)])
    const listed = store.getSurfaces()
    store.apply([create(), write('/b', 2)])
    expect(store.getSurfaces()).toBe(listed)
    store.apply({ version: 'v0.9', deleteSurface: { surfaceId: 's' } })
    expect(store.getSurfaces()).toEqual([])
    store.apply(create({}, 'v0.9.1'))
    expect([store.getSurfaces()[0].version, store.getData('s')]).toEqual(['v0.9.1', {}])
  })
})

describe('the data model', () => {
  it('makes missing parents, and deletes as each version says', () => {
    const { store } = recordingStore()
    store.apply([
      create(),
      write('/a~1b/0/c', 1),
      write('/list', [1, 2, 3]),
      write('/list/1', undefined),
      write('/n', null),
    ])
    expect(store.getData('s')).toEqual({ 'a/b': [{ c: 1 }], list: [1, undefined, 3], n: null })
    store.apply(write('/n', null, '1.0'))
    expect(store.getData('s')).not.toHaveProperty('n')
  })

  it('mutates nothing that went in or came out', () => {
    const path = fc
      .array(fc.constantFrom('a', 'b', '0', '1'), { maxLength: 3 })
      .map((keys) => `/${keys.join('/')}`)
    const value = fc.constantFrom(1, undefined, { a: { b: 1 } }, { a: { b: 1 }, b: [2] }, [{ a: 1 }, [3]])
    fc.assert(
      fc.property(
        fc.array(fc.tuple(path, value, fc.option(path, { freq: 2 })), { maxLength: 25 }),
        (steps) => {
          const { store } = recordingStore()
          store.apply(create())
          const held = []
          for (const [at, given, readAt] of steps) {
            held.push([given, structuredClone(given)])
            store.apply(write(at, given))
            if (readAt) held.push([store.getData('s', readAt), structuredClone(store.getData('s', readAt))])
          }
          for (const [seen, copy] of held) expect(seen).toEqual(copy)
        },
      ),
      { seed: 4, numRuns: 500 },
    )
  })

  it.each([
    '/__proto__/polluted',
    '/constructor/prototype/polluted',
    '/list/4294967294',
    '/new/99999999',
    '/list/name',
    '/n/deeper',
  ])('A6: refuses a write to %s', (path) => {
    const { store, errors } = recordingStore()
    store.apply([create(), write('/', { list: [], n: 1 }), write(path, true)])
    expect(errors).toMatchObject([{ code: 'VALIDATION_FAILED', surfaceId: 's', path: '/path' }])
    expect(store.getData('s')).toEqual({ list: [], n: 1 })
    expect({}).not.toHaveProperty('polluted')
  })

  it('A4: names the bindings that read nothing', () => {
    const { store, errors } = recordingStore()
    const list = [column('root', { componentId: 'row', path: '/rows' }), column('row', ['a', 'b'])]
    store.apply(
      surface([...list, text('a', { path: 'name' }), text('b', { path: '/name' })], {
        rows: [{ name: 'Ada' }],
      }),
    )
    expect(store.getEmptyBindings('s')).toEqual([{ componentId: 'b', path: '/name' }])
    expect(errors).toEqual([])
  })
})

describe('what a person entered', () => {
  it('A2: survives the same surface sent again, but not a new value', () => {
    const { store, errors } = recordingStore()
    store.apply(form({ name: '', city: 'Oslo' }))
    store.setData('s', '/name', 'Ada')
    for (const message of form({ name: '', city: 'Rome' })) store.apply(message)
    expect([store.getData('s'), errors]).toEqual([{ name: 'Ada', city: 'Rome' }, []])
    store.apply(form({ name: 'Grace' }))
    expect(store.getData('s')).toEqual({ name: 'Grace' })
  })

  it('yields to a plain write', () => {
    const { store } = recordingStore()
    store.apply(form())
    store.setData('s', '/name', 'Ada')
    store.apply(write('/', { name: '' }))
    expect(store.getData('s')).toEqual({ name: '' })
  })

  it('survives data that arrives after it', () => {
    const { store } = recordingStore()
    store.sync(form().slice(0, 2))
    store.setData('s', '/name', 'Ada')
    store.sync(form({ name: '', city: 'Oslo' }))
    expect(store.getData('s')).toEqual({ name: 'Ada', city: 'Oslo' })
  })

  it('follows its row when a snapshot reorders the rows', () => {
    const { store } = recordingStore()
    const rows = (...names) =>
      surface([field('root', '/x')], { rows: names.map((name) => ({ name, done: false })) })
    store.sync(rows('milk', 'eggs'))
    store.setData('s', '/rows/0/done', true)
    store.sync(rows('tea', 'eggs', 'milk'))
    expect(store.getData('s').rows.map(({ done }) => done)).toEqual([false, false, true])
    store.sync(rows('tea', 'eggs', 'jam'))
    expect(store.getData('s').rows.map(({ done }) => done)).toEqual([false, false, false])
  })

  it('with nothing entered, any run of syncs ends as the last list applied whole', () => {
    const step = fc.oneof(
      fc
        .tuple(
          fc.constantFrom('/', '/a', '/a/b', '/r/0'),
          fc.constantFrom(undefined, { a: { b: 1 } }, { b: 2 }, { r: [{ id: 1 }] }),
        )
        .map(([path, value]) => [write(path, value)]),
      fc.constant([{ version: 'v0.9', deleteSurface: { surfaceId: 's' } }, create()]),
    )
    const list = fc.array(step, { maxLength: 4 }).map((steps) => [create(), ...steps.flat()])
    fc.assert(
      fc.property(fc.array(list, { minLength: 1, maxLength: 4 }), (lists) => {
        const [synced, whole] = [recordingStore().store, recordingStore().store]
        for (const each of lists) synced.sync(each)
        whole.apply(lists.at(-1))
        expect(synced.getData('s')).toEqual(whole.getData('s'))
      }),
      { seed: 4, numRuns: 500 },
    )
  })
})

describe('limits, with nothing drawn', () => {
  it('A6: cuts a cycle and a chain that is too deep', () => {
    const { store, errors } = recordingStore()
    const chain = Array.from({ length: 5000 }, (_, at) => column(`c${at}`, [`c${at + 1}`]))
    store.apply(surface([column('root', ['a', 'c0']), column('a', ['root']), ...chain]))
    expect(errors.map(({ code }) => code)).toEqual(['CYCLIC_REFERENCE', 'LIMIT_EXCEEDED'])
  })

  it('refuses a thousand subtrees that each multiply', () => {
    const { store, errors } = recordingStore({ maxNodes: 5000 })
    const doubling = Array.from({ length: 60 }, (_, at) => column(`b${at}`, [`b${at + 1}`, `b${at + 1}`]))
    store.apply(surface([column('root', Array(1000).fill('b0')), ...doubling]))
    expect(errors).toMatchObject([{ code: 'LIMIT_EXCEEDED', message: expect.stringContaining('"b0"') }])
  })
})

describe('calls from the agent', () => {
  const functions = [
    {
      name: 'double',
      args: { n: { type: 'number', required: true } },
      returns: 'number',
      allowedCallers: 'rendererOrAgent',
      run: async ({ n }) => n * 2,
    },
  ]
  const catalogs = [defineCatalog({ id: 'app', extends: basicCatalog, functions })]
  const call = (name, args) => ({
    version: '1.0',
    callRendererFunction: {
      functionCallId: 'c1',
      surfaceId: 's',
      callFunction: { '@call': name, catalogId: 'app', args },
    },
  })
  const refused = { error: { code: 'INVALID_FUNCTION_CALL', message: expect.any(String) } }

  it.each([
    ['a function that it may call', call('double', { n: { '@path': '/n' } }), { value: 42 }],
    ['bad arguments', call('double', {}), refused],
    ['a function for the renderer only', call('openUrl', { url: 'https://example.com' }), refused],
    ['an unknown function', call('constructor', {}), refused],
  ])('answers %s, once', async (_, message, answer) => {
    const sent = []
    const { store } = recordingStore({ catalogs, onMessage: (each) => sent.push(each) })
    const messages = [create({ dataModel: { n: 21 } }, '1.0'), message]
    store.sync(messages)
    store.sync([...messages, put([text('root', 'Hi')], '1.0')])
    await expect
      .poll(() => sent)
      .toEqual([{ version: '1.0', rendererFunctionResponse: { functionCallId: 'c1', ...answer } }])
  })
})
