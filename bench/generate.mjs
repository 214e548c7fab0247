// Seeded content, and a recorder of runs, from which the workloads are made.

/**
 * @typedef {{ type: string } & Record<string, any>} AgUiEvent
 * @typedef {{ id: string, role: string } & Record<string, any>} Message
 * @typedef {{ id: number, title: string, status: string, score: number, tags: string[] }} Row
 *
 * @typedef {object} Expected
 * @property {string} text Assistant text streamed by the run, concatenated in order.
 * @property {string} reasoning Reasoning text, concatenated in order.
 * @property {Record<string, unknown>} args Parsed tool arguments by tool call id.
 * @property {Record<string, string>} results Tool results by tool call id.
 * @property {any} state Final state (the data model, for `surfaceUpdates`).
 *
 * @typedef {object} Workload
 * @property {Message[]} messages History before the run.
 * @property {any} state State before the run.
 * @property {Record<string, any>[]} events AG-UI 1.0 events (A2UI messages, for `surfaceUpdates`).
 * @property {Expected} expected
 */

// A few multi-byte words keep UTF-8 decoding honest.
const WORDS = (
  'the of and to in is that for with on as it by from this be are or an at agent stream state ' +
  'message tool result value update report order customer search table summary request quickly ' +
  'between because important different following café naïve 東京'
).split(' ')
const STATUSES = ['open', 'active', 'blocked', 'done']
const RUN = { threadId: 'thread-1', runId: 'run-1' }
const encoder = new TextEncoder()

/** @param {unknown} value */
export const jsonBytes = (value) => encoder.encode(JSON.stringify(value)).length

/**
 * @template T
 * @param {number} length
 * @param {(index: number) => T} make
 */
export const times = (length, make) => Array.from({ length }, (_, index) => make(index))

/**
 * Random content from a mulberry32 generator.
 * @param {number} seed
 */
export function createRandom(seed) {
  let a = seed >>> 0
  /** @param {number} bound Exclusive. */
  const int = (bound) => {
    a = (a + 0x6d2b79f5) >>> 0
    let t = Math.imul(a ^ (a >>> 15), a | 1)
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61)
    return Math.floor((((t ^ (t >>> 14)) >>> 0) / 2 ** 32) * bound)
  }
  const word = () => WORDS[int(WORDS.length)]
  const status = () => STATUSES[int(STATUSES.length)]
  /** @param {number} count */
  const words = (count) => times(count, word).join(' ')
  /** One text delta: a word, sometimes ending a sentence or a paragraph. */
  const token = () => {
    const roll = int(60)
    return word() + (roll === 0 ? '.\n\n' : roll < 5 ? '. ' : ' ')
  }
  /** @type {(id: number) => Row} */
  const row = (id) => ({ id, title: words(4), status: status(), score: int(1000), tags: times(2, word) })
  return { int, word, words, status, token, row }
}

/** @typedef {ReturnType<typeof createRandom>} Random */

/**
 * Records one run's events together with the result they should produce.
 * @param {Random} random
 * @param {Message[]} [messages]
 * @param {any} [state]
 */
export function createRun(random, messages = [], state = {}) {
  /** @type {AgUiEvent[]} */
  const events = [{ type: 'RUN_STARTED', ...RUN }]
  /** @type {Expected} */
  const expected = { text: '', reasoning: '', args: {}, results: {}, state: structuredClone(state) }
  /** @type {(type: string, fields: object) => void} */
  const emit = (type, fields) => void events.push({ type, ...fields })

  return {
    emit,
    expected,

    /** @type {(messageId: string, deltas: number, next?: (index: number) => string) => void} */
    text(messageId, deltas, next = random.token) {
      emit('TEXT_MESSAGE_START', { messageId, role: 'assistant' })
      for (const delta of times(deltas, next)) {
        expected.text += delta
        emit('TEXT_MESSAGE_CONTENT', { messageId, delta })
      }
      emit('TEXT_MESSAGE_END', { messageId })
    },

    /** @type {(messageId: string, deltas: number) => void} */
    reasoning(messageId, deltas) {
      emit('REASONING_START', { messageId })
      emit('REASONING_MESSAGE_START', { messageId, role: 'reasoning' })
      for (const delta of times(deltas, random.token)) {
        expected.reasoning += delta
        emit('REASONING_MESSAGE_CONTENT', { messageId, delta })
      }
      emit('REASONING_MESSAGE_END', { messageId })
      emit('REASONING_END', { messageId })
    },

    /**
     * Streams parallel calls, interleaving 8 to 16 character argument deltas, then their results.
     * @type {(parentMessageId: string, calls: { id: string, name: string, args: object }[]) => void}
     */
    toolCalls(parentMessageId, calls) {
      let open = calls.map(({ id, name, args }) => {
        expected.args[id] = args
        emit('TOOL_CALL_START', { toolCallId: id, toolCallName: name, parentMessageId })
        return { toolCallId: id, json: JSON.stringify(args), sent: 0 }
      })
      while (open.length > 0) {
        for (const call of open) {
          const { toolCallId, json, sent } = call
          call.sent += 8 + random.int(9)
          emit('TOOL_CALL_ARGS', { toolCallId, delta: json.slice(sent, call.sent) })
          if (call.sent >= json.length) emit('TOOL_CALL_END', { toolCallId })
        }
        open = open.filter((call) => call.sent < call.json.length)
      }
      for (const { id } of calls) {
        const content = JSON.stringify({ ok: true, summary: random.words(20) })
        expected.results[id] = content
        emit('TOOL_CALL_RESULT', { messageId: `${id}-result`, toolCallId: id, role: 'tool', content })
      }
    },

    /** Emits a one-operation patch to a random row: 90% replace, 10% add or remove. */
    patchRow() {
      const index = random.int(expected.state.rows.length)
      const row = expected.state.rows[index]
      const path = `/rows/${index}`
      const roll = random.int(20)
      let operation
      if (roll < 12) {
        row.score = random.int(1000)
        operation = { op: 'replace', path: `${path}/score`, value: row.score }
      } else if (roll < 18) {
        row.status = random.status()
        operation = { op: 'replace', path: `${path}/status`, value: row.status }
      } else if (roll === 18 && row.tags.length > 0) {
        row.tags.shift()
        operation = { op: 'remove', path: `${path}/tags/0` }
      } else {
        const value = random.word()
        row.tags.push(value)
        operation = { op: 'add', path: `${path}/tags/-`, value }
      }
      emit('STATE_DELTA', { delta: [operation] })
    },

    /** @returns {Workload} */
    finish() {
      emit('RUN_FINISHED', RUN)
      return { messages, state, events, expected }
    },
  }
}

/**
 * History in cycles of ten messages: four questions and answers, one of them using a tool.
 * @param {Random} random
 * @param {number} length
 * @returns {Message[]}
 */
export function history(random, length) {
  return times(length, (index) => {
    const id = `history-${index}`
    const slot = index % 10
    // Never end on a call that has no result.
    if (slot === 3 && index + 1 < length) {
      const call = { name: 'search', arguments: JSON.stringify({ query: random.words(5) }) }
      return { id, role: 'assistant', toolCalls: [{ id: `${id}-call`, type: 'function', function: call }] }
    }
    if (slot === 4) {
      const content = JSON.stringify({ rows: times(3, random.row) })
      return { id, role: 'tool', toolCallId: `history-${index - 1}-call`, content }
    }
    return slot % 2 === 0
      ? { id, role: 'user', content: random.words(15) }
      : { id, role: 'assistant', content: times(100, random.token).join('') }
  })
}
