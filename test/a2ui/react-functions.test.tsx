// @vitest-environment jsdom
import { cleanup, render, waitFor } from '@testing-library/react'
import { Surface } from 'runwire/a2ui/react'
import { afterEach, describe, expect, it } from 'vitest'
import { column, surface, text } from './helpers.ts'

afterEach(cleanup)

function show(call, args, options = {}) {
  const errors = []
  const data = {
    n: 1234.5,
    day: '2025-12-05T09:07:00-08:00',
    raw: '${/n}',
    list: [1],
    self: '${formatString(value: /self)}',
  }
  const messages = surface([text('root', { call, args })], data)
  const { container } = render(
    <Surface messages={messages} onError={(error) => errors.push(error)} {...options} />,
  )
  return { container, errors }
}

describe('functions', () => {
  it.each([
    ['required', { value: 0 }, 'true'],
    ['required', { value: [] }, 'false'],
    ['required', { value: { path: '/absent' } }, 'false'],
    ['regex', { value: 'a-1', pattern: '\\-\\d' }, 'true'],
    ['regex', { value: 'x'.repeat(5000), pattern: 'x' }, 'false'],
    ['length', { value: 'abc', min: 3, max: 3 }, 'true'],
    ['length', { value: { path: '/list' }, min: 2 }, 'false'],
    ['numeric', { value: '2.5', max: 2.5 }, 'true'],
    ['numeric', { value: ' ', min: 0 }, 'false'],
    ['email', { value: 'a.b+c@mail.example' }, 'true'],
    ['email', { value: 'a@b' }, 'false'],
    ['formatNumber', { value: { path: '/n' } }, '1,234.5'],
    ['formatNumber', { value: '1234', decimals: 1, grouping: false }, '1234.0'],
    ['formatNumber', { value: 'many' }, ''],
    ['formatCurrency', { value: 5, currency: 'eur' }, '€5.00'],
    ['formatCurrency', { value: 5, currency: 'coins' }, 'COINS 5.00'],
    [
      'formatDate',
      { value: { path: '/day' }, format: "EEEE, MMM d yy 'at' h:mm a" },
      'Friday, Dec 5 25 at 9:07 AM',
    ],
    ['formatDate', { value: { path: '/day' }, format: 'ISO' }, '2025-12-05T17:07:00.000Z'],
    ['formatDate', { value: '19:30', format: 'hh:mm a' }, '07:30 PM'],
    ['formatDate', { value: '2025-02-30', format: 'd' }, ''],
    ['pluralize', { value: 0, zero: 'none', other: 'some' }, 'none'],
    ['pluralize', { value: 2, one: 'one', other: 'some' }, 'some'],
    ['and', { values: [true, 'TRUE', 1] }, 'true'],
    ['or', { values: [0, 'yes', {}] }, 'false'],
    ['not', { value: { path: '/absent' } }, 'true'],
    ['formatString', { value: '\\${a} ${/list} ${/raw} ${}${null}${"}"}' }, '${a} [1] ${/n} }'],
    ['formatString', { value: '${ formatNumber( value: ${/n}, decimals: 2 ) }' }, '1,234.50'],
  ])('%s(%j) shows %j', (call, args, shown) => {
    const { container, errors } = show(call, args)
    expect([container.textContent, errors]).toEqual([shown, []])
  })

  it.each([
    ['formatNumber', { value: 1234.5 }, '1234,5'],
    ['formatDate', { value: '2025-03-03', format: 'EEEE' }, 'poniedziałek'],
    ['pluralize', { value: 23, few: 'pliki', many: 'plików', other: 'pliku' }, 'pliki'],
  ])('%s follows the locale', (call, args, shown) => {
    expect(show(call, args, { locale: 'pl' }).container.textContent).toBe(shown)
  })

  it.each([
    ['regex', { value: `${'a'.repeat(40)}!`, pattern: '^(a+)+$' }],
    ['regex', { value: `${'a'.repeat(40)}!`, pattern: '^(\\w+\\s?)*$' }],
    ['regex', { value: `${'a'.repeat(40)}!`, pattern: '^(a|aa)+$' }],
    ['regex', { value: 'aa', pattern: '(a)\\1' }],
    ['regex', { value: 'a', pattern: '(' }],
    ['formatString', { value: '${/n' }],
    ['formatString', { value: '${'.repeat(200) }],
    ['formatString', { value: { path: '/self' } }],
    ['formatString', { value: '${@index()}' }],
    ['openUrl', { url: 'https://example.com' }],
    ['toString', {}],
  ])('reports %s(%j)', async (call, args) => {
    const { container, errors } = show(call, args)
    await waitFor(() => expect(errors).toMatchObject([{ code: 'EXPRESSION_ERROR' }]))
    expect(container.textContent).toBe('')
  })

  it.each([
    ['^(\\w+\\.)*\\w+$', 'a.b.c', 'true'],
    ['^.*.*.*.*.*.*.*.*x$', 'a'.repeat(4000), 'false'],
    ['^((a|b)|(a|c))+$', `${'a'.repeat(4000)}!`, 'false'],
    ['^(?=.*[A-Z])(?=.*\\d)(?!.*\\s).{8,}$', `${'a'.repeat(300)}B1`, 'true'],
    ['^(?=.*[A-Z])(?=.*\\d)(?!.*\\s).{8,}$', `${'a'.repeat(300)} B1`, 'false'],
  ])('runs %s in linear time', async (pattern, value, shown) => {
    const { container, errors } = show('regex', { value, pattern })
    await expect.poll(() => container.textContent).toBe(shown)
    expect(errors).toEqual([])
  })

  it('counts the items of a template with @index', () => {
    const item = text('item', { '@call': 'formatString', args: { value: '${@index(offset: 1)}=${.};' } })
    const messages = surface(
      [column('root', { componentId: 'item', path: '/list' }), item],
      { list: ['a', 'b'] },
      '1.0',
    )
    expect(render(<Surface messages={messages} />).container.textContent).toBe('1=a;2=b;')
  })
})
