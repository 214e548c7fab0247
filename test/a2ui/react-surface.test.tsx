// @vitest-environment jsdom
import { act, cleanup, fireEvent, render, screen } from '@testing-library/react'
import { StrictMode, lazy } from 'react'
import { hydrateRoot } from 'react-dom/client'
import { renderToString } from 'react-dom/server'
import { CatalogSurface, Column, Surface, Text, defineCatalog, defineComponent } from 'runwire/a2ui/react'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { button, column, create, field, form, put, recordingStore, surface, text, write } from './helpers.ts'
import { extend, mount, press, type } from './mount.tsx'

afterEach(() => {
  cleanup()
  vi.restoreAllMocks()
})

describe('binding', () => {
  it('A4: gives each row its own scope and radio group', () => {
    const options = ['S', 'L'].map((value) => ({ label: value, value }))
    const { store, container, apply } = mount(
      surface(
        [
          column('root', { componentId: 'row', path: '/rows' }),
          column('row', ['own', 'shared', 'size']),
          text('own', { path: 'name' }),
          text('shared', { path: '/name' }),
          { id: 'size', component: 'ChoicePicker', options, value: { path: 'size' } },
        ],
        { name: '!', rows: [{ name: 'a' }, { name: 'b' }] },
      ),
    )
    const radios = screen.getAllByRole('radio')
    fireEvent.click(radios[0])
    fireEvent.click(radios[3])
    expect(radios.map((radio) => radio.checked)).toEqual([true, false, false, true])
    expect(store.getData('s').rows.map(({ size }) => size)).toEqual([['S'], ['L']])
    apply([write('/rows/0', undefined), write('/rows/2/name', 'c')])
    expect(container.textContent).toBe('b!SLc!SL')
  })

  it('renders one cell for one change, and for a keystroke only its readers', () => {
    const drawn = []
    const Cell = defineComponent({ name: 'Cell', props: { value: { type: 'string' } } }, ({ props }) => {
      drawn.push(props.value)
      return props.value
    })
    const Box = defineComponent({ name: 'Box', props: { children: { type: 'children' } } }, ({ props }) => {
      drawn.push('box')
      return props.children
    })
    const { store } = recordingStore({ catalogs: extend(Cell, Box) })
    const cell = (id, path) => ({ id, component: 'Cell', value: { path } })
    const list = { id: 'list', component: 'Box', children: { componentId: 'cell', path: '/rows' } }
    const rows = Array.from({ length: 2000 }, (_, at) => ({ price: `${at}` }))
    store.apply(
      surface(
        [
          column('root', ['Name', 'echo', 'list']),
          field('Name', '/name'),
          cell('echo', '/name'),
          list,
          cell('cell', 'price'),
        ],
        { rows },
      ),
    )
    render(<Surface store={store} surfaceId="s" />)
    drawn.length = 0
    act(() => {
      store.apply(write('/rows/1500/price', 'new'))
    })
    type('Name', 'A')
    act(() => {
      store.apply(write('/rows', structuredClone(store.getData('s').rows).with(7, { price: 'whole' })))
    })
    expect(drawn).toEqual(['new', 'A', 'whole'])
  })

  it('lets a person type in a field that is bound to nothing', () => {
    mount(surface([{ id: 'root', component: 'TextField', label: 'Note', value: 'a' }]))
    type('Note', 'ab')
    expect(screen.getByLabelText('Note').value).toBe('ab')
  })

  it('shows failed checks, and lets only errors block', () => {
    const required = { condition: { '@call': 'required', args: { value: { '@path': '/name' } } } }
    const advice = { condition: { '@path': '/advice' }, message: 'Unused' }
    const input = {
      id: 'Name',
      component: 'TextField',
      label: 'Name',
      value: { '@path': '/name' },
      '@checks': [required, advice],
    }
    const send = button('Send', { event: { name: 'send' } }, { '@checks': [required, advice] })
    mount(
      surface(
        [column('root', ['Name', 'Send']), input, ...send],
        { advice: { valid: false, severity: 'warning', message: 'Short' } },
        '1.0',
      ),
    )
    expect(
      screen.getByRole('textbox', { description: 'This is required. Short' }).getAttribute('aria-invalid'),
    ).toBe('true')
    expect(screen.getByRole('button').disabled).toBe(true)
    type('Name', 'Ada')
    expect(screen.getByRole('textbox', { description: 'Short' }).getAttribute('aria-invalid')).toBeNull()
    expect(screen.getByRole('button').disabled).toBe(false)
  })

  it('checks validationRegexp once there is text', () => {
    mount(surface([field('root', '/zip', { validationRegexp: '^\\d{5}$' })]))
    const states = ['', '12', '12345'].map(
      (value) => (type('root', value), screen.getByRole('textbox').hasAttribute('aria-invalid')),
    )
    expect(states).toEqual([false, true, false])
  })
})

describe('actions', () => {
  it('A7: carries current values, once, and applies the reply', async () => {
    let reply
    const onAction = vi.fn(() => new Promise((resolve) => (reply = resolve)))
    mount(form(), { onAction })
    type('Name', 'Ada')
    press('Send')
    press('Send')
    const action = {
      name: 'send',
      surfaceId: 's',
      sourceComponentId: 'Send',
      timestamp: expect.any(String),
      context: { name: 'Ada' },
    }
    expect(onAction.mock.calls).toEqual([[action, { version: 'v0.9', action }]])
    expect(screen.getByRole('button').getAttribute('aria-busy')).toBe('true')
    // The agent has seen the name, so its blank form is news.
    await act(async () => reply(form()))
    expect(screen.getByLabelText('Name').value).toBe('')
    expect(screen.getByRole('button').getAttribute('aria-busy')).toBeNull()
  })

  it('reports a handler that fails, and frees the control', async () => {
    const { errors } = mount(form(), { onAction: () => Promise.reject(new Error('Offline')) })
    await act(async () => press('Send'))
    expect(errors).toEqual([{ code: 'HANDLER_FAILED', surfaceId: 's', message: 'Offline' }])
    expect(screen.getByRole('button').getAttribute('aria-busy')).toBeNull()
  })

  it('A6: opens a web URL and refuses a script', () => {
    const open = vi.spyOn(window, 'open').mockReturnValue(null)
    const opening = (id, url) => button(id, { functionCall: { call: 'openUrl', args: { url } } })
    const { errors } = mount(
      surface([
        column('root', ['Bad', 'Good']),
        ...opening('Bad', ' java\tscript:alert(1)'),
        ...opening('Good', 'https://example.com/'),
      ]),
    )
    press('Bad')
    press('Good')
    expect(open.mock.calls).toEqual([['https://example.com/', '_blank', 'noopener,noreferrer']])
    expect(errors).toMatchObject([{ code: 'EXPRESSION_ERROR' }])
  })

  it('asks the agent for a function that it lacks, in a prop and in an action', async () => {
    const quote = { '@call': 'quote', args: { item: { '@path': '/item' } } }
    const asked = []
    const onMessage = async ({ callAgentFunction: request }) => {
      if (!request) return
      asked.push(request.callFunction.args.item)
      return {
        version: '1.0',
        agentFunctionResponse: {
          functionCallId: request.functionCallId,
          value: `${request.callFunction.args.item} costs 3`,
        },
      }
    }
    const buy = button('Buy', {
      event: { name: 'buy', userMessage: 'One, please', context: { quote, '@@kind': { path: 'plain' } } },
    })
    const { apply, actions } = mount(
      surface([column('root', ['price', 'Buy']), text('price', quote), ...buy], { item: 'tea' }, 'v1.0'),
      { onMessage },
    )
    await screen.findByText('tea costs 3')
    apply(write('/item', 'jam', '1.0'))
    await screen.findByText('jam costs 3')
    press('Buy')
    await expect
      .poll(() => actions)
      .toMatchObject([
        { userMessage: 'One, please', context: { quote: 'jam costs 3', '@kind': { path: 'plain' } } },
      ])
    expect(asked).toEqual(['tea', 'jam', 'jam'])
  })

  it('gives up on an agent that does not answer', async () => {
    const { errors } = mount(surface([text('root', { '@call': 'slow' })], undefined, '1.0'), {
      onMessage: () => {},
      callTimeoutMs: 1,
    })
    await expect
      .poll(() => errors)
      .toMatchObject([{ code: 'EXPRESSION_ERROR', message: expect.stringContaining('no answer') }])
  })

  it('draws v0.8, and answers in v0.8', () => {
    const onAction = vi.fn()
    const components = Object.entries({
      main: { Column: { children: { explicitList: ['title', 'list', 'name', 'go'] }, alignment: 'start' } },
      title: { Text: { text: { literalString: 'Menu' }, usageHint: 'h2' } },
      list: { List: { children: { template: { componentId: 'dish', dataBinding: '/dishes' } } } },
      dish: { Text: { text: { path: 'name' } } },
      name: {
        TextField: { label: { literalString: 'Name' }, text: { path: '/name', literalString: 'Ada' } },
      },
      go: {
        Button: {
          child: 'title',
          primary: true,
          action: { name: 'order', context: [{ key: 'who', value: { path: '/name' } }] },
        },
      },
    }).map(([id, component]) => ({ id, component }))
    const contents = ['Soup', 'Pie'].map((name) => ({
      key: name,
      valueMap: [{ key: 'name', valueString: name }],
    }))
    const { container, apply, errors } = mount(
      [
        { surfaceUpdate: { surfaceId: 's', components } },
        { dataModelUpdate: { surfaceId: 's', path: 'dishes', contents } },
      ],
      { onAction },
    )
    expect(container.textContent).toBe('')
    apply({ beginRendering: { surfaceId: 's', root: 'main' } })
    expect([container.textContent, errors]).toEqual(['MenuSoupPieNameMenu', []])
    press('Menu')
    expect(onAction.mock.calls[0][1]).toEqual({
      userAction: expect.objectContaining({ context: { who: 'Ada' } }),
    })
  })
})

describe('messages as a prop', () => {
  it('A1: applies what changed, keeps what was typed, and reports once', () => {
    const onError = vi.fn()
    const messages = (label) => [...form(), put([text('Send-label', label)]), { nonsense: 1 }]
    const { rerender } = render(<Surface messages={messages('Send')} onError={onError} />, {
      wrapper: StrictMode,
    })
    const input = screen.getByLabelText('Name')
    type('Name', 'Ada')
    rerender(<Surface messages={messages('Go')} onError={onError} />)
    expect([screen.getByLabelText('Name'), input.value, screen.getByRole('button').textContent]).toEqual([
      input,
      'Ada',
      'Go',
    ])
    expect(onError).toHaveBeenCalledTimes(1)
    rerender(<Surface messages={[]} />)
    expect(screen.queryByRole('button')).toBeNull()
  })

  it('hydrates what a server drew', async () => {
    const element = <Surface messages={form({ name: 'Ada' })} />
    const container = document.createElement('div')
    container.innerHTML = renderToString(element)
    const [html, onRecoverableError] = [container.innerHTML, vi.fn()]
    const root = await act(async () => hydrateRoot(container, element, { onRecoverableError }))
    expect([container.innerHTML, onRecoverableError.mock.calls]).toEqual([html, []])
    expect(html).toContain('Hello Ada')
    act(() => root.unmount())
  })
})

describe('own components', () => {
  it('gives a lazy view typed props, setters, children and actions', async () => {
    const Stepper = defineComponent(
      {
        name: 'Stepper',
        props: {
          count: { type: 'number', required: true },
          label: { type: 'child' },
          onStep: { type: 'action' },
        },
      },
      lazy(async () => ({
        default: ({ props, set }) => (
          <button onClick={() => (set.count(props.count + 1), props.onStep({ by: 1 }))}>
            {props.label} {props.count}
          </button>
        ),
      })),
    )
    const catalog = defineCatalog({ id: 'app', components: [Column, Text, Stepper] })
    const stepper = {
      id: 'root',
      component: 'Stepper',
      count: { path: '/n' },
      label: 'label',
      onStep: { event: { name: 'step', context: { n: { path: '/n' } } } },
    }
    const onAction = vi.fn()
    render(
      <CatalogSurface
        catalogs={[catalog]}
        messages={[create({ catalogId: 'app' }), put([stepper, text('label', 'Cups')]), write('/n', '2')]}
        onAction={onAction}
      />,
    )
    fireEvent.click(await screen.findByRole('button', { name: 'Cups 2' }))
    expect(screen.getByRole('button').textContent).toBe('Cups 3')
    expect(onAction.mock.calls[0][0].context).toEqual({ n: 3, by: 1 })
  })
})
