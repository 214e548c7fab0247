import { collect, query } from 'runwire/model'
import { describe, expect, it } from 'vitest'
import {
  ANTHROPIC,
  brief,
  called,
  calls,
  delta,
  endpoint,
  finish,
  fragment,
  messageEvents,
  result,
  sse,
  turnOf,
  user,
} from './endpoint.ts'

describe('calls (M1, M2)', () => {
  const [one, two] = ['{"n":1}', '{"n":2}']
  const pair = (first, second = first) => [
    { ...first, name: 'f', args: one },
    { ...second, name: 'f', args: two },
  ]
  const inPieces = (head, next) =>
    [1, 2].flatMap((n) => [
      { ...head(n), name: 'f', args: '' },
      { ...next(n), args: '{"n":' },
      { ...next(n), args: `${n}}` },
    ])

  it.each([
    ['all at index 0', pair({ index: 0, id: 'a' }, { index: 0, id: 'b' })],
    ['with no index', pair({ id: 'a' }, { id: 'b' })],
    ['with one id', pair({ index: 0, id: 'a' }, { index: 1, id: 'a' })],
    ['with one id and one index', pair({ index: 0, id: 'a' })],
    ['with an empty id and no index', pair({ id: '' })],
    [
      'in pieces, all at index 0',
      inPieces(
        (n) => ({ index: 0, id: `c${n}` }),
        () => ({ index: 0 }),
      ),
    ],
    [
      'in pieces, with no index',
      inPieces(
        (n) => ({ id: `c${n}` }),
        () => ({}),
      ),
    ],
    [
      'in pieces, with nothing but names',
      inPieces(
        () => ({}),
        () => ({}),
      ),
    ],
    [
      'with the id and name on each piece',
      inPieces(
        (n) => ({ index: n, id: `c${n}` }),
        (n) => ({ index: n, id: `c${n}`, name: 'f' }),
      ),
    ],
    [
      'with a new id on each piece',
      inPieces(
        (n) => ({ index: n, id: `c${n}` }),
        (n) => ({ index: n, id: `${Math.random()}` }),
      ),
    ],
    [
      'with the index on later pieces only',
      inPieces(
        (n) => ({ id: `c${n}` }),
        (n) => ({ index: n }),
      ),
    ],
    [
      'restated after the end',
      pair({ index: 0, id: 'a' }, { index: 1, id: 'b' }).concat({ index: 1, id: 'b', name: 'f', args: '' }),
    ],
    [
      'with the name last',
      [
        { index: 0, id: 'a', args: one },
        { index: 0, name: 'f' },
        { index: 1, id: 'b', name: 'f', args: two },
      ],
    ],
    ['with objects for arguments', [1, 2].map((n) => ({ index: n, name: 'f', args: { n } }))],
  ])('two calls %s stay two, with ids of their own', async (_, fragments) => {
    const turn = await turnOf(
      sse(
        fragments.flatMap((piece) => [fragment(piece), delta({ content: '\n' })]),
        finish('stop'),
      ),
    )
    expect(brief(turn)).toEqual([
      ['f', { n: 1 }],
      ['f', { n: 2 }],
    ])
    expect(new Set(turn.toolCalls.map(({ id }) => id).filter(Boolean)).size).toBe(2)
    expect(turn.text).toBe('\n'.repeat(fragments.length))
  })

  it('reads text and a whole call from one chunk', async () => {
    const tool_calls = [{ id: 'a', function: { name: 'f', arguments: one } }]
    const turn = await turnOf(sse(delta({ content: 'Hi', tool_calls }, 'tool_calls')))
    expect([turn.text, brief(turn)]).toEqual(['Hi', [['f', { n: 1 }]]])
  })

  it('replaces an id that the history has', async () => {
    const { model } = await endpoint(calls(['call_0', 'f'], ['call_1', 'f']))
    const turn = await collect(query(model, [user('Hi'), called('call_0', 'f'), result('call_0', 'Ok')]))
    expect(turn.toolCalls.map(({ id }) => id)).toEqual([expect.stringMatching(/^call_\w{32}$/), 'call_1'])
  })

  it('takes an Anthropic input that comes whole, and ignores pings and unknown events', async () => {
    const events = messageEvents([[{ type: 'tool_use', id: 'a', name: 'f', input: { n: 1 } }]], 'tool_use')
    const turn = await turnOf(sse({ type: 'ping' }, { type: 'news', text: 'x' }, events), ANTHROPIC)
    expect([turn.text, brief(turn)]).toEqual(['', [['f', { n: 1 }]]])
  })
})
