import fc from 'fast-check'
import { estimateTokens, isNearLimit, trimHistory } from 'runwire/model'
import { expect, it } from 'vitest'
import { called, result, user } from './endpoint.ts'

const system = { role: 'system', content: 'Rule' }
const said = (content) => ({ role: 'assistant', content })

it('estimates a token for four bytes, and a fixed count for an attachment', () => {
  expect(estimateTokens('é'.repeat(8))).toBe(4)
  expect(estimateTokens([user('12345'), called('a', 'fn'), { role: 'activity', content: {} }])).toBe(3)
  const image = { type: 'image', source: { type: 'data', value: 'A'.repeat(1e6), mimeType: 'image/png' } }
  expect(estimateTokens([user([image], 'u')])).toBe(1000)
})

it('says when a history nears a limit', () => {
  const messages = [user('x'.repeat(364))]
  expect([isNearLimit(messages, 100), isNearLimit(messages, 102), isNearLimit(messages, 102, 0.5)]).toEqual([
    true,
    false,
    true,
  ])
})

it('keeps the last messages and the system ones, and always the last exchange', () => {
  const last = [user('Thre'), called('a', 'fn'), result('a', 'Ok'), said('Done')]
  const history = [system, user('One'), said('1'), user('Two'), said('2'), ...last]
  expect(trimHistory(history, { maxMessages: 8 })).toEqual(history)
  expect(trimHistory(history, { maxMessages: 7 })).toEqual([system, user('Two'), said('2'), ...last])
  expect(trimHistory(history, { maxTokens: 6 })).toEqual([system, ...last])
  expect(trimHistory(history, { maxMessages: 1 })).toEqual([system, ...last])
})

it('never separates a call from its result, even one that came after a later message', () => {
  const steps = fc.array(fc.constantFrom('user', 'say', 'call', 'answer'), { maxLength: 30 })
  const property = fc.property(steps, fc.nat(20), (kinds, maxMessages) => {
    const open = []
    const history = kinds.flatMap((kind, at) => {
      if (kind === 'call') return called(open[open.push(`c${at}`) - 1], 'f')
      if (kind === 'answer') return open.length > 0 ? result(open.shift(), 'Ok') : []
      return kind === 'user' ? user(`${at}`) : said(`${at}`)
    })
    const kept = trimHistory(history, { maxMessages })
    expect(kept).toEqual(history.slice(history.length - kept.length))
    if (kept.length < history.length) expect(kept[0].role).toBe('user')
    for (const { toolCallId } of kept.filter(({ role }) => role === 'tool'))
      expect(kept).toContainEqual(called(toolCallId, 'f'))
  })
  fc.assert(property, { seed: 7, numRuns: 300 })
})
