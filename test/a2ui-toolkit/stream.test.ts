import fc from 'fast-check'
import { createStreamParser, parsePayload, parseReply } from 'runwire/a2ui/toolkit'
import { describe, expect, it } from 'vitest'
import { column, create, examples, form, put, recordingStore, surface, text, write } from '../a2ui/helpers.ts'
import { applyInWebCore, cut, messagesOf, streamed, surfacesOf, tagged, thrownBy } from './support.ts'

const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 9 })
const ids = (parts) =>
  messagesOf(parts).flatMap((each) => each.updateComponents?.components.map(({ id }) => id) ?? [])

describe('the official examples, streamed in random pieces', () => {
  it.each(examples)('$id ends as when applied whole', ({ id, messages, customComponents }) => {
    const whole = recordingStore()
    whole.store.apply(messages)
    const property = fc.property(sizes, fc.constantFrom(0, 2), (pieces, space) => {
      const sent = messagesOf(streamed(`Here. ${tagged(messages, space)} Done.`, pieces))
      expect(surfacesOf(sent)).toEqual(surfacesOf(messages))
      const { store, errors } = recordingStore()
      for (const message of sent) store.apply(message)
      if (!customComponents) expect(errors).toEqual([])
      for (const { surfaceId } of whole.store.getSurfaces())
        expect(store.getData(surfaceId)).toEqual(whole.store.getData(surfaceId))
      if (!id.startsWith('v0_9/basic') || customComponents) return
      for (const [surfaceId, theirs] of applyInWebCore(sent).surfacesMap)
        expect(theirs.dataModel.get('/')).toEqual(whole.store.getData(surfaceId))
    })
    fc.assert(property, { seed: 8, numRuns: 3 })
  })
})

describe('the stream parser', () => {
  it.each(['v0.9', '1.0'])('ends with any data whole in %s, wherever the path is', (version) => {
    const property = fc.property(
      fc.dictionary(fc.string(), fc.jsonValue()),
      sizes,
      fc.nat(3),
      (value, pieces, form) => {
        const body = [{ value }, { path: '/a', value }, { value, path: '/a' }, { value, path: '/' }][form]
        const message = { version, updateDataModel: { surfaceId: 's', ...body } }
        const messages = JSON.parse(JSON.stringify([create({}, version), message]))
        expect(surfacesOf(messagesOf(streamed(tagged(messages), pieces)))).toEqual(surfacesOf(messages))
      },
    )
    fc.assert(property, { seed: 8, numRuns: 300 })
  })

  it('gives the words as they are, tags in strings and lone brackets included', () => {
    const messages = surface([text('root', 'Use </a2ui-json> 😀 \\ "so"')])
    const parts = streamed(`1 < 2 <a2 ${tagged(messages)} end <a2ui`)
    expect(parts.map((part) => part.text ?? '').join('')).toBe('1 < 2 <a2  end <a2ui')
    expect(surfacesOf(messagesOf(parts))).toEqual(surfacesOf(messages))
  })

  it('sends a component once, and not again as its children arrive', () => {
    const parser = createStreamParser()
    const [head, ...rest] = tagged(
      surface([column('root', ['a', 'b']), text('a', 'A'), text('b', 'B')]),
    ).split(/(?=,{"id")/)
    expect([head, ...rest].map((piece) => ids(parser.push(piece)))).toEqual([['root'], ['a'], ['b']])
  })

  it('never shows half an id, a URL or an action', () => {
    const image = { id: 'pic', component: 'Image', url: 'https://example.com/a.png' }
    const messages = [...form(), put([column('root', ['Send', 'pic']), image])]
    const whole = messages.flatMap((each) => each.updateComponents?.components ?? [])
    const sent = messagesOf(streamed(tagged(messages))).flatMap(
      (each) => each.updateComponents?.components ?? [],
    )
    for (const each of sent.filter(({ id }) => ['pic', 'Send'].includes(id)))
      expect(whole).toContainEqual(each)
    for (const child of sent.flatMap((each) => each.children ?? []))
      expect(whole.map(({ id }) => id)).toContain(child)
  })

  it('keeps what a person types while the data is still arriving', () => {
    const { store } = recordingStore()
    const parser = createStreamParser()
    const [head, tail] = tagged(form({ name: '', rows: [1, 2] })).split(/(?=2])/)
    store.apply(messagesOf(parser.push(head)))
    store.setData('s', '/name', 'Ada')
    store.apply(messagesOf(parser.push(tail)))
    expect(store.getData('s')).toEqual({ name: 'Ada', rows: [1, 2] })
  })

  it('edits a surface from an earlier reply, and streams the edit if it is told of that surface', () => {
    const existing = form({ name: 'Ada' })
    const edit = [
      put([text('echo', 'A new line')]),
      { version: 'v0.9', updateDataModel: { surfaceId: 's', value: { x: 1, y: 2 }, path: '/more' } },
    ]
    for (const options of [{}, { existing }]) {
      const sent = messagesOf(streamed(tagged(edit), [3], options))
      expect(surfacesOf([...existing, ...sent])).toEqual(surfacesOf([...existing, ...edit]))
    }
    expect(ids(createStreamParser({ existing }).push(tagged(edit).split(' line')[0]))).toEqual(['echo'])
  })

  it.each(['v0.9', '1.0'])(
    'leaves the rest of the data alone in %s if a path follows its value',
    (version) => {
      const before = surface([text('root', 'Hi')], undefined, version)
      const edit = [{ version, updateDataModel: { surfaceId: 's', value: { a: -1.5, b: 2 }, path: '/x' } }]
      for (const options of [{}, { existing: before }]) {
        const { store } = recordingStore()
        store.apply(before)
        store.setData('s', '/a', 'kept')
        store.apply(messagesOf(streamed(tagged(edit), [1], options)))
        expect(store.getData('s')).toEqual({ a: 'kept', x: { a: -1.5, b: 2 } })
      }
    },
  )

  it('loses nothing that comes before createSurface, or that the root does not reach', () => {
    const [first, ...rest] = surface([text('root', 'Hi'), text('spare', 'Later')], { a: 1 })
    const { store } = recordingStore()
    const parts = streamed(tagged([...rest, first]))
    store.apply(messagesOf(parts))
    expect([store.getData('s'), [...new Set(ids(parts))]]).toEqual([{ a: 1 }, ['root', 'spare']])
  })

  it('takes a tree that recurs through its data, and an edit that swaps parent and child', () => {
    const tree = [column('root', ['node']), column('node', { componentId: 'node', path: 'kids' })]
    const swap = [
      put([column('root', ['a']), column('a', ['b']), column('b', [])]),
      put([column('b', ['a']), column('a', []), column('root', ['b'])]),
    ]
    for (const messages of [surface(tree), [create(), ...swap]])
      expect(surfacesOf(messagesOf(streamed(tagged(messages))))).toEqual(surfacesOf(messages))
  })

  it('says that a reply was cut off, and keeps what came before a fault', () => {
    expect(() => streamed(tagged(form()).slice(0, -40))).toThrow('cut off')
    const parser = createStreamParser()
    const error = thrownBy(() => parser.push(`Hi ${tagged([create(), { nonsense: 1 }])}`))
    expect([error.code, error.parts]).toEqual(['invalid', [{ text: 'Hi ' }, { a2ui: [create()] }]])
    expect(() => parser.push('more')).toThrow('exactly one of')
  })

  it('meets any damage with a result or an A2uiError', () => {
    const whole = tagged(form({ name: '', rows: [{ text: 'a' }] }))
    const damage = fc.tuple(
      fc.nat(whole.length),
      fc.nat(8),
      fc.constantFrom(...'{}[]",:<\\1“'.split(''), '', 'null'),
    )
    const property = fc.property(fc.array(damage, { maxLength: 3 }), sizes, (edits, pieces) => {
      const reply = edits.reduce(
        (all, [at, gone, added]) => all.slice(0, at) + added + all.slice(at + gone),
        whole,
      )
      try {
        streamed(reply, pieces)
      } catch (error) {
        expect(error.name, error.stack).toBe('A2uiError')
      }
    })
    fc.assert(property, { seed: 8, numRuns: 500 })
  })

  const rows = (count) => Array.from({ length: count }, (_, at) => `row-${at}`)
  it.each([
    [
      'many components',
      (count) => surface([column('root', rows(count)), ...rows(count).map((id) => text(id, id))]),
    ],
    ['one long string', (count) => surface([text('root', 'some words '.repeat(count * 5))])],
    [
      'many rows of data',
      (count) => [create(), write('/', { rows: rows(count).map((id) => ({ id, note: null })) })],
    ],
  ])('writes output in proportion to the text, for %s', (_, make) => {
    const reply = tagged(make(2000))
    const parser = createStreamParser()
    const written = cut(reply, [8]).reduce((sum, piece) => sum + JSON.stringify(parser.push(piece)).length, 0)
    expect(written / reply.length).toBeLessThan(25)
  })
})

describe('repairs', () => {
  const wanted = [{ a: ['x, ]', 'it’s “so”'] }, { b: 'one\ntwo' }]
  const [first, second] = wanted.map((each) => JSON.stringify(each))

  it.each([
    ['JSON lines', `${first}\n${second}`],
    ['a fence, and no comma', `\`\`\`json\n[${first} ${second}]\n\`\`\``],
    ['a line break in a string', `[${first},{"b":"one\ntwo",},]`],
    ['a missing last brace', `[${first},${second.slice(0, -1)}]`],
    ['a wrapper', `{"messages":[${first},${second}]}`],
  ])('reads %s', (_, json) =>
    expect(parseReply(`<a2ui-json>${json}</a2ui-json>`)).toEqual([{ a2ui: wanted }]),
  )

  it.each([
    '{"a":1 2}',
    '{"a":[{"b":[1]],"c":2}]}',
    '{"a":{"b":1}},"c":2}',
    '[{"a":1},',
    '{"a":"b',
    '{"a":<}',
  ])('refuses %s, which has no one reading', (json) =>
    expect(thrownBy(() => parsePayload(json)).code).toBe('parse'),
  )

  it('refuses nesting past the limit', () =>
    expect(() => parsePayload(`{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`)).toThrow(
      'nests more than',
    ))
})
