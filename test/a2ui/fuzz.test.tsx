import fc from 'fast-check'
import { renderToString } from 'react-dom/server'
import { basicCatalog, validate } from 'runwire/a2ui'
import { Surface } from 'runwire/a2ui/react'
import { expect, it } from 'vitest'
import { column, create, put, recordingStore, text, write } from './helpers.ts'

const word = fc.constantFrom(
  ...'a /a path @path call @call args value event name key child componentId condition primaryColor'.split(
    ' ',
  ),
  ...'regex formatDate formatString __proto__ constructor toString'.split(' '),
)
const value = fc.oneof(
  fc.anything({
    key: word,
    values: [word, fc.integer(), fc.constant(null), fc.boolean()],
    maxDepth: 3,
    maxKeys: 3,
  }),
  fc.constantFrom('a', ['a'], 7, { path: '/a' }, { '@path': '/a' }),
)
const component = fc.constantFrom(...Object.values(basicCatalog.components)).chain(({ name, props }) => {
  const keys = [...Object.keys(props), 'checks', 'accessibility', 'weight']
  return fc
    .record(Object.fromEntries(keys.map((key) => [key, value])))
    .map((given) => ({ ...given, id: 'odd', component: name }))
})

it('draws the rest of a surface, whatever one component and the data hold', () => {
  fc.assert(
    fc.property(component, fc.constantFrom('v0.9', '1.0'), value, (odd, version, noise) => {
      const messages = [
        create({ theme: { primaryColor: noise } }, version),
        put([column('root', ['odd', 'rest']), odd, text('a', 'A'), text('rest', 'The rest')], version),
        write('/a', noise, version),
        { createSurface: noise },
        {
          surfaceUpdate: {
            surfaceId: 'old',
            components: [noise, { id: 'x', component: { Button: { action: noise } } }],
          },
        },
        { dataModelUpdate: { surfaceId: 'old', contents: [noise, { key: noise }] } },
      ]
      const { store } = recordingStore()
      store.apply(messages)
      // A server has no error boundaries, so an exception in any view would fail this.
      expect(renderToString(<Surface store={store} surfaceId="s" />)).toContain('The rest')
      expect(validate(messages)).not.toEqual([])
    }),
    { seed: 4, numRuns: 1000 },
  )
})
