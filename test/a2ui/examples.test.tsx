// @vitest-environment jsdom
import { Catalog, DataContext, MessageProcessor } from '@a2ui/web_core/v0_9'
import { BASIC_COMPONENTS, BASIC_FUNCTIONS } from '@a2ui/web_core/v0_9/basic_catalog'
import { cleanup, render } from '@testing-library/react'
import { renderToString } from 'react-dom/server'
import { BASIC_CATALOG_ID } from 'runwire/a2ui'
import {
  Column,
  Slider,
  Surface,
  Tabs,
  Text,
  Modal,
  basicCatalog,
  defineCatalog,
  defineComponent,
} from 'runwire/a2ui/react'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { examples, recordingStore } from './helpers.ts'

afterEach(cleanup)

/** What `native-grid` asks the app to supply. */
const custom = [
  { ...Slider, name: 'CustomSlider' },
  { ...Column, name: 'CustomGrid', open: true },
]

describe('the official examples', () => {
  it.each(examples)('$id draws with no error', async ({ messages, customComponents }) => {
    const logged = vi.spyOn(console, 'error')
    const catalogs = customComponents && [
      defineCatalog({ id: 'app', extends: basicCatalog, components: custom }),
    ]
    const { store, errors } = recordingStore({ catalogs })
    store.apply(messages)
    const element = <Surface store={store} streaming={false} />
    const { container } = render(element)
    await Promise.resolve()
    expect([errors, logged.mock.calls, container.querySelector('[role=alert]')]).toEqual([[], [], null])
    expect(container.textContent).not.toBe('')
    const fromServer = new DOMParser().parseFromString(renderToString(element), 'text/html')
    expect(fromServer.body.textContent).toBe(container.textContent)
  })

  // Text as it was resolved, before Markdown, with every tab and dialog open.
  const showingAll = defineCatalog({
    id: 'all',
    extends: basicCatalog,
    components: [
      defineComponent(Text, ({ props }) => <data>{props.text}</data>),
      defineComponent(Tabs, ({ props }) => props.tabs.map((tab) => tab.child)),
      defineComponent(Modal, ({ props }) => [props.trigger, props.content]),
    ],
  })

  function theirTexts(surface, id, scope) {
    const { type, properties: props } = surface.componentsModel.get(id)
    const context = new DataContext(surface, scope)
    // In two examples web_core reads the quoted word 'at' of a date pattern as a token. TR35 says that it is text.
    if (type === 'Text')
      return [String(context.resolveDynamicValue(props.text) ?? '').replace(/'[AP]Mt'/, 'at')]
    const { children = [], tabs = [], child, trigger, content } = props
    if (!Array.isArray(children)) {
      const path = children.path.startsWith('/')
        ? children.path
        : `${scope.replace(/\/$/, '')}/${children.path}`
      return (surface.dataModel.get(path) ?? []).flatMap((_, at) =>
        theirTexts(surface, children.componentId, `${path}/${at}`),
      )
    }
    const ids = [...children, ...tabs.map((tab) => tab.child), child, trigger, content].filter(Boolean)
    return ids.flatMap((each) => theirTexts(surface, each, scope))
  }

  const comparable = examples.filter(
    ({ id, customComponents }) => id.startsWith('v0_9/basic') && !customComponents,
  )
  it.each(comparable)('$id has the data and text that web_core gives', ({ messages }) => {
    const processor = new MessageProcessor([
      new Catalog(BASIC_CATALOG_ID, 'v0.9', BASIC_COMPONENTS, BASIC_FUNCTIONS),
    ])
    processor.processMessages(structuredClone(messages))
    const { store } = recordingStore({ catalogs: [showingAll] })
    store.apply(messages)
    const [{ surfaceId }] = store.getSurfaces()
    const theirs = processor.model.getSurface(surfaceId)
    const { container } = render(<Surface store={store} surfaceId={surfaceId} />)
    expect(store.getData(surfaceId)).toEqual(theirs.dataModel.get('/'))
    expect([...container.querySelectorAll('data')].map((each) => each.textContent)).toEqual(
      theirTexts(theirs, 'root', '/'),
    )
  })
})
