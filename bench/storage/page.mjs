import { openDB } from 'idb'
import { createThread } from 'runwire'
import { indexedDbStorage } from 'runwire/storage'

const TURNS = 15
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

async function time(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** A thread as one that was really chatted in is saved: with a note on each message, and a run for each turn. */
function history(length) {
  const messages = Array.from({ length }, (_, n) => ({
    id: crypto.randomUUID(),
    role: n % 2 ? 'assistant' : 'user',
    content: `Message ${n}. `.padEnd(n % 2 ? 900 : 100, 'Some words. '),
  }))
  const ended = {
    outcome: { type: 'success' },
    steps: [],
    subagents: [],
    usage: [],
    startedAt: 1,
    endedAt: 2,
  }
  const runs = Array.from({ length: length / 2 }, () => ({ id: crypto.randomUUID(), ...ended }))
  return { messages, runs, notes: messages.map(({ id }, n) => [id, { runId: runs[n >> 1].id }]) }
}

async function* transport({ threadId, runId }, { report }) {
  report({ type: 'cursor', cursor: runId })
  yield [
    { type: 'RUN_STARTED', threadId, runId },
    { type: 'TEXT_MESSAGE_CHUNK', messageId: `${runId}-reply`, delta: 'Some words. '.repeat(75) },
    { type: 'RUN_FINISHED', threadId, runId },
  ]
}

async function measure(length) {
  const name = `bench-${length}`
  const saved = history(length)
  await indexedDbStorage({ name }).save('t', saved, {})

  const storage = indexedDbStorage({ name })
  const saves = []
  let characters = 0
  const { put } = IDBObjectStore.prototype
  IDBObjectStore.prototype.put = function (value, ...rest) {
    characters += typeof value === 'string' ? value.length : JSON.stringify(value).length
    return put.call(this, value, ...rest)
  }
  const save = async (...args) => saves.push(await time(() => storage.save(...args)))
  const thread = createThread({ transport, threadId: 't', storage: { ...storage, save } })
  const load = await time(() => new Promise(thread.subscribe))
  for (let turn = 0; turn < TURNS; turn++) {
    await thread.sendMessage('Next')
    ;(await storage.lock('t', {}))()
  }
  IDBObjectStore.prototype.put = put
  if ((await indexedDbStorage({ name }).load('t', {})).messages.length !== length + 2 * TURNS)
    throw new Error('Messages were lost.')

  const plain = await openDB(`${name}-plain`, 1, {
    upgrade: (database) => database.createObjectStore('threads'),
  })
  const wholes = []
  for (let turn = 0; turn < TURNS; turn++) wholes.push(await time(() => plain.put('threads', saved, 't')))

  return {
    messages: length,
    'thread, kB': JSON.stringify(saved).length / 1000,
    'load, ms': load,
    'save, kB': characters / saves.length / 1000,
    'save, ms': median(saves),
    'as one record, ms': median(wholes),
  }
}

window.measure = measure
