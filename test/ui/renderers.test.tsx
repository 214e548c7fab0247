// @vitest-environment jsdom
import { render, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { memo, useState } from 'react'
import { activity, callTool, hold, interrupt, scriptedTransport } from 'runwire/testing'
import { Chat, renderTool } from 'runwire/ui'
import { describe, expect, it, vi } from 'vitest'
import { button, drawChat, eventually, list, press, see, send } from './chat.tsx'

describe('renderers', () => {
  it('gives a tool its partial arguments, and then its parsed result', async () => {
    const toolRenderers = [
      renderTool('weather', ({ status, args, result }) => `${status} ${args.city} ${result?.celsius}`),
    ]
    const { transport } = drawChat(
      [callTool('weather', ['{"city":"Lis', hold(), 'bon"}'], { result: { celsius: 21 } })],
      { toolRenderers },
    )
    await send('Hi')
    await see('streaming Lis undefined')
    transport.release()
    await see('complete Lisbon 21')
  })

  it('lets a person give the result', async () => {
    const pick = { name: 'pick', description: '' }
    const toolRenderers = [
      renderTool(
        pick,
        ({ status, addResult }) =>
          status === 'waiting' && <button onClick={() => addResult('red')}>Red</button>,
      ),
    ]
    const { transport } = drawChat([callTool('pick'), 'Thanks'], { toolRenderers }, { tools: [pick] })
    await send('Hi')
    await press('Red')
    await see('Thanks')
    expect(transport.requests[1].messages.at(-1).content).toBe('red')
  })

  it('shows the plain card while a renderer throws', async () => {
    const quiet = vi.spyOn(console, 'error').mockImplementation(() => {})
    const toolRenderers = [renderTool('list_rows', ({ args }) => `${args.rows.length} rows`)]
    const { transport } = drawChat([callTool('list_rows', ['{', hold(), '"rows":[1,2]}'], { result: '' })], {
      toolRenderers,
    })
    await send('Hi')
    await see('List rows')
    transport.release()
    await see('2 rows')
    quiet.mockRestore()
  })

  it("keeps an inline renderer's state when the app renders again", async () => {
    const transport = scriptedTransport([activity('counter', {})])
    const page = (prefix) => (
      <Chat
        transport={transport}
        activityRenderers={{
          counter: function Counter() {
            const [count, setCount] = useState(0)
            return <button onClick={() => setCount(count + 1)}>{`${prefix}${count}`}</button>
          },
        }}
      />
    )
    const view = render(page('a'))
    await send('Hi')
    await press('a0')
    view.rerender(page('b'))
    expect(button('b1')).toBe(document.activeElement)
  })

  it('picks by reason and by part, and is not fooled by names such as "constructor"', async () => {
    drawChat(
      [
        [
          'Hello',
          activity('constructor', {}),
          interrupt({ reason: 'pay' }),
          interrupt({ reason: 'toString' }),
        ],
      ],
      {
        interruptRenderers: { pay: () => 'Pay now' },
        components: { Markdown: memo(({ text }) => text.toUpperCase()) },
      },
    )
    await send('Hi')
    await see('HELLOPay nowApproval needed')
  })
})

describe('approvals', () => {
  async function ask(fields) {
    const { transport } = drawChat([interrupt({ id: 'i', ...fields }), 'Done'])
    await send('Hi')
    await screen.findByRole('form')
    await eventually(() => expect(screen.queryByText('Working')).toBeNull())
    return async (name) => {
      await press(name)
      await see('Done')
      const [{ status, payload }] = transport.requests[1].resume
      return { status, payload }
    }
  }
  const verdict = {
    type: 'object',
    required: ['approved'],
    properties: { approved: { type: 'boolean' }, note: { type: 'string' } },
  }

  it.each([
    [undefined, 'Approve', { status: 'resolved', payload: { approved: true } }],
    [undefined, 'Deny', { status: 'cancelled' }],
    [verdict, 'Approve', { status: 'resolved', payload: { approved: true } }],
    [verdict, 'Deny', { status: 'resolved', payload: { approved: false } }],
    [{ ...verdict, required: ['approved', 'note'] }, 'Deny', { status: 'cancelled' }],
    [{ type: 'boolean' }, 'Approve', { status: 'resolved', payload: true }],
    [{ type: 'boolean' }, 'Deny', { status: 'cancelled' }],
    [{ type: 'string' }, 'Cancel', { status: 'cancelled' }],
    [{}, 'Approve', { status: 'resolved', payload: { approved: true } }],
    [{ type: 'object' }, 'Approve', { status: 'resolved', payload: { approved: true } }],
  ])('answers %j with %s', async (responseSchema, name, answer) => {
    const click = await ask(responseSchema && { responseSchema })
    expect(await click(name)).toEqual(answer)
    expect(document.activeElement).toBe(list())
  })

  it.each([
    ['Approve', 1],
    ['Deny', 0],
  ])('runs a frontend tool only when approved: %s', async (name, calls) => {
    const execute = vi.fn(() => 'ok')
    drawChat(
      [callTool('pay', { amount: 5 }), 'Next'],
      {},
      { tools: [{ name: 'pay', description: '', needsApproval: true, execute }] },
    )
    await send('Hi')
    expect((await screen.findByRole('form')).textContent).toContain('Amount5')
    await press(name)
    await see('Next')
    expect(execute).toHaveBeenCalledTimes(calls)
  })

  it('makes a form from a schema, as Pydantic writes one', async () => {
    const click = await ask({
      responseSchema: {
        type: 'object',
        required: ['guestName', 'size', 'address'],
        $defs: { Size: { enum: [1, 2] } },
        properties: {
          guestName: { type: 'string' },
          age: { anyOf: [{ type: 'integer' }, { type: 'null' }], default: null },
          size: { $ref: '#/$defs/Size' },
          day: { enum: ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'] },
          diet: {
            type: 'array',
            items: {
              oneOf: [
                { const: 'v', title: 'Vegan' },
                { const: 'n', title: 'No nuts' },
              ],
            },
          },
          tags: { type: 'array', items: { type: 'string' }, default: ['a', 'b'] },
          address: { type: 'object', properties: { city: { type: 'string', default: 'Porto' } } },
          extra: {
            type: 'object',
            required: ['floor'],
            properties: { floor: { type: 'number' }, lift: { type: 'boolean' } },
          },
          rows: { type: 'array', items: { type: 'number' } },
        },
      },
    })
    await userEvent.type(screen.getByLabelText('Guest name'), 'Guest')
    await userEvent.type(screen.getByLabelText(/^Age/), '30')
    await userEvent.click(screen.getByLabelText('2'))
    await userEvent.selectOptions(screen.getByLabelText(/^Day/), 'Mon')
    await userEvent.click(screen.getByLabelText('No nuts'))
    await userEvent.type(screen.getByLabelText(/^Rows/), '[[1')
    await press('Submit')
    expect((await screen.findByRole('alert')).textContent).toBe('Rows is not valid JSON.')
    await userEvent.type(screen.getByLabelText(/^Rows/), ']')
    expect((await click('Submit')).payload).toEqual({
      guestName: 'Guest',
      age: 30,
      size: 2,
      day: 'Mon',
      diet: ['n'],
      tags: ['a', 'b'],
      address: { city: 'Porto' },
      rows: [1],
    })
  })

  it('says what the schema refuses, and keeps what was typed', async () => {
    const click = await ask({ responseSchema: { type: 'string', pattern: '^\\d+$' } })
    await userEvent.type(screen.getByLabelText('Answer'), '12x')
    await press('Submit')
    await eventually(() => expect(screen.getByRole('alert').textContent).toMatch(/^The value /))
    await userEvent.type(screen.getByLabelText('Answer'), '{Backspace}')
    expect((await click('Submit')).payload).toBe('12')
  })

  it.each(['Approve', 'Deny'])('stops waiting for one of two questions after %s', async (name) => {
    const ask = (id) => [callTool(id, {}, { id }), interrupt({ toolCallId: id })]
    const { transport } = drawChat([[...ask('pay'), ...ask('ship')], 'Done'])
    await send('Hi')
    await eventually(() => expect(screen.getAllByRole('form')).toHaveLength(2))
    await userEvent.click(screen.getAllByRole('button', { name })[0])
    await see('Pay Answered')
    expect(list().textContent).not.toContain('Waiting for you')
    await press('Approve')
    await eventually(() => expect(transport.requests[1]?.resume).toHaveLength(2))
    expect(list().textContent).not.toContain('Answered')
  })

  it('can only dismiss an expired one', async () => {
    const click = await ask({ expiresAt: '2020-01-01T00:00:00Z', responseSchema: verdict })
    expect(button('Approve')).toBeNull()
    expect(await click('Dismiss')).toEqual({ status: 'cancelled' })
  })
})
