import { defineTool, isStop, toContentPart } from 'runwire'
import { describe, expect, it } from 'vitest'
import {
  call,
  channel,
  contents,
  expectSendable,
  finished,
  reasoning,
  result,
  run,
  setUp,
  started,
  text,
} from './support.ts'

const withState = (id, said, n) => run(text(id, said), { type: 'STATE_SNAPSHOT', snapshot: { n } })
const partial = [started(), ...text('m', 'Hel').slice(0, 2)]

/** The request that follows a run which was stopped after `events`. */
async function afterStop(events, options) {
  const response = channel()
  const rig = setUp([response], options)
  const first = rig.thread.sendMessage('Hi')
  await response.send(events)
  rig.thread.stop()
  const second = rig.thread.sendMessage('Again')
  await response.close(text('late', 'Too late'), finished())
  return { ...rig, first: await first, second: await second, request: rig.requests[1] }
}

describe('Stop', () => {
  it('L3 cancels the run, and leaves the next one alone', async () => {
    const { first, second, now, links } = await afterStop(partial)
    expect([first.outcome.type, second.outcome.type, now().messageInfo.get('m').ending]).toEqual([
      'cancelled',
      'success',
      'stopped',
    ])
    expect([contents(now()), links.map(({ signal }) => isStop(signal))]).toEqual([
      ['Hi', 'Hel', 'Again', 'Reply 2'],
      [true, false],
    ])
  })

  it.each([[[]], [partial.slice(0, 2)], [[started(), reasoning('r', '')[0]]]])(
    'L2 sends no empty turn',
    async (events) => {
      expect(contents((await afterStop(events)).request)).toEqual(['Hi', 'Again'])
    },
  )

  it('L1 sends honest results for the calls that it cut off, in the request only', async () => {
    const tools = [defineTool({ name: 'ours', description: '', execute() {} })]
    const { request, now } = await afterStop(
      [started(), ...call('a', 'theirs'), ...call('b', 'ours'), ...call('c', 'theirs', '{"x').slice(0, 2)],
      { tools },
    )
    expectSendable(request)
    expect(request.messages.flatMap(({ error }) => error ?? [])).toEqual(
      [/unknown/, /did not run/, /did not run/].map((words) => expect.stringMatching(words)),
    )
    expect(now().messages.some(({ role }) => role === 'tool')).toBe(false)
  })
})

describe('a request', () => {
  const toolCalls = (id) => [{ id, type: 'function', function: { name: 'f', arguments: '{}' } }]

  it('L4, L5 has each result beside its call, with ids unchanged', async () => {
    const initialMessages = [
      { id: 'a', role: 'assistant', toolCalls: toolCalls('1') },
      { id: 'b', role: 'assistant', toolCalls: toolCalls('2') },
      { id: 'said', role: 'assistant', content: 'Working' },
      { id: 'r2', role: 'tool', toolCallId: '2', content: 'two' },
      { id: 'r1', role: 'tool', toolCallId: '1', content: 'one' },
    ]
    const { thread, requests } = setUp([], { initialMessages })
    await thread.run()
    expect(requests[0].messages.map(({ id }) => id)).toEqual(['a', 'r1', 'b', 'r2', 'said'])
  })

  it.each([undefined, false])(
    'L12 keeps activity local, and reasoning if sendReasoning is %s',
    async (sendReasoning) => {
      const activity = { type: 'ACTIVITY_SNAPSHOT', messageId: 'act', activityType: 'x', content: {} }
      const { thread, requests } = setUp([run(reasoning('r', 'Hm'), activity)], { sendReasoning })
      await thread.run()
      await thread.run()
      expect(requests[1].messages.map(({ role }) => role)).toEqual(
        sendReasoning === false ? [] : ['reasoning'],
      )
    },
  )

  it('does not take its own filler back from a snapshot', async () => {
    const echo = ({ messages }) => run({ type: 'MESSAGES_SNAPSHOT', messages })
    const { thread, now } = setUp([run(call('c', 'f')), echo])
    await thread.run()
    await thread.run()
    expect(now().messages.map(({ role }) => role)).toEqual(['assistant'])
  })
})

describe('branches', () => {
  it('regenerate and editMessage keep each version with its state', async () => {
    const responses = [
      withState('a', 'A', 1),
      withState('b', 'B', 2),
      withState('a', 'A2', 3),
      withState('c', 'C', 4),
    ]
    const { thread, now, requests } = setUp(responses, { initialState: { n: 0 } })
    await thread.sendMessage('One')
    await thread.sendMessage('Two')
    await thread.regenerate('a')
    expect([contents(now()), requests[2].state, now().messageInfo.get('a').branch]).toEqual([
      ['One', 'A2'],
      { n: 0 },
      { index: 1, count: 2 },
    ])
    await thread.editMessage(now().messages[0].id, 'Uno')
    expect([contents(requests[3]), contents(now())]).toEqual([['Uno'], ['Uno', 'C']])
    thread.switchBranch(now().messages[0].id, 0)
    expect([contents(now()), now().state]).toEqual([['One', 'A2'], { n: 3 }])
    thread.switchBranch('a', 0)
    expect([contents(now()), now().state]).toEqual([['One', 'A', 'Two', 'B'], { n: 2 }])
    await thread.regenerate()
    expect([contents(requests[4]), requests[4].state]).toEqual([['One', 'A', 'Two'], { n: 1 }])
  })

  it('refuse misuse', async () => {
    const { thread } = setUp([])
    await thread.sendMessage('Hi')
    await expect(thread.editMessage('reply-1', 'x')).rejects.toThrow('Only a user message')
    await expect(thread.regenerate('nope')).rejects.toThrow('no message "nope"')
    expect(() => thread.switchBranch('reply-1', 3)).toThrow('no version 3')
  })

  it('bring the old answer back when a regenerate gets nothing, and retry it', async () => {
    const { thread, now, requests } = setUp([withState('a', 'A', 1), new Error('offline')])
    await thread.sendMessage('Hi')
    await thread.regenerate()
    expect([now().status, contents(now()), now().state, now().messageInfo.get('a').branch]).toEqual([
      'error',
      ['Hi', 'A'],
      { n: 1 },
      undefined,
    ])
    await thread.retry()
    expect([contents(requests[2]), requests[2].state, contents(now())]).toEqual([
      ['Hi'],
      {},
      ['Hi', 'Reply 3'],
    ])
  })

  it('survive a snapshot that gives every message a new id', async () => {
    const renumber = ({ messages }) =>
      run({
        type: 'MESSAGES_SNAPSHOT',
        messages: messages.map((message, at) => ({ ...message, id: `db${at}` })),
      })
    const { thread, now } = setUp([run(text('a', 'A')), run(text('b', 'B')), renumber])
    await thread.sendMessage('Hi')
    await thread.regenerate()
    await thread.run()
    thread.switchBranch('db1', 0)
    expect(contents(now())).toEqual(['Hi', 'A'])
  })

  it('retry keeps a cut reply as a version, and undoes its changes to the state but not the edits since', async () => {
    const { thread, now, requests } = setUp([
      [...partial, { type: 'STATE_SNAPSHOT', snapshot: { half: true } }],
      run(text('m', 'Hello')),
    ])
    await thread.sendMessage('Hi')
    thread.setState((draft) => void (draft.mine = 1))
    await thread.retry()
    expect([contents(requests[1]), requests[1].state, contents(now())]).toEqual([
      ['Hi'],
      { mine: 1 },
      ['Hi', 'Hello'],
    ])
    thread.switchBranch('m', 0)
    expect(contents(now())).toEqual(['Hi', 'Hel'])
  })

  it('retry keeps what the failed run did', async () => {
    const { thread, requests } = setUp([
      [started(), ...call('c', 'send'), result('c', 'Sent'), ...partial.slice(1)],
    ])
    await thread.sendMessage('Hi')
    await thread.retry()
    expect(requests[1].messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool'])
  })

  it('an edit that was queued follows its message to a new id', async () => {
    const response = channel()
    const { thread, now } = setUp([response])
    void thread.sendMessage('Hi')
    await response.send(started())
    const edited = thread.editMessage(now().messages[0].id, 'Hello')
    await response.close(
      { type: 'MESSAGES_SNAPSHOT', messages: [{ id: 'db', role: 'user', content: 'Hi' }] },
      finished(),
    )
    await edited
    expect(contents(now())).toEqual(['Hello', 'Reply 2'])
  })

  it('a message sent as reset stops a run starts the new conversation', async () => {
    const response = channel()
    const onFinish = ({ outcome }) => outcome.type === 'cancelled' && thread.sendMessage('Anew')
    const { thread, now } = setUp([response], { onFinish })
    void thread.sendMessage('Hi')
    await response.send(partial)
    thread.reset()
    await expect.poll(() => contents(now())).toEqual(['Anew', 'Reply 2'])
  })

  it('setMessages and reset stop the run', async () => {
    const response = channel()
    const initialMessages = [{ id: 's', role: 'system', content: 'Be brief' }]
    const { thread, now } = setUp([response], { initialMessages, initialState: { n: 0 } })
    const done = thread.sendMessage('Hi', { state: { n: 1 } })
    await response.send(partial)
    thread.setMessages([{ id: 'x', role: 'user', content: 'Other' }])
    await response.close(text('m', 'lo').slice(1), finished())
    expect([(await done).outcome.type, contents(now())]).toEqual(['cancelled', ['Other']])
    thread.reset()
    expect(now()).toMatchObject({
      status: 'ready',
      messages: initialMessages,
      state: { n: 0 },
      run: undefined,
    })
  })
})

describe('the queue', () => {
  async function queued() {
    const response = channel()
    const rig = setUp([response])
    const promises = ['One', 'Two', 'Three'].map((said) => rig.thread.sendMessage(said))
    await response.send(started())
    return { ...rig, response, promises }
  }

  it('shows, removes and sends messages in order', async () => {
    const { thread, now, response, promises } = await queued()
    expect(now().queue.map(({ message }) => message.content)).toEqual(['Two', 'Three'])
    thread.removeQueued(now().queue[0].id)
    await response.close(finished())
    expect((await Promise.all(promises)).map(({ outcome }) => outcome.type)).toEqual([
      'success',
      'cancelled',
      'success',
    ])
    expect([contents(now()), now().queue]).toEqual([['One', 'Three', 'Reply 2'], []])
  })

  it.each(['Stop', 'an error'])('waits for the person after %s', async (cause) => {
    const { thread, now, requests, response, promises } = await queued()
    if (cause === 'Stop') thread.stop()
    await response.close()
    await Promise.all(promises)
    expect([requests.length, now().queue.length]).toEqual([1, 2])
    thread.sendQueued()
    await expect.poll(() => contents(now())).toEqual(['One', 'Two', 'Reply 2', 'Three', 'Reply 3'])
  })
})

describe('toContentPart', () => {
  const file = new File([Uint8Array.of(0, 255, 1)], 'a.png', { type: 'image/png' })

  it('makes the right part of a file or a URL', async () => {
    const source = { type: 'data', value: 'AP8B', mimeType: 'image/png' }
    expect(await toContentPart(file)).toEqual({ type: 'image', source, metadata: { filename: 'a.png' } })
    expect(await toContentPart('data:image/png;base64,AP8B')).toEqual({ type: 'image', source })
    expect(await toContentPart(new File(['#'], 'notes.MD'))).toMatchObject({
      type: 'document',
      source: { mimeType: 'text/markdown' },
    })
    expect(await toContentPart('https://example.com/a.mp3?v=1')).toMatchObject({
      type: 'audio',
      source: { type: 'url' },
    })
  })

  it('has a size limit, and can upload', async () => {
    await expect(toContentPart(file, { maxBytes: 2 })).rejects.toMatchObject({
      code: 'limit',
      message: expect.stringContaining('a.png'),
    })
    const part = await toContentPart(file, { upload: async ({ name }) => `https://example.com/${name}` })
    const { thread, requests } = setUp([])
    await thread.sendMessage([part])
    expect(requests[0].messages[0].content[0].source).toEqual({
      type: 'url',
      value: 'https://example.com/a.png',
      mimeType: 'image/png',
    })
  })
})
