// @vitest-environment jsdom
import { act, render, screen } from '@testing-library/react'
import userEvent from '@testing-library/user-event'
import { createRef } from 'react'
import { hydrateRoot } from 'react-dom/client'
import { renderToString } from 'react-dom/server'
import {
  callTool,
  disconnect,
  fail,
  hold,
  requestError,
  say,
  scriptedTransport,
  step,
  subagent,
  think,
  tokenLimit,
} from 'runwire/testing'
import { AssistantMessage, Chat, Composer, MessageList } from 'runwire/ui'
import { describe, expect, it, vi } from 'vitest'
import { button, drawChat, eventually, exchange, idle, input, list, press, see, send } from './chat.tsx'

describe('<Chat>', () => {
  it('works from a url alone', async () => {
    const events = [
      { type: 'RUN_STARTED', threadId: 't', runId: 'r' },
      { type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta: '**Hello**' },
      { type: 'RUN_FINISHED', threadId: 't', runId: 'r' },
    ]
    const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')
    const fetch = vi.fn(async () => new Response(body, { headers: { 'content-type': 'text/event-stream' } }))
    render(<Chat url="/api/agent" fetch={fetch} suggestions={[{ label: 'Greet', message: 'Hi there' }]} />)
    await press('Greet')
    await see('Hello')
    expect(list().querySelector('strong').textContent).toBe('Hello')
    expect(JSON.parse(fetch.mock.calls[0][1].body).messages[0].content).toBe('Hi there')
  })

  it('renders markdown on a server, and hydrates it', async () => {
    const initialMessages = [
      { id: 's', role: 'system', content: 'Secret rules' },
      ...exchange('<b>Hi</b>', '**Hello**'),
    ]
    const app = <Chat url="/api/agent" initialMessages={initialMessages} />
    const container = document.createElement('div')
    container.innerHTML = renderToString(app)
    expect(container.innerHTML).toContain('<strong>Hello</strong>')
    expect(container.textContent).toContain('<b>Hi</b>')
    expect(container.textContent).not.toContain('Secret')
    const complaints = vi.spyOn(console, 'error')
    await act(async () => hydrateRoot(container, app, { onRecoverableError: console.error }))
    expect(complaints).not.toHaveBeenCalled()
  })

  it('draws a turn the same from its messages as it did live', async () => {
    const tools = [{ name: 'clock', description: '', execute: () => 'noon' }]
    const live = drawChat(
      [[think('Hmm'), 'Let me see.', callTool('clock')], '| a |\n|--|\n| **noon** |'],
      {},
      { tools },
    )
    await send('Time?')
    await see('noon')
    await idle()
    const html = list().innerHTML
    expect(screen.getAllByRole('article', { name: 'Assistant' })).toHaveLength(1)
    live.unmount()
    drawChat([], {}, { initialMessages: JSON.parse(JSON.stringify(live.thread.getSnapshot().messages)) })
    expect(list().innerHTML).toBe(html)
  })

  it('keeps steps and nested subagents with their turn as the thread goes on', async () => {
    drawChat([
      step('plan', subagent('outer', [subagent('inner', 'Deep'), subagent('silent', []), 'Shallow'])),
      'Second',
    ])
    await send('One')
    await idle()
    await send('Two')
    await see('Second')
    const [first, second] = screen.getAllByRole('article', { name: 'Assistant' })
    expect(first.textContent).toBe('1 stepOuter Done ShallowInner Done DeepSilent Done ')
    expect(screen.getByText('Deep').closest('details').parentElement.closest('details').textContent).toMatch(
      /^Outer/,
    )
    expect(second.textContent).toBe('Second')
  })

  it.each([
    [say(['Half', disconnect()]), 'This reply was cut off.'],
    [['Half', tokenLimit()], 'This reply reached the length limit.'],
  ])('says how a reply ended early, and goes on saying it', async (script, notice) => {
    drawChat([script, 'Next'])
    await send('Hi')
    await see(`Half${notice}`)
    await send('More')
    await see('Next')
    await see(`Half${notice}`)
  })

  it.each([
    [say(['Half', hold()]), 'Half'],
    [hold(), 'Working'],
  ])('says that a reply was stopped', async (script, shown) => {
    drawChat([script, 'Fresh'])
    await send('Hi')
    await see(shown)
    await press('Stop')
    await see('This reply was stopped.')
    await press('Regenerate')
    await see('Fresh')
    await idle()
    expect(list().textContent).not.toContain('stopped')
  })

  it('shows an error as text, and tries again', async () => {
    drawChat([fail('<i>Overloaded</i>'), requestError(503), 'Fine'])
    await send('Hi')
    expect((await screen.findByRole('alert')).textContent).toContain('<i>Overloaded</i>')
    await press('Try again')
    await see('HTTP 503')
    await press('Try again')
    await see('Fine')
    expect(screen.queryByRole('alert')).toBeNull()
    expect(document.activeElement).toBe(list())
  })

  it('tells a screen reader a reply once, when it is whole', async () => {
    const { transport, container } = drawChat([say(['Some **bold**', hold(), ' words'])])
    const live = container.querySelector('[aria-live]')
    const changes = []
    new MutationObserver((records) => changes.push(...records)).observe(live, {
      childList: true,
      subtree: true,
      characterData: true,
    })
    await send('Hi')
    await see('Some bold')
    expect(list().closest('[aria-live], [role=log]')).toBeNull()
    expect(live.textContent).toBe('')
    transport.release()
    await eventually(() => expect(live.textContent).toBe('Some bold words'))
    expect(changes).toHaveLength(1)
  })

  it('leaves the focus where it is', async () => {
    render(<input aria-label="Elsewhere" />)
    screen.getByLabelText('Elsewhere').focus()
    const { thread } = drawChat([['Hello', fail('Oops')]])
    await act(() => thread.sendMessage('Hi'))
    expect(document.activeElement).toBe(screen.getByLabelText('Elsewhere'))
  })

  it('draws only the end of a long thread, and only the turn that streams', async () => {
    const drawn = []
    const components = {
      AssistantMessage: (props) => (drawn.push(props.turn.id), (<AssistantMessage {...props} />)),
    }
    const initialMessages = exchange(...Array.from({ length: 2000 }, (_, index) => `Text ${index}`))
    const { transport } = drawChat(
      [say(['One', hold(), ' two'], { id: 'new' })],
      { components },
      { initialMessages },
    )
    expect(screen.getAllByRole('article')).toHaveLength(30)
    await press('Show earlier messages')
    expect(screen.getAllByRole('article')).toHaveLength(60)
    await send('Hi')
    await see('One')
    drawn.length = 0
    transport.release()
    await see('One two')
    expect(new Set(drawn)).toEqual(new Set(['new']))
  })

  it.each([{ threadId: 'b' }, { scope: 'another user' }])(
    'starts afresh for another thread: %o',
    async (change) => {
      const transport = scriptedTransport(['Hello'])
      const view = render(<Chat transport={transport} threadId="a" />)
      await send('Hi')
      await userEvent.type(input(), 'A draft')
      view.rerender(<Chat transport={transport} threadId="a" {...change} />)
      expect([list().textContent, input().value]).toEqual(['How can I help?', ''])
    },
  )

  it('takes its own layout, with classes, refs and labels', () => {
    const refs = [createRef(), createRef(), createRef()]
    const labels = { send: 'Senden', copyCode: 'Kopieren' }
    render(
      <Chat
        url="/a"
        initialMessages={exchange('Hi', '```\nx\n```')}
        labels={labels}
        className="a"
        ref={refs[0]}
      >
        <Composer className="b" ref={refs[1]} />
        <MessageList className="c" ref={refs[2]} />
      </Chat>,
    )
    expect(refs.map(({ current }) => current.className)).toEqual(['rw-chat a', 'rw-composer b', 'rw-list c'])
    expect([button('Senden'), button('Kopieren')]).not.toContain(null)
  })
})

describe('actions', () => {
  const initialMessages = exchange('First', 'Old')

  it('edits a message into a branch, and keeps the focus throughout', async () => {
    drawChat(['New'], {}, { initialMessages })
    await press('Edit')
    await userEvent.keyboard(' draft{Escape}')
    expect(document.activeElement).toBe(button('Edit'))
    await press('Edit')
    await userEvent.keyboard(' again{Enter}')
    await see('First again2 / 2New')
    await idle()
    await press('Previous version')
    await see('First1 / 2Old')
    expect(document.activeElement).toBe(button('Previous version'))
  })

  it('keeps a reply when regenerating it fails', async () => {
    drawChat([requestError()], {}, { initialMessages })
    await press('Regenerate')
    await screen.findByRole('alert')

    await see('Old')
  })

  it('copies what was said, without reasoning or tools', async () => {
    const user = userEvent.setup()
    drawChat([[think('Hmm'), '**One**', callTool('a', {}, { result: 1 }), 'Two']])
    await send('Hi')
    await idle()
    await user.click(screen.getAllByRole('button', { name: 'Copy' })[1])
    expect(await navigator.clipboard.readText()).toBe('**One**\n\nTwo')
  })

  it('takes feedback on a finished turn', async () => {
    const onFeedback = vi.fn()
    const { transport } = drawChat(
      [say(['Hello', hold()], { id: 'reply' })],
      { onFeedback },
      { threadId: 't' },
    )
    await send('Hi')
    await see('Hello')
    expect(button('Bad reply')).toBeNull()
    transport.release()
    await press('Bad reply')
    await press('Bad reply')
    const { runId } = transport.requests[0]
    expect(onFeedback.mock.calls).toEqual([
      [{ rating: 'bad', threadId: 't', runId, messageId: 'reply', messageIds: ['reply'] }],
    ])
    expect(button('Bad reply').getAttribute('aria-pressed')).toBe('true')
  })

  it.each([
    [{}, ['Copy', 'Edit', 'Copy', 'Regenerate']],
    [{ editing: false }, ['Copy', 'Copy', 'Regenerate']],
    [
      { branching: false, actions: ({ turn }) => <button aria-label={turn.id} /> },
      ['Copy', 'm0', 'Copy', 'm1'],
    ],
  ])('shows the actions that the app wants: %o', (props, names) => {
    drawChat([], props, { initialMessages })
    expect([...list().querySelectorAll('button')].map((each) => each.getAttribute('aria-label'))).toEqual(
      names,
    )
  })
})
