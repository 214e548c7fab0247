// @vitest-environment jsdom
import { cleanup } from '@testing-library/react'
import { validate } from 'runwire/a2ui'
import { createStreamParser } from 'runwire/a2ui/toolkit'
import { afterEach, expect, it, vi } from 'vitest'
import { column, surface, text } from './helpers.ts'
import { mount, press } from './mount.tsx'

afterEach(() => (cleanup(), vi.unstubAllGlobals()))

const control = (id, label, action) => ({ id, component: 'Button', child: { '@child': label }, action })
const components = [
  column('root', { '@child': ['list', 'help'] }),
  { id: 'list', component: 'List', children: { '@child': 'pick', '@path': '/rows' } },
  control('pick', 'name', { '@action': { name: 'pick', context: { name: { '@path': 'name' } } } }),
  text('name', { '@path': 'name' }),
  control('help', 'word', { '@functionCall': { '@call': 'openUrl', args: { url: 'https://example.com/' } } }),
  text('word', 'Help'),
]
const messages = surface(components, { rows: [{ name: 'Ada' }, { name: 'Bo' }] }, '1.0')

it("draws v1.0's marked children and actions", () => {
  vi.stubGlobal('open', vi.fn())
  const { container, actions, errors } = mount(messages)
  press('Bo')
  press('Help')
  expect([container.textContent, errors, validate(messages)]).toEqual(['AdaBoHelp', [], []])
  expect(actions).toMatchObject([{ name: 'pick', context: { name: 'Bo' } }])
  expect(vi.mocked(open).mock.calls[0][0]).toBe('https://example.com/')
})

it('does not take them in v0.9', () => {
  expect(validate(surface([components[0]])).map(({ code }) => code)).toEqual(['type_mismatch'])
})

it('streams them as the root reaches them, through a component that no catalog has', () => {
  const unknown = surface([{ ...components[0], component: 'Grid' }, ...components.slice(1)], undefined, '1.0')
  const parts = createStreamParser().push(`<a2ui-json>${JSON.stringify(unknown)}`)
  const sent = parts.flatMap(({ a2ui }) => a2ui.flatMap((each) => each.updateComponents?.components ?? []))
  expect(sent.map(({ id }) => id)).toEqual(components.map(({ id }) => id))
})
