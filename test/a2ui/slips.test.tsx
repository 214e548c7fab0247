// @vitest-environment jsdom
import { render } from '@testing-library/react'
import { createThread } from 'runwire'
import { createSurfaceStore, mcpMeta, validate } from 'runwire/a2ui'
import { Surface } from 'runwire/a2ui/react'
import { surfaceStoreOf, withSurfaces } from 'runwire/a2ui/thread'
import { localTransport } from 'runwire/server'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { create, put, recordingStore, surface, text, write } from './helpers.ts'

const hi = put([text('root', 'Hi')])
const remove = { version: 'v0.9', deleteSurface: { surfaceId: 's' } }

describe('the order of messages', () => {
  it.each([
    [[hi, create()], /before its createSurface/],
    [[write('/a', 1), create(), hi], /before its createSurface/],
    [[create(), hi, remove, hi], /after its deleteSurface/],
    [[remove, hi, create(), hi], /after its deleteSurface/],
  ])('is a fault where the store refuses it (%#)', (messages, message) => {
    const { store, errors } = recordingStore()
    store.apply(messages)
    expect(errors[0].code).toBe('UNKNOWN_SURFACE')
    expect(validate(messages)).toMatchObject([
      { code: 'invalid_value', message: expect.stringMatching(message) },
    ])
  })

  it.each([[[hi]], [[hi, remove, create(), hi]], [[create(), hi, create()]]])(
    'is otherwise free (%#)',
    (messages) => {
      expect(validate(messages)).toEqual([])
    },
  )
})

it.each([
  [{ version: 'v0.9', updateDataModel: { surfaceId: 's', contents: { a: 2 } } }, 'missing_field'],
  [{ version: 'v0.9', updateDataModel: { surfaceId: 's', path: '/a', data: 2 } }, 'missing_field'],
  [{ dataModelUpdate: { surfaceId: 's', value: { a: 2 } } }, 'missing_field'],
  [{ dataModelUpdate: { surfaceId: 's', contents: { a: 2 } } }, 'type_mismatch'],
])('keeps the data model at %j', (message, code) => {
  const { store, errors } = recordingStore()
  store.apply([...surface([text('root', 'Hi')], { a: 1 }), message])
  expect([store.getData('s'), errors.length, validate([message])[0].code]).toEqual([{ a: 1 }, 1, code])
})

it('reads Y, D and A in a date format as Moment does', () => {
  const args = { value: '2027-01-04T15:00:00Z', format: 'YYYY-MM-DD, D/M/YY h A' }
  const { container } = render(<Surface messages={surface([text('root', { call: 'formatDate', args })])} />)
  expect(container.textContent).toBe('2027-01-04, 4/1/27 3 PM')
})

it.each([
  ['v0.9', ['clientCapabilities', 'clientDataModel']],
  ['1.0', ['rendererCapabilities', 'rendererDataModel']],
])("names MCP's metadata for %s", (version, keys) => {
  const { store } = recordingStore()
  store.apply([create({ sendDataModel: true }, version), write('/a', 1, version)])
  expect(Object.keys(mcpMeta(store).a2ui)).toEqual(keys)
})

describe('with no onError, a fault', () => {
  const bad = surface([{ id: 'root', component: 'Nope' }])
  function watchConsole() {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
    onTestFinished(() => warn.mockRestore())
    return warn
  }

  it.each([
    ['a store', () => createSurfaceStore().apply(bad)],
    ['a Surface', () => render(<Surface messages={bad} />)],
  ])('in %s goes to the console', (_, draw) => {
    const warn = watchConsole()
    draw()
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/UNKNOWN_COMPONENT_TYPE.*Nope/)]])
  })

  it('in a thread does so from a run, and not from history', async () => {
    const warn = watchConsole()
    const transport = localTransport((run) => void run.activity('a2ui-surface', { a2ui_operations: bad }))
    const [live, restored] = [createThread({ transport }), createThread({ transport })]
    for (const thread of [live, restored]) onTestFinished(withSurfaces()(thread))
    await live.sendMessage('Hi')
    await expect.poll(() => warn.mock.calls.length).toBe(1)
    restored.setMessages(live.getSnapshot().messages)
    await expect.poll(() => surfaceStoreOf(restored).getSurfaces()).toHaveLength(1)
    expect(warn).toHaveBeenCalledOnce()
  })
})
