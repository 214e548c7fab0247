import 'fake-indexeddb/auto'
import { readFileSync } from 'node:fs'
import { openDB } from 'idb'
import { ThreadConflictError } from 'runwire'
import { indexedDbStorage } from 'runwire/storage'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { call, channel, codes, contents, run, started, text } from '../thread/support.ts'
import { assistant, open, openTab, user } from './support.ts'

const ann = { scope: 'ann' }
const tabs = []
async function openOver(...args) {
  const tab = await openTab(...args)
  tabs.push(tab)
  return tab
}

beforeEach(() => void vi.stubGlobal('indexedDB', new IDBFactory()))
afterEach(async () => {
  for (const { leave, thread } of tabs.splice(0)) {
    leave()
    thread.stop()
  }
  vi.restoreAllMocks()
})

async function inDatabase(work) {
  const database = await openDB('runwire')
  const result = await work(database)
  database.close()
  return result
}
const dump = () =>
  inDatabase(async (database) => ({
    threads: await database.getAll('threads'),
    keys: await database.getAllKeys('parts'),
    parts: await database.getAll('parts'),
  }))
const queued = ({ queue }) => queue.map(({ message }) => message.content)
const ids = ({ threads }) => threads.map(({ id }) => id)

describe('records', () => {
  it('touches nothing when created, and says so where there is no IndexedDB', async () => {
    vi.stubGlobal('indexedDB', undefined)
    await expect(indexedDbStorage().load('t', {})).rejects.toThrow('There is no IndexedDB here.')
  })

  it('gives the very object that it last gave or took, until someone else saves', async () => {
    const [storage, other] = [indexedDbStorage(), indexedDbStorage()]
    const thread = { messages: [user('u')], state: 'plain' }
    await storage.save('t', thread, ann)
    expect(await storage.load('t', ann)).toBe(thread)
    const copy = await other.load('t', ann)
    expect(copy).toEqual(thread)
    expect(await other.load('t', ann)).toBe(copy)

    await other.save('t', { messages: [...copy.messages, assistant('a')] }, ann)
    const next = await storage.load('t', ann)
    expect(contents(next)).toEqual(['u', 'a'])
    expect(next.messages[0]).toBe(thread.messages[0])
  })

  it('writes a turn’s worth for a turn, whatever the history, and each message and state once', async () => {
    const messages = Array.from({ length: 2000 }, (_, n) =>
      (n % 2 ? assistant : user)(`m${n}`, 'old '.repeat(100)),
    )
    await indexedDbStorage().save('t', { messages, state: { big: 'state '.repeat(5000) } }, {})
    const rejoinable = (_input, link) => (link.report({ type: 'cursor', cursor: 'c' }), run(text('a', 'Hi')))
    const storage = indexedDbStorage()
    const { thread, now } = await openOver(storage, [rejoinable])
    const put = vi.spyOn(IDBObjectStore.prototype, 'put')
    await thread.sendMessage('New')
    await thread.regenerate('m11')
    await expect.poll(async () => contents(await storage.load('t', {})).at(-1)).toBe('Reply 2')

    const written = put.mock.calls.map(([value]) => (typeof value === 'string' ? value : '')).join('')
    expect(written).not.toMatch(/old old|state state/)
    expect(written.length).toBeLessThan(30_000)
    thread.switchBranch(now().messages[11].id, 0)
    await expect.poll(() => now().messages.length).toBe(2002)
  })

  it('leaves no part behind that nothing refers to', async () => {
    const storage = indexedDbStorage()
    await storage.save('t', { messages: [user('u', 'Secret')], state: { a: 1 } }, ann)
    await storage.save('t', { messages: [] }, ann)
    expect((await dump()).parts).toEqual(['{"messages":[]}'])
    await storage.remove('t', ann)
    expect(await dump()).toEqual({ threads: [], keys: [], parts: [] })
  })

  it('writes nothing of a save that fails half way', async () => {
    const storage = indexedDbStorage()
    const first = { messages: [user('u')] }
    await storage.save('t', first, ann)
    const before = await dump()
    const { put } = IDBObjectStore.prototype
    vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(function (...args) {
      if (this.name === 'threads') throw new DOMException('Full', 'QuotaExceededError')
      return put.apply(this, args)
    })
    await expect(storage.save('t', { messages: [user('v')] }, ann)).rejects.toThrow('Full')
    expect(await dump()).toEqual(before)
    expect(await storage.load('t', ann)).toBe(first)
  })

  it.each([
    ['is newer', (database, head) => database.put('threads', { ...head, format: 2 }), /format 2 by a newer/],
    [
      'has no format',
      (database, head) => database.put('threads', { ...head, format: null }),
      /no known format/,
    ],
    ['lacks a part', (database) => database.delete('parts', [0, 't', 1]), /Part 1 of its record is missing/],
    ['is garbled', (database) => database.put('parts', '{"id', [0, 't', 1]), /JSON/],
  ])('never overwrites a record that %s', async (_name, damage, problem) => {
    await indexedDbStorage().save('t', { messages: [user('u')] }, {})
    await inDatabase(async (database) => damage(database, await database.get('threads', [0, 't'])))
    const before = await dump()
    const storage = indexedDbStorage()
    const { thread, now, requests } = await openOver(storage)
    await thread.sendMessage('Hi')
    expect([now().error.message, requests]).toEqual([expect.stringMatching(problem), []])
    await expect(storage.save('t', { messages: [] }, {})).rejects.toThrow(problem)
    expect(await dump()).toEqual(before)
  })

  it('gives way to a newer database, and leaves it alone', async () => {
    const storage = indexedDbStorage()
    await storage.save('t', { messages: [user('u')] }, {})
    ;(await openDB('runwire', 2)).close()
    await expect(storage.save('t', { messages: [] }, {})).rejects.toMatchObject({ name: 'VersionError' })
  })

  it('opens what format 1 saved', async () => {
    const { threads, parts, waiting } = JSON.parse(
      readFileSync(new URL('format-1.json', import.meta.url), 'utf8'),
    )
    const storage = indexedDbStorage()
    await storage.load('none', {})
    await inDatabase(async (database) => {
      for (const head of threads) await database.put('threads', head)
      for (const [key, value] of parts) await database.put('parts', value, key)
      for (const [key, value] of waiting) await database.put('waiting', value, key)
    })
    expect((await storage.list({ ...ann, limit: 9 })).threads.map(({ title }) => title)).toEqual([
      'Hi',
      'Trip',
    ])

    const { thread, now, requests } = await openOver(storage, [], { ...ann, threadId: 'waiting' })
    expect(now()).toMatchObject({ status: 'waiting', state: { city: 'Porto' }, interrupts: [{ id: 'ask' }] })
    expect(contents(now())).toEqual(['Plan a trip', 'Porto'])
    expect([now().toolCalls.get('book').status, now().runs.size]).toEqual(['waiting', 2])
    expect(queued(now())).toEqual(['And a hotel', 'From another tab'])
    thread.switchBranch('second', 0)
    await expect
      .poll(() => [contents(now()), now().state])
      .toEqual([['Plan a trip', 'Lisbon'], { city: 'Lisbon' }])
    expect(requests).toEqual([])

    const running = await openOver(storage, [run(text('a', 'Hello'))], { ...ann, threadId: 'running' })
    await running.until('ready')
    expect([running.links[0].cursor, contents(running.now())]).toEqual(['token', ['Hi', 'Hello']])
    expect(running.now().state).toEqual({ mine: true })
  })
})

describe('the list', () => {
  it('pages by latest message, within one scope', async () => {
    const storage = indexedDbStorage()
    const clock = vi.spyOn(Date, 'now')
    for (const [position, id] of ['a', 'b', 'c', 'd', 'e'].entries()) {
      clock.mockReturnValue(Math.min(position, 2))
      await storage.save(id, { messages: [user('u', `  About\n${id}`)] }, ann)
    }
    await storage.save('x', { messages: [] }, {})
    await storage.save('y', { messages: [] }, { scope: '' })
    clock.mockReturnValue(9)
    await storage.save('a', { messages: [user('u', 'About a'), assistant('r')] }, ann)
    await storage.save('b', { messages: [user('u', 'About b')], state: { edited: true } }, ann)

    const first = await storage.list({ ...ann, limit: 2 })
    const second = await storage.list({ ...ann, limit: 3, cursor: first.nextCursor })
    expect([ids(first), ids(second), second.nextCursor]).toEqual([['a', 'e'], ['d', 'c', 'b'], undefined])
    expect(first.threads[1]).toEqual({ id: 'e', title: 'About e', updatedAt: 2 })
    expect(ids(await storage.list({ limit: 9 }))).toEqual(['x'])
  })

  it('keeps a title through saves, and does not rename a thread into being', async () => {
    const storage = indexedDbStorage()
    await storage.create({ id: 't', title: 'Given' }, ann)
    expect(await storage.load('t', ann)).toBeUndefined()
    await storage.save('t', { messages: [user('u')] }, { ...ann, previous: null })
    await storage.create({ id: 't' }, ann)
    expect((await storage.list({ ...ann, limit: 9 })).threads[0].title).toBe('Given')
    await storage.rename('t', 'Mine', ann)
    await expect(storage.rename('gone', 'Mine', ann)).rejects.toThrow('There is no thread "gone".')
    expect((await storage.list({ ...ann, limit: 9 })).threads).toMatchObject([{ title: 'Mine' }])
    expect(contents(await storage.load('t', ann))).toEqual(['u'])
  })

  it('removes one thread, or clears one scope, and nothing else', async () => {
    const storage = indexedDbStorage()
    const keys = [
      ['t', 'ann'],
      ['t2', 'ann'],
      ['t', 'anna'],
      ['t', undefined],
    ]
    for (const [id, scope] of keys) await storage.save(id, { messages: [user('u')] }, { scope })
    const left = () => Promise.all(keys.map(async ([id, scope]) => !!(await storage.load(id, { scope }))))
    await storage.remove('t', ann)
    expect(await left()).toEqual([false, true, true, true])
    await storage.clear(ann)
    expect(await left()).toEqual([false, false, true, true])
  })
})

describe('two pages', () => {
  it('refuses a save over a version that the saver has not seen', async () => {
    const [storage, other] = [indexedDbStorage(), indexedDbStorage()]
    const previous = { messages: [user('u')] }
    await storage.save('t', previous, ann)
    await expect(other.save('t', { messages: [] }, { ...ann, previous: null })).rejects.toThrow(
      ThreadConflictError,
    )
    await other.remove('t', ann)
    await expect(storage.save('t', { ...previous }, { ...ann, previous })).rejects.toThrow(
      ThreadConflictError,
    )
    await other.save('t', { messages: [user('v')] }, ann)
    await expect(storage.save('t', { ...previous }, { ...ann, previous })).rejects.toThrow(
      ThreadConflictError,
    )
  })

  it('keeps what waits for another page’s run, less what is removed, and sends it once', async () => {
    const reply = channel()
    const runner = await openOver(indexedDbStorage(), [reply])
    const other = await openOver(indexedDbStorage())
    void runner.thread.sendMessage('Hi')
    await other.until('streaming')
    for (const words of ['One', 'Dropped', 'Two']) void other.thread.sendMessage(words)
    const stored = async () => queued(await indexedDbStorage().load('t', {}))
    await expect.poll(stored).toEqual(['One', 'Dropped', 'Two'])
    other.thread.removeQueued(other.now().queue[1].id)
    await expect.poll(stored).toEqual(['One', 'Two'])
    await reply.close(run(text('a', 'Hello')))
    await expect
      .poll(() => contents(runner.now()))
      .toEqual(['Hi', 'Hello', 'One', 'Reply 1', 'Two', 'Reply 2'])
    expect(await stored()).toEqual([])
  })

  it('does not bring back a thread that was deleted while it ran', async () => {
    const reply = channel()
    const storage = indexedDbStorage()
    const { thread, now, links, requests } = await openOver(storage, [reply])
    void thread.sendMessage('Secret')
    await reply.send(started(), open('a', 'Half'))
    await expect.poll(async () => (await storage.load('t', {}))?.messages.length).toBe(2)
    await indexedDbStorage().remove('t', {})
    await expect.poll(() => now().messages).toEqual([])
    expect([links[0].signal.aborted, codes(now()).includes('save-failed')]).toEqual([true, false])
    thread.stop()
    // Once the lock is free, the thread has no save left to make.
    const release = await storage.lock('t', {})
    release()
    expect((await dump()).threads).toEqual([])
    await thread.sendMessage('Afresh')
    expect(contents(requests[1])).toEqual(['Afresh'])
  })

  it('lets go of its run, and runs no tool, once another page has taken the thread', async () => {
    const reply = channel()
    const execute = vi.fn()
    const storage = indexedDbStorage()
    const { thread, now, until } = await openOver(storage, [reply], { tools: [{ name: 'pay', execute }] })
    void thread.sendMessage('Hi')
    await reply.send(started(), open('a', 'Hel'))
    await expect.poll(async () => (await storage.load('t', {}))?.messages.length).toBe(2)
    const theirs = [now().messages[0], assistant('a', 'Hello, and paid')]
    await indexedDbStorage().save('t', { messages: theirs }, {})
    await reply.close(run(call('c', 'pay', '{}', 'b')).slice(1))
    await until('ready')
    await expect.poll(() => JSON.stringify(now().messages)).toContain('Hello, and paid')
    expect([execute.mock.calls, codes(now()).at(-1)]).toEqual([[], 'thread-conflict'])
  })
})
