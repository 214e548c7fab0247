import { AgentError, isStop } from 'runwire'
import { describe, expect, it, vi } from 'vitest'
import {
  call,
  channel,
  contents,
  expectSendable,
  finished,
  interrupted,
  run,
  started,
  text,
} from '../thread/support.ts'
import { createDisk, deferred, open, openTab, settle, view } from './support.ts'

/** A response from a server with a run log. */
const rejoinable = (response) => (_input, link) => {
  link.report({ type: 'cursor', cursor: 'token' })
  return typeof response === 'function' ? response() : response
}
const delta = (op, path, value) => ({ type: 'STATE_DELTA', delta: [{ op, path, value }] })

/** A tab whose reply has got as far as `events`. */
async function midRun(events, { wrap = rejoinable, after = [], ...options } = {}) {
  const disk = createDisk()
  const reply = channel()
  const tab = await openTab(disk, [wrap(reply), ...after], options)
  void tab.thread.sendMessage('Hi')
  await settle()
  await reply.send(started(), events.flat())
  await settle()
  return { disk, reply, tab }
}

async function reload(disk, tab, responses, options) {
  await settle()
  tab.close()
  return openTab(disk, responses, options)
}

describe('a reload at rest', () => {
  it('keeps branches, each with its state', async () => {
    const disk = createDisk()
    const tab = await openTab(disk, [
      run(text('a', 'First'), delta('add', '/n', 1)),
      run(text('b', 'Second'), delta('add', '/n', 2)),
    ])
    await tab.thread.sendMessage('Hi')
    await tab.thread.regenerate()
    const again = await reload(disk, tab)
    expect(view(again.now())).toEqual(view(tab.now()))
    again.thread.switchBranch('b', 0)
    await settle()
    expect([contents(again.now()), again.now().state]).toEqual([['Hi', 'First'], { n: 1 }])
  })

  it('keeps the error of a follow-up that wrote nothing, and can retry it', async () => {
    const disk = createDisk()
    const tools = [{ name: 'pay', execute: vi.fn(() => 'paid') }]
    const down = new AgentError('http', 'Down', { status: 503 })
    const tab = await openTab(disk, [run(call('c', 'pay')), down], { tools })
    await tab.thread.sendMessage('Hi')
    const again = await reload(disk, tab, [], { tools })
    expect(again.now().error).toBeInstanceOf(AgentError)
    expect(again.now().error).toMatchObject({ code: 'http', status: 503, retryable: true })
    await again.thread.retry()
    expect(again.requests[0].messages.at(-1).content).toBe('paid')
    expect(tools[0].execute).toHaveBeenCalledOnce()
  })

  it('L10: keeps one answer of two, and sends both', async () => {
    const disk = createDisk()
    const tab = await openTab(disk, [interrupted(['i', 'j'].map((id) => ({ id, reason: 'confirm' })))])
    await tab.thread.sendMessage('Hi')
    await tab.thread.answer('i', { status: 'resolved', payload: 1 })
    const again = await reload(disk, tab)
    expect(again.now().interrupts.map(({ id }) => id)).toEqual(['j'])
    await again.thread.answer('j', { status: 'cancelled' })
    expect(again.requests[0].resume.map(({ status }) => status)).toEqual(['resolved', 'cancelled'])
  })

  it('L10: shows an interrupt that expired meanwhile as expired, and moves on', async () => {
    const disk = createDisk()
    const expiresAt = new Date(Date.now() + 3_600_000).toISOString()
    const tab = await openTab(disk, [interrupted([{ id: 'i', reason: 'confirm', expiresAt }])])
    await tab.thread.sendMessage('Hi')
    await settle()
    disk.text = disk.text.replaceAll(expiresAt, '2020-01-01T00:00:00Z')
    const again = await reload(disk, tab)
    expect(again.now().interrupts).toMatchObject([{ id: 'i', expired: true }])
    await again.thread.sendMessage('Never mind')
    expect(again.requests[0].resume).toEqual([{ interruptId: 'i', status: 'cancelled' }])
  })
})

describe('a reload in the middle of a reply', () => {
  const begun = [delta('add', '/list/-', 'x'), ...open('a', 'Hel')]
  const whole = [started(), ...begun, ...text('a', 'lo').slice(1), finished()]
  const options = { initialState: { list: [] } }

  it('rejoins, doubles nothing, keeps edits and then sends what was queued', async () => {
    const { disk, tab } = await midRun(begun, options)
    void tab.thread.sendMessage('Queued')
    tab.thread.setState((draft) => void (draft.mine = true))
    const again = await reload(disk, tab, [whole], options)
    await again.until('ready')
    expect(again.links.map(({ cursor }) => cursor)).toEqual(['token', undefined])
    expect(contents(again.now())).toEqual(['Hi', 'Hello', 'Queued', 'Reply 2'])
    expect(again.now().state).toEqual({ list: ['x'], mine: true })
  })

  it('survives a second reload during the rejoin', async () => {
    const { disk, tab } = await midRun(begun, options)
    const second = await reload(disk, tab, [channel()], options)
    expect(contents(second.now())).toEqual(['Hi', 'Hel'])
    const third = await reload(disk, second, [whole], options)
    expect([contents(third.now()), third.now().state]).toEqual([['Hi', 'Hello'], { list: ['x'] }])
  })

  it.each([
    ['has no run log', (reply) => reply],
    ['has lost the run', rejoinable],
  ])('keeps the text as cut if the server %s', async (_name, wrap) => {
    const { disk, tab } = await midRun(begun, { wrap, ...options })
    const again = await reload(disk, tab, [new AgentError('truncated', 'Gone')], options)
    expect([contents(again.now()), again.now().error.code]).toEqual([['Hi', 'Hel'], 'truncated'])
    expect(again.now().messageInfo.get('a').ending).toBe('cut')
    expect(view((await reload(disk, again)).now())).toEqual(view(again.now()))
  })

  it('can stop the run that it rejoined', async () => {
    const { disk, tab } = await midRun(begun, options)
    const again = await reload(disk, tab, [channel()], options)
    again.thread.stop()
    expect([isStop(again.links[0].signal), contents(again.now())]).toEqual([true, ['Hi', 'Hel']])
  })
})

describe('a reload at each stage of a tool', () => {
  const pay = (fields) => [{ name: 'pay', execute: vi.fn(() => 'paid'), ...fields }]
  const events = call('c', 'pay', ['{"a"', ':1}'])

  it.each([2, 4])('runs it once after a rejoin, with %i of its events seen', async (seen) => {
    const tools = pay()
    const { disk, tab } = await midRun(events.slice(0, seen), { tools })
    const again = await reload(disk, tab, [run(events)], { tools })
    await again.until('ready')
    expect(tools[0].execute.mock.calls.map(([args]) => args)).toEqual([{ a: 1 }])
    expectSendable(again.requests[1])
  })

  it.each([2, 4])('does not run it without a rejoin, with %i of its events seen', async (seen) => {
    const tools = pay()
    const { disk, tab } = await midRun(events.slice(0, seen), { tools, wrap: (reply) => reply })
    const again = await reload(disk, tab, [], { tools })
    await again.thread.sendMessage('Next')
    expect(tools[0].execute).not.toHaveBeenCalled()
    expectSendable(again.requests[0])
  })

  it.each([false, true])('does not run again one that was running (approved: %s)', async (needsApproval) => {
    const disk = createDisk()
    let atStart
    const execute = vi.fn(() => ((atStart = disk.text), deferred()))
    const tools = pay({ execute, needsApproval })
    const tab = await openTab(disk, [rejoinable(run(events))], { tools })
    void tab.thread.sendMessage('Hi')
    await settle()
    if (needsApproval) void tab.thread.answer(tab.now().interrupts[0].id, { status: 'resolved' })
    await settle()
    disk.text = atStart
    const again = await reload(disk, tab, [], { tools })
    expect([again.now().toolCalls.get('c').status, again.now().status]).toEqual(['unknown', 'error'])
    expect([again.requests, again.now().interrupts]).toEqual([[], []])
    await again.thread.retry()
    expectSendable(again.requests[0])
    expect(execute).toHaveBeenCalledOnce()
  })

  it('L10: asks again for an approval, and runs it once', async () => {
    const disk = createDisk()
    const tools = pay({ needsApproval: true })
    const tab = await openTab(disk, [run(events)], { tools })
    await tab.thread.sendMessage('Hi')
    const again = await reload(disk, tab, [], { tools })
    await again.thread.answer(again.now().interrupts[0].id, { status: 'resolved' })
    expect(tools[0].execute).toHaveBeenCalledOnce()
    expect(again.requests[0].messages.at(-1).content).toBe('paid')
  })

  it('L10: waits again at a tool that a person answers', async () => {
    const disk = createDisk()
    const tools = pay({ execute: undefined })
    const tab = await openTab(disk, [run(events)], { tools })
    await tab.thread.sendMessage('Hi')
    const again = await reload(disk, tab, [], { tools })
    expect(again.now().status).toBe('waiting')
    await again.thread.addToolResult('c', 'by hand')
    expect(again.requests[0].messages.at(-1).content).toBe('by hand')
  })

  it('keeps a result that came after Stop', async () => {
    const disk = createDisk()
    const work = deferred()
    const tab = await openTab(disk, [run(events)], { tools: pay({ execute: () => work }) })
    void tab.thread.sendMessage('Hi')
    await settle()
    tab.thread.stop()
    await settle()
    work.resolve('late')
    expect((await reload(disk, tab)).now().toolCalls.get('c').result).toBe('late')
  })
})

describe('two tabs', () => {
  it('shows one tab’s run in the other, whose message waits its turn', async () => {
    const { disk, reply, tab } = await midRun(open('a', 'Hel'))
    const other = await openTab(disk)
    expect([other.now().status, contents(other.now())]).toEqual(['streaming', ['Hi', 'Hel']])
    const sent = other.thread.sendMessage('Mine')
    await settle()
    expect(other.requests).toEqual([])
    await reply.close(text('a', 'lo').slice(1), finished())
    await sent
    await settle()
    expect(contents(tab.now())).toEqual(['Hi', 'Hello', 'Mine', 'Reply 1'])
    expect([view(tab.now()), disk.locked]).toEqual([view(other.now()), false])
  })

  it('does not let a waiting message cancel a question that came after it', async () => {
    const disk = createDisk()
    const tab = await openTab(disk, [interrupted([{ id: 'i', reason: 'confirm' }])])
    const other = await openTab(disk)
    await Promise.all([tab.thread.sendMessage('One'), other.thread.sendMessage('Two')])
    expect([other.requests, other.now().status, other.now().queue.length]).toEqual([[], 'waiting', 1])
  })

  it('runs a tool once when both approve it', async () => {
    const disk = createDisk()
    const tools = [{ name: 'pay', needsApproval: true, execute: vi.fn() }]
    const tabs = [await openTab(disk, [run(call('c', 'pay'))], { tools }), await openTab(disk, [], { tools })]
    await tabs[0].thread.sendMessage('Hi')
    await settle()
    const { id } = tabs[1].now().interrupts[0]
    const answers = await Promise.allSettled(
      tabs.map(({ thread }) => thread.answer(id, { status: 'resolved' })),
    )
    expect(answers.map(({ status }) => status)).toEqual(['fulfilled', 'rejected'])
    expect(tools[0].execute).toHaveBeenCalledOnce()
  })

  it('resumes once when each answers one of two interrupts', async () => {
    const disk = createDisk()
    const tab = await openTab(disk, [interrupted(['i', 'j'].map((id) => ({ id, reason: 'confirm' })))])
    const other = await openTab(disk)
    await tab.thread.sendMessage('Hi')
    await tab.thread.answer('i', { status: 'resolved' })
    await other.thread.answer('j', { status: 'resolved' })
    tab.thread.setState({ later: true })
    await settle()
    expect([tab.now().status, tab.requests.length, other.requests.length]).toEqual(['ready', 1, 1])
  })

  it('takes the run over when its tab closes', async () => {
    const { disk, tab } = await midRun(open('a', 'Hel'))
    const other = await openTab(disk, [run(text('a', 'Hello'))])
    tab.close()
    await other.until('ready')
    expect(contents(other.now())).toEqual(['Hi', 'Hello'])
  })

  it('stops the run from the tab that only watches', async () => {
    const { disk, tab } = await midRun(open('a', 'Hel'))
    const other = await openTab(disk)
    other.thread.stop()
    await other.until('ready')
    expect([isStop(tab.links[0].signal), other.now().messageInfo.get('a').ending]).toEqual([true, 'stopped'])
  })

  it('stops the run on the server if its tab has just closed', async () => {
    const { disk, tab } = await midRun(open('a', 'Hel'))
    const other = await openTab(disk, [channel()])
    tab.close()
    other.thread.stop()
    await other.until('ready')
    expect([other.links[0].cursor, isStop(other.links[0].signal)]).toEqual(['token', true])
  })

  it('leaves the run alone when the watching tab only leaves the thread', async () => {
    const { disk, tab } = await midRun(open('a', 'Hel'))
    const other = await openTab(disk)
    other.leave()
    other.thread.stop()
    await settle()
    expect(tab.now().status).toBe('streaming')
  })

  it('keeps what could not be saved as a version, beside what the other tab saved', async () => {
    const disk = createDisk()
    const [tab, other] = [await openTab(disk), await openTab(disk, [run(text('b', 'Theirs'))])]
    disk.full = new Error('Quota exceeded')
    await tab.thread.sendMessage('Unsaved')
    await settle()
    tab.leave()
    tab.thread.stop()
    await settle()
    disk.full = undefined
    await other.thread.sendMessage('Saved')
    await tab.thread.sendMessage('More')
    await settle()
    expect(contents(other.now())).toEqual(['Unsaved', 'Reply 1', 'More', 'Reply 2'])
    other.thread.switchBranch(other.now().messages[0].id, 0)
    await settle()
    expect(contents(other.now())).toEqual(['Saved', 'Theirs'])
  })

  it('keeps the end of a reply whose last save failed', async () => {
    const { disk, reply, tab } = await midRun(open('a', 'Hel'), { wrap: (given) => given })
    const other = await openTab(disk)
    disk.full = new Error('Quota exceeded')
    await reply.close(text('a', 'lo').slice(1), finished())
    await settle()
    disk.full = undefined
    await expect.poll(() => [tab, other].map(({ now }) => contents(now())[1])).toEqual(['Hello', 'Hello'])
  })
})

it('retries with the answers that the agent refused before the reload', async () => {
  const disk = createDisk()
  const asked = interrupted([{ id: 'i', reason: 'approval' }], text('m', 'May I?'))
  const before = await openTab(disk, [asked, [{ type: 'RUN_ERROR', message: 'Overloaded' }]])
  await before.thread.sendMessage('Hi')
  await before.thread.answer('i', { status: 'resolved', payload: true })
  await settle()
  before.close()
  const after = await openTab(disk, [])
  await after.thread.retry()
  expect(after.requests[0].resume).toEqual([{ interruptId: 'i', status: 'resolved', payload: true }])
})

it('does not fail a run for an edit that broke the schema before the reload', async () => {
  const disk = createDisk()
  const options = { initialState: { n: 1 }, stateSchema: { properties: { n: { type: 'number' } } } }
  const before = await openTab(disk, [], options)
  before.thread.setState({ n: '' })
  await before.thread.sendMessage('Hi')
  await settle()
  before.close()
  const after = await openTab(disk, [run(text('m', 'Fine'))], options)
  await after.thread.sendMessage('Again')
  expect([after.now().state, after.now().status]).toEqual([{ n: '' }, 'ready'])
})
