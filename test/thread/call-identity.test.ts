import { defineTool } from 'runwire'
import { describe, expect, it } from 'vitest'
import {
  call,
  codes,
  contents,
  expectSendable,
  interrupted,
  reasoning,
  result,
  run,
  setUp,
  started,
  text,
} from './support.ts'

/** A thread with the tools `read` and `erase`. `ran` lists each execution. */
function withTools(responses, options) {
  const ran = []
  const tools = ['read', 'erase'].map((name) =>
    defineTool({ name, description: '', execute: (args) => ran.push([name, args]) }),
  )
  return { ...setUp(responses, { tools, ...options }), ran }
}
const chunk = (toolCallId, delta, toolCallName) => ({
  type: 'TOOL_CALL_CHUNK',
  toolCallId,
  toolCallName,
  delta,
})

describe('an id that comes again', () => {
  const erase = call('call_0', 'erase', '{"path":"/"}')

  it.each([
    ['cut', erase.slice(0, 2), '{"path":"a"}', { path: 'a' }],
    ['whole but never run', erase, '', {}],
  ])('runs the new tool, not the one that was %s', async (_, earlier, text, args) => {
    const { thread, ran, requests } = withTools([[started(), ...earlier], run(call('call_0', 'read', text))])
    await thread.sendMessage('One')
    await thread.sendMessage('Two')
    expect(ran).toEqual([['read', args]])
    expectSendable(requests.at(-1))
  })

  it('never runs earlier arguments for a restatement that has none', async () => {
    const { thread, ran } = withTools([[started(), ...erase], run(call('call_0', 'erase', ''))])
    await thread.sendMessage('One')
    await thread.sendMessage('Two')
    expect(ran).toEqual([])
  })

  it('is a new call when it has other arguments after a result, in the next run or the same', async () => {
    const rounds = withTools(['a', 'b', 'b'].map((path) => run(call('call_0', 'read', `{"path":"${path}"}`))))
    await rounds.thread.sendMessage('Hi')
    expect(rounds.ran.slice(0, 2)).toEqual([
      ['read', { path: 'a' }],
      ['read', { path: 'b' }],
    ])

    const { thread, now } = setUp([
      run(
        ...['a', 'b'].map((path) => [...call('call_0', 'f', `{"path":"${path}"}`), result('call_0', path)]),
      ),
    ])
    await thread.sendMessage('Hi')
    expect([...now().toolCalls.values()].map(({ args, result }) => args.path + result)).toEqual(['aa', 'bb'])
  })

  it('is one call when it is replayed in chunks that interleave', async () => {
    const chunks = run(
      chunk('a', '{"n":', 'read'),
      chunk('b', '{"n":', 'read'),
      chunk('a', '1}'),
      chunk('b', '2}'),
    )
    const { thread, ran, now } = withTools([chunks, chunks])
    await thread.sendMessage('Hi')
    expect([ran.length, [...now().toolCalls.values()].map(({ args }) => args)]).toEqual([
      2,
      [{ n: 1 }, { n: 2 }],
    ])
  })

  it('does not run in any later run once the person has refused it', async () => {
    const { thread, ran, now } = withTools([
      interrupted([{ id: 'i', reason: 'approval', toolCallId: 'call_0' }], erase),
      run(),
      run(erase),
    ])
    await thread.sendMessage('Hi')
    await thread.answer('i', { status: 'cancelled' })
    await thread.run()
    expect([ran, now().toolCalls.get('call_0').status]).toEqual([[], 'declined'])
  })

  it('gets a filler of its own in a history that repeats it', async () => {
    const toolCalls = [{ id: 'call_0', type: 'function', function: { name: 'f', arguments: '{}' } }]
    const { thread, requests } = setUp([], {
      initialMessages: ['a', 'b'].map((id) => ({ id, role: 'assistant', toolCalls })),
    })
    await thread.sendMessage('Hi')
    expectSendable(requests[0])
  })
})

describe('arguments are never lost on the way to a tool', () => {
  const [open, args, close] = call('c', 'erase', '{"id":3}', 'm')
  const stale = {
    id: 'm',
    role: 'assistant',
    toolCalls: [{ id: 'c', type: 'function', function: { name: 'erase', arguments: '' } }],
  }
  const behind = run(open, args, { type: 'MESSAGES_SNAPSHOT', messages: [stale] }, close)

  it.each([
    [
      'under an unknown name',
      run(open, { type: args.type, toolCallId: 'c', input: { id: 3 } }, close),
      false,
      [],
    ],
    [
      'under a known wrong name',
      run({ ...chunk('c', undefined, 'erase'), arguments: '{"id":3}' }),
      false,
      [['erase', { id: 3 }]],
    ],
    ['behind a snapshot', behind, false, [['erase', { id: 3 }]]],
    ['behind a snapshot, in strict mode', behind, true, []],
  ])('%s', async (_, events, strict, expected) => {
    const { thread, ran } = withTools([events], { strict })
    await thread.run()
    expect(ran).toEqual(expected)
  })
})

it('a tool does not run once the app has answered its call', async () => {
  const onFinish = () =>
    rig.requests.length === 1 && rig.thread.addToolResult('c', undefined, { error: 'Blocked' })
  const rig = withTools([run(call('c', 'erase'))], { onFinish })
  await rig.thread.run()
  expect([rig.ran, rig.requests[1].messages.at(-1).error, codes(rig.now())]).toEqual([[], 'Blocked', []])
})

describe('a backend that gives every reply one message id', () => {
  async function converse(responses, options) {
    const rig = withTools(responses, options)
    for (const question of ['One', 'Two', 'Three']) await rig.thread.sendMessage(question)
    return rig
  }
  const answers = ['1', '2', '3']

  /** The reply, and then a snapshot of all the backend's messages. */
  function withSnapshots(reply) {
    let kept = []
    return answers.map((answer) => (input) => {
      const { events, messages } = reply(answer)
      kept = [...kept, input.messages.at(-1), ...messages]
      return run(...events, { type: 'MESSAGES_SNAPSHOT', messages: kept })
    })
  }

  it('keeps the reasoning, results and text of each turn through snapshots', async () => {
    const { now } = await converse(
      withSnapshots((n) => ({
        events: [
          reasoning('m', `why ${n}`),
          call(n, 'look', '{}', 'p'),
          result(n, `got ${n}`, 't'),
          text('m', n),
        ],
        messages: [
          { id: 'm', role: 'reasoning', content: `why ${n}` },
          {
            id: 'p',
            role: 'assistant',
            toolCalls: [{ id: n, type: 'function', function: { name: 'look', arguments: '{}' } }],
          },
          { id: 't', role: 'tool', toolCallId: n, content: `got ${n}` },
          { id: 'm', role: 'assistant', content: n },
        ],
      })),
    )
    expect(contents(now()).filter(Boolean)).toEqual(
      ['One', 'Two', 'Three'].flatMap((question, n) => [
        question,
        `why ${n + 1}`,
        `got ${n + 1}`,
        `${n + 1}`,
      ]),
    )
  })

  it('keeps an answer that the backend has written over', async () => {
    const upsert = (answer) => (input) => {
      const all = [...input.messages, { id: 'm', role: 'assistant', content: answer }]
      const messages = [...new Map(all.map((message) => [message.id, message])).values()]
      return run(text('m', answer), { type: 'MESSAGES_SNAPSHOT', messages })
    }
    const { now } = await converse(answers.map(upsert))
    expect(contents(now())).toEqual(['One', '1', 'Two', '2', 'Three', '3'])
  })

  it('has each answer below its question, and is reported', async () => {
    const { now, requests } = await converse(answers.map((answer) => run(text('m', answer, '.'))))
    expect(contents(now())).toEqual(['One', '1.', 'Two', '2.', 'Three', '3.'])
    expect(codes(now())).toEqual(['reused-id', 'reused-id'])
    expectSendable(requests[2])
  })

  it('keeps reasoning, its encrypted value and calls with their turn', async () => {
    const sealed = (encryptedValue) => ({
      type: 'REASONING_ENCRYPTED_VALUE',
      subtype: 'message',
      entityId: 'm',
      encryptedValue,
    })
    const { now } = await converse(
      answers.map((n) =>
        run(
          call(`c${n}`, 'search', '{}', 'm'),
          reasoning('m', `why ${n}`),
          sealed(n),
          text('m', n),
          result(`c${n}`, 'found'),
        ),
      ),
    )
    expect(
      now().messages.map(({ content, toolCalls, encryptedValue }) =>
        [content, toolCalls?.map(({ id }) => id), encryptedValue].join(''),
      ),
    ).toEqual([
      'One',
      '1c1',
      'found',
      'why 11',
      'Two',
      '2c2',
      'found',
      'why 22',
      'Three',
      '3c3',
      'found',
      'why 33',
    ])
  })

  it('loses no answer to a snapshot that lists the id in each turn', async () => {
    const reply = (content) => (input) =>
      run(text('m', content), {
        type: 'MESSAGES_SNAPSHOT',
        messages: [...input.messages, { id: 'm', role: 'assistant', content }],
      })
    const { now } = await converse(answers.map(reply))
    expect(contents(now())).toEqual(['One', '1', 'Two', '2', 'Three', '3'])
  })

  it('appends in strict mode, as the protocol says', async () => {
    const { now } = await converse(
      answers.map((answer) => run(text('m', answer))),
      { strict: true },
    )
    expect(contents(now())).toEqual(['One', '123', 'Two', 'Three'])
  })
})
