// @vitest-environment jsdom
import { act, cleanup, render, renderHook, screen, waitFor } from '@testing-library/react'
import { StrictMode, Suspense, lazy, memo, useEffect, useState, version } from 'react'
import { hydrateRoot } from 'react-dom/client'
import { renderToString } from 'react-dom/server'
import { createThread } from 'runwire'
import {
  ThreadProvider,
  useAgentContext,
  useAgentRun,
  useAgentState,
  useMessage,
  useRun,
  useThread,
  useTool,
  useToolCall,
} from 'runwire/react'
import { afterEach, describe, expect, it, vi } from 'vitest'
import {
  call,
  channel,
  contents,
  finished,
  replies,
  run,
  sseResponse,
  started,
  text,
  tick,
  toSse,
} from '../thread/support.ts'

afterEach(() => {
  cleanup()
  vi.restoreAllMocks()
  vi.unstubAllGlobals()
})

const [open, word] = text('m', 'x')
const Transcript = () => <p data-testid="log">{useThread(contents).join('|')}</p>
const shows = (expected) =>
  waitFor(() => expect(screen.getByTestId('log').textContent).toBe(expected), { timeout: 10_000 })

it('runs on the React that its project names', () =>
  expect(version.split('.')[0]).toBe(process.env.REACT_MAJOR ?? '19'))

describe('R1 StrictMode', () => {
  function SendOnMount() {
    const { sendMessage } = useThread()
    useEffect(() => void sendMessage('Hi'), [sendMessage])
    return null
  }

  it('sends once from an effect, and streams to twenty readers', async () => {
    const transport = replies()
    const Status = () => <i>{useThread().status}</i>
    render(
      <ThreadProvider transport={transport}>
        <SendOnMount />
        <Transcript />
        {Array.from({ length: 20 }, (_, key) => (
          <Status key={key} />
        ))}
      </ThreadProvider>,
      { wrapper: StrictMode },
    )
    await shows('Hi|Reply 1')
    await waitFor(() => expect(screen.getAllByText('ready')).toHaveLength(20))
    expect(transport.requests).toHaveLength(1)
  })

  it('starts once from the component that owns the thread', async () => {
    const transport = replies()
    const { result } = renderHook(
      () => {
        const agent = useAgentRun({ transport })
        const { start } = agent
        useEffect(() => void start({ forwardedProps: { on: 'mount' } }), [start])
        return agent
      },
      { wrapper: StrictMode },
    )
    await waitFor(() => expect(result.current.run?.outcome?.type).toBe('success'))
    await act(tick)
    expect(transport.requests).toHaveLength(1)
  })

  it('still sends twice what the app sends twice', async () => {
    const transport = replies()
    const { result } = renderHook(() => useAgentRun({ transport }), { wrapper: StrictMode })
    await act(() => Promise.all([result.current.sendMessage('Hi'), result.current.sendMessage('Hi')]))
    expect(transport.requests).toHaveLength(2)
  })
})

describe('a thread’s life', () => {
  it('ends with a real unmount, unless the thread was passed in', async () => {
    for (const owned of [true, false]) {
      const transport = replies(channel())
      const options = owned ? { transport } : { thread: createThread({ transport }) }
      const { result, unmount } = renderHook(() => useAgentRun(options), { wrapper: StrictMode })
      await act(async () => void result.current.sendMessage('Hi'))
      unmount()
      await tick()
      expect(transport.links[0].signal.aborted).toBe(owned)
    }
  })

  it('L6 starts anew with a new threadId, and late output stays out of it', async () => {
    const response = channel()
    const transport = replies(response)
    const { result, rerender } = renderHook((props) => useAgentRun({ transport, ...props }), {
      initialProps: {},
    })
    const first = result.current.thread
    await act(async () => void result.current.sendMessage('Hi'))
    rerender({ threadId: result.current.threadId })
    expect(result.current.thread).toBe(first)
    rerender({ threadId: 'other' })
    await act(() => response.close(run(text('m', 'Late'))))
    expect([result.current.threadId, result.current.messages, result.current.status]).toEqual([
      'other',
      [],
      'ready',
    ])
  })

  it('R7 needs no crypto.randomUUID', async () => {
    vi.stubGlobal('crypto', { getRandomValues: crypto.getRandomValues.bind(crypto) })
    const { result } = renderHook(() => useAgentRun({ transport: replies() }))
    await act(() => result.current.sendMessage('Hi'))
    expect(result.current.status).toBe('ready')
  })

  it('names what is missing', () => {
    vi.spyOn(console, 'error').mockImplementation(() => {})
    expect(() => renderToString(<Transcript />)).toThrow('ThreadProvider')
    expect(() => renderToString(<ThreadProvider />)).toThrow('url')
  })
})

describe('R2 fresh options', () => {
  it('leaves the options of a thread that was passed in', async () => {
    const transport = replies()
    const thread = createThread({ transport, forwardedProps: { own: true } })
    const { result } = renderHook(() => useAgentRun({ thread, forwardedProps: undefined }))
    await act(() => result.current.start())
    expect(transport.requests[0].forwardedProps).toEqual({ own: true })
  })

  it('takes its options off a shared thread when it unmounts, in any order', async () => {
    const transport = replies()
    const thread = createThread({ transport, forwardedProps: { from: 'thread' } })
    const hooks = ['a', 'b'].map((from) =>
      renderHook(() => useAgentRun({ thread, forwardedProps: { from } })),
    )
    for (const { unmount } of hooks) {
      unmount()
      await act(() => thread.run())
    }
    expect(transport.requests.map(({ forwardedProps }) => forwardedProps.from)).toEqual(['b', 'thread'])
  })

  it('takes them off when it unmounts while a sibling is suspended', async () => {
    const transport = replies()
    const thread = createThread({ transport })
    const Page = () => useAgentRun({ thread, forwardedProps: { page: 'admin' } }).status
    const Pending = lazy(() => new Promise(() => {}))
    const page = (waits) => (
      <Suspense fallback="Wait">
        <Page />
        {waits && <Pending />}
      </Suspense>
    )
    const { rerender, unmount } = render(page(false))
    await act(async () => rerender(page(true)))
    await act(async () => unmount())
    await thread.run()
    expect(transport.requests[0].forwardedProps).toEqual({})
  })

  it('gives a thread that was passed in its own options back when a prop is dropped', async () => {
    const transport = replies()
    const thread = createThread({ transport, forwardedProps: { own: true } })
    const tools = [{ name: 'erase', description: '', execute() {} }]
    const { result, rerender } = renderHook((props) => useAgentRun({ thread, ...props }), {
      initialProps: { tools, forwardedProps: { n: 1 } },
    })
    rerender({ tools, forwardedProps: { n: 2 } })
    await act(() => result.current.start())
    rerender({})
    await act(() => result.current.start())
    expect(transport.requests.map((input) => [input.tools.length, input.forwardedProps])).toEqual([
      [1, { n: 2 }],
      [0, { own: true }],
    ])
  })

  it('uses the latest url, headers and props, and keeps the chat', async () => {
    const fetch = vi.fn(async () => sseResponse(toSse(run())))
    const { result, rerender } = renderHook((props) => useAgentRun({ fetch, ...props }), {
      initialProps: { url: '/a', headers: { token: '1' }, forwardedProps: { n: 1 } },
    })
    await act(() => result.current.sendMessage('One'))
    rerender({ url: '/b', headers: { token: '2' } })
    await act(() => result.current.sendMessage('Two'))
    const [url, { headers, body }] = fetch.mock.calls[1]
    expect([url, headers.token, JSON.parse(body).forwardedProps, contents(JSON.parse(body))]).toEqual([
      '/b',
      '2',
      {},
      ['One', 'Two'],
    ])
  })

  it('gives useTool and useAgentContext the latest values, for as long as they are mounted', async () => {
    const transport = replies(run(call('c', 'count')))
    const thread = createThread({ transport })
    function Counter() {
      const [count, setCount] = useState(0)
      useTool({ name: 'count', description: `Now ${count}`, execute: () => count })
      useAgentContext({ description: 'count', value: { count } })
      return <button onClick={() => setCount(count + 1)}>Add</button>
    }
    const { rerender } = render(
      <ThreadProvider thread={thread}>
        <Counter />
      </ThreadProvider>,
      { wrapper: StrictMode },
    )
    act(() => screen.getByText('Add').click())
    await act(() => thread.run())
    rerender(<ThreadProvider thread={thread} />)
    await act(() => thread.run())
    expect(transport.requests).toMatchObject([
      { tools: [{ description: 'Now 1' }], context: [{ value: '{"count":1}' }] },
      { messages: [{}, { content: '1' }] },
      { tools: [], context: [] },
    ])
  })
})

describe('R3 renders', () => {
  it('happen only for the fields and items that were read', async () => {
    const response = channel()
    const initialMessages = [{ id: 'old', role: 'user', content: 'Old' }]
    const thread = createThread({
      transport: replies(response),
      initialMessages,
      initialState: { a: 1, b: 1 },
    })
    const renders = vi.fn()
    const Reader = memo(({ name, useValue }) => {
      useValue()
      useEffect(() => void renders(name))
      return null
    })
    const readers = {
      useCommandsReader: () => useAgentRun({ thread }).stop,
      useStatusReader: () => useAgentRun({ thread }).status,
      useIdsReader: () => useThread(({ messages }) => messages.map(({ id }) => id)),
      useOldReader: () => useMessage('old'),
      useStreamingReader: () => useMessage('m'),
      useCallReader: () => useToolCall('c'),
      useRunReader: () => useRun(),
      useAReader: () => useAgentState((state) => state.a),
      useBReader: () => useAgentState((state) => state.b),
    }
    render(
      <ThreadProvider thread={thread}>
        <Transcript />
        {Object.entries(readers).map(([name, useValue]) => (
          <Reader key={name} name={name} useValue={useValue} />
        ))}
      </ThreadProvider>,
    )
    await act(async () => void thread.run())
    await act(() => response.send(started(), open, word))
    renders.mockClear()
    await act(() =>
      response.send(word, word, { type: 'STATE_DELTA', delta: [{ op: 'replace', path: '/b', value: 2 }] }),
    )
    await shows('Old|xxx')
    expect(renders.mock.calls.flat()).toEqual(['useStreamingReader', 'useBReader'])
    await act(() => response.close(finished()))
  })
})

it('renders on a server and hydrates with no warning', async () => {
  const errors = vi.spyOn(console, 'error')
  const transport = replies()
  const App = () => {
    const { messages, status } = useAgentRun({
      transport,
      initialMessages: [{ id: 'u', role: 'user', content: 'Hi' }],
    })
    return (
      <p>
        {messages[0].content} {status}
      </p>
    )
  }
  const root = Object.assign(document.createElement('div'), { innerHTML: renderToString(<App />) })
  expect(root.textContent).toBe('Hi ready')
  await act(async () => hydrateRoot(root, <App />))
  expect([errors.mock.calls, transport.requests]).toEqual([[], []])
})
