import 'fake-indexeddb/auto'
import fc from 'fast-check'
import { createThread } from 'runwire'
import { indexedDbStorage } from 'runwire/storage'
import { expect, it } from 'vitest'
import { call, expectSendable, interrupted, run, started, text } from '../thread/support.ts'
import { createDisk, open, settle, view } from './support.ts'

const turn = () => new Promise((resolve) => setImmediate(resolve))

const REPLIES = [
  (id) => run(text(id, 'one ', 'two')),
  (id) => run({ type: 'STATE_DELTA', delta: [{ op: 'add', path: '/log/-', value: id }] }, text(id, 'set')),
  (id) => run(call(`${id}-auto`, 'auto'), call(`${id}-more`, 'auto')),
  (id) => run(call(`${id}-guarded`, 'guarded'), call(`${id}-human`, 'human')),
  (id) => interrupted([{ id: `${id}-ask`, reason: 'confirm', toolCallId: id }], call(id, 'remote')),
  (id) => [started(), ...open(id, 'half'), { type: 'RUN_ERROR', message: 'Down' }],
]

/** A server that plays `kinds` in turn, a few events at a time, and can replay every second run. */
function createServer(kinds) {
  const logs = []
  const requests = []
  const connect = (isOpen) =>
    async function* (input, { cursor, report, signal }) {
      if (!isOpen()) return
      if (cursor === undefined) {
        const id = `m${requests.push(input)}`
        const events = REPLIES[kinds[logs.length] ?? 0](id)
        logs.push(events.map((event) => (event.runId ? { ...event, runId: input.runId } : event)))
        if (logs.length % 2) report({ type: 'cursor', cursor: String(logs.length - 1) })
      }
      for (const event of logs.at(cursor ?? -1)) {
        await turn()
        if (signal.aborted || !isOpen()) return
        yield event
      }
    }
  return { connect, requests }
}

const everything = (disk) => disk.text + JSON.stringify(disk.aside)
const ignoreRefusal = (promise) => void promise?.catch(() => {})
const ACTIONS = {
  send: ({ thread }, words) => void thread.sendMessage(words),
  stop: ({ thread }) => thread.stop(),
  retry: ({ thread }) => void thread.retry(),
  regenerate: ({ thread }) => ignoreRefusal(thread.regenerate()),
  edit: ({ thread }, words) => thread.setState((draft) => void (draft.note = words)),
  answer({ thread }) {
    const { interrupts, toolCalls } = thread.getSnapshot()
    const human = [...toolCalls.values()].find(({ name, status }) => name === 'human' && status === 'waiting')
    if (interrupts[0]) ignoreRefusal(thread.answer(interrupts[0].id, { status: 'resolved' }))
    else if (human) ignoreRefusal(thread.addToolResult(human.id, 'by hand'))
  },
  switch({ thread }) {
    const [id, info] = [...thread.getSnapshot().messageInfo].find(([, { branch }]) => branch) ?? []
    if (id) thread.switchBranch(id, (info.branch.index + 1) % info.branch.count)
  },
}

const step = fc.record({
  tab: fc.nat(1),
  action: fc.constantFrom('send', 'send', 'answer', 'answer', 'reload', 'reload', ...Object.keys(ACTIONS)),
  turns: fc.oneof(fc.nat(3), fc.nat(20)),
})

const steps = fc.array(step, { maxLength: 30, size: 'max' })
const kinds = fc.array(fc.nat(REPLIES.length - 1), { minLength: 6, maxLength: 12 })

async function play(kinds, steps) {
  const disk = createDisk()
  const server = createServer(kinds)
  const executed = []
  /** Messages that must be in storage at the end: all but those whose own page closed before it could save them. */
  const owed = new Set()

  function openPage() {
    const { storage, close, isOpen } = disk.connect()
    async function execute(_args, { toolCallId }) {
      if (isOpen()) executed.push(toolCallId)
      await turn().then(turn)
    }
    const thread = createThread({
      threadId: 't',
      storage,
      transport: server.connect(isOpen),
      initialState: { log: [] },
      tools: [
        { name: 'auto', execute },
        { name: 'guarded', needsApproval: true, execute },
        { name: 'human' },
      ],
    })
    thread.subscribe(() => {})
    return { thread, close, sent: [] }
  }

  const tabs = [openPage(), openPage()]
  for (const [index, { tab, action, turns }] of steps.entries()) {
    const words = `<${action} ${index}>`
    if (action === 'send') owed.add(words)
    if (action === 'send') tabs[tab].sent.push(words)
    if (action === 'reload') {
      for (const sent of tabs[tab].sent) if (!everything(disk).includes(sent)) owed.delete(sent)
      tabs[tab].close()
      tabs[tab] = openPage()
    } else ACTIONS[action](tabs[tab], words)
    for (let count = 0; count < turns; count++) await turn()
  }

  const quiet = () =>
    !disk.locked && tabs.every(({ thread }) => /ready|waiting|error/.test(thread.getSnapshot().status))
  for (let calm = 0, count = 0; calm < 3 && count < 2000; count++)
    calm = (await turn(), quiet()) ? calm + 1 : 0
  expect(quiet()).toBe(true)
  tabs.push(openPage())
  await turn().then(turn)
  return { disk, server, executed, owed, views: tabs.map(({ thread }) => thread.getSnapshot()) }
}

it('loses no message and runs no tool twice, over random actions and reloads in two tabs', async () => {
  await settle()
  const property = fc.asyncProperty(kinds, steps, async (...given) => {
    const { disk, server, executed, owed, views } = await play(...given)
    expect(executed).toEqual([...new Set(executed)])
    for (const words of owed) expect(everything(disk).split(words)).toHaveLength(2)
    for (const request of server.requests) {
      expectSendable(
        request,
        request.resume?.map(({ interruptId }) => interruptId.replace('-ask', '')),
      )
    }
    for (const snapshot of views) {
      expect(view(snapshot)).toEqual(view(views[2]))
      expect(snapshot.state.log).toEqual([...new Set(snapshot.state.log)])
      expect(snapshot.diagnostics.filter(({ code }) => code === 'save-failed')).toEqual([])
      for (const { content } of snapshot.messages) expect(content ?? '').not.toMatch(/one.*one|two.*two/)
    }
  })
  await fc.assert(property, { seed: 9, numRuns: Number(process.env.SEQUENCES ?? 300) })
})

it('reads back from IndexedDB every version that such sequences save', async () => {
  const [writer, follower] = [indexedDbStorage(), indexedDbStorage()]
  const property = fc.asyncProperty(kinds, steps, async (...given) => {
    for (const thread of (await play(...given)).disk.saves) {
      await writer.save('t', thread, {})
      for (const reader of [follower, indexedDbStorage()]) expect(await reader.load('t', {})).toEqual(thread)
    }
  })
  await fc.assert(property, { seed: 9, numRuns: 15 })
})
