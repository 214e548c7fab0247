// @vitest-environment jsdom
import { act, cleanup, screen } from '@testing-library/react'
import { Surface, Text, defineComponent } from 'runwire/a2ui/react'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { column, create, put, surface, text, write } from './helpers.ts'
import { extend, mount } from './mount.tsx'

afterEach(() => {
  cleanup()
  vi.restoreAllMocks()
  vi.useRealTimers()
})

describe('failures', () => {
  it.each(['v0_9/basic_catalog.json', 'v0_9_1/catalogs/basic/catalog.json'])(
    'A5: knows the catalog as %s',
    (id) => {
      const messages = [
        create({ catalogId: `https://a2ui.org/specification/${id}` }),
        put([text('root', 'Hi')]),
      ]
      expect(mount(messages).container.textContent).toBe('Hi')
    },
  )

  it('A5: waits for the root only while streaming', async () => {
    const { store, errors, rerender, container, apply } = mount(create(), {}, { streaming: true })
    expect([container.textContent, errors]).toEqual(['Loading…', []])
    rerender(<Surface store={store} surfaceId="s" streaming={false} />)
    expect(screen.getByRole('alert').textContent).toContain('"root" never arrived')
    await expect.poll(() => errors).toMatchObject([{ code: 'MISSING_COMPONENT' }])
    apply(put([text('root', 'Late')]))
    expect(container.textContent).toBe('Late')
  })

  it('A5: takes silence for the end of a stream that nobody describes', () => {
    vi.useFakeTimers()
    const { apply } = mount(create())
    const wait = (ms) => act(() => void vi.advanceTimersByTime(ms))
    wait(2000)
    apply(write('/a', 1))
    wait(2000)
    expect(screen.queryByRole('alert')).toBeNull()
    wait(1001)
    expect(screen.queryByRole('alert')).not.toBeNull()
  })

  const doubling = Array.from({ length: 60 }, (_, at) =>
    column(at ? `b${at}` : 'bad', [`b${at + 1}`, `b${at + 1}`]),
  )
  const nested = ['bad', 'n1', 'n2', 'n3'].map((id, at) =>
    column(id, { componentId: `n${at + 1}`, path: '/rows' }),
  )
  const Broken = defineComponent({ name: 'Broken', props: {} }, () => {
    throw new Error('No canvas')
  })

  it.each([
    ['UNKNOWN_COMPONENT_TYPE', [{ id: 'bad', component: 'constructor' }]],
    ['VALIDATION_FAILED', [text('bad', { nonsense: true })]],
    ['VALIDATION_FAILED', [text('bad', { path: '/__proto__/x' })]],
    ['CYCLIC_REFERENCE', [column('bad', ['bad'])]],
    ['LIMIT_EXCEEDED', doubling],
    ['LIMIT_EXCEEDED', nested],
    ['RENDER_FAILED', [{ id: 'bad', component: 'Broken' }]],
    ['UNALLOWED_PARENT', [{ id: 'bad', component: 'Top' }]],
  ])('A5, A6: keeps %s to its own node, until it is mended', async (code, components) => {
    // React logs, and in version 18 throws again, what a boundary has caught.
    vi.spyOn(console, 'error').mockImplementation(() => {})
    window.addEventListener('error', (event) => event.message === 'No canvas' && event.preventDefault())
    const catalogs = extend(Broken, { ...Text, name: 'Top', props: {}, allowedParents: ['Surface'] })
    const around = [
      column('root', ['before', 'bad', 'after']),
      text('before', 'Before'),
      text('after', 'After'),
    ]
    const { container, errors, apply } = mount(
      surface([...around, ...components], { rows: Array(1000).fill(1) }),
      { catalogs },
    )
    expect(container.textContent).toMatch(/^BeforeThis could not be shown.*After$/)
    await expect.poll(() => errors.map((error) => error.code)).toEqual([code])
    apply(put([text('bad', 'Mended')]))
    expect(container.textContent).toBe('BeforeMendedAfter')
  })

  it('draws a component without its one bad prop', () => {
    const { container, errors } = mount(surface([{ ...text('root', '<b>Hi</b>'), variant: 'script' }]))
    expect(container.textContent).toBe('<b>Hi</b>')
    expect(errors).toMatchObject([{ code: 'VALIDATION_FAILED', path: '/components/0/variant' }])
  })
})
