import { protobuf } from 'runwire/protobuf'
import { encodeSse } from '../common.mjs'
import { createRandom, history, times } from '../generate.mjs'
import { replay } from '../replay.mjs'
import { agentMix, longThread, reply, stateDeltas, toolArgs } from '../workloads.mjs'
import { matches, recorded, streamed, threadOn } from './support.mjs'

const wideObject = (random, size) => Object.fromEntries(times(size, (key) => [`key${key}`, random.word()]))
const oneCall = (makeArgs) =>
  recorded((run, random, size) =>
    run.toolCalls('reply', [{ id: 'call', name: 'write', args: makeArgs(random, size) }]),
  )

const wideState = recorded((run, random, size) => {
  const state = wideObject(random, size)
  run.expected.state = { ...state }
  for (let patch = 0; patch < 1000; patch++) {
    const key = `key${random.int(size)}`
    run.expected.state[key] = patch
    run.emit('STATE_DELTA', { delta: [{ op: 'replace', path: `/${key}`, value: patch }] })
  }
  return { state }
})

/** 20 steps that each end with all of the state and all of the messages, as graph frameworks send them. */
const repeatedSnapshots = recorded((run, random, size) => {
  const messages = history(random, size)
  const all = [...messages]
  run.expected.state = { rows: times(size, random.row) }
  for (let step = 0; step < 20; step++) {
    const id = `step-${step}`
    const before = run.expected.text.length
    run.text(id, 10)
    all.push({ id, role: 'assistant', content: run.expected.text.slice(before) })
    run.expected.state.rows[random.int(size)].score = -step
    run.emit('STATE_SNAPSHOT', { snapshot: structuredClone(run.expected.state) })
    run.emit('MESSAGES_SNAPSHOT', { messages: [...all] })
  }
  return { messages }
})

const oneEvent = recorded((run, random, size) => run.text('reply', 1, () => random.words(size)))

const manyCalls = recorded((run, random, size) =>
  run.toolCalls(
    'reply',
    times(size, (id) => ({ id: `call-${id}`, name: 'write', args: random.row(id) })),
  ),
)

/** A case on a thread with `size` messages, whose agent gives one short answer after another. */
const onLongThread = (setUp) => ({
  size: 500,
  paces: false,
  prepare(size, seed) {
    const messages = history(createRandom(seed), size)
    const answers = times(10, (turn) =>
      encodeSse(recorded((run) => run.text(`answer-${turn}`, 5))(0, seed).events),
    )
    return {
      setUp() {
        let turn = 0
        return setUp(
          threadOn(() => replay(answers[turn++])(), { messages }),
          messages,
        )
      },
    }
  },
})

const sending = onLongThread((thread, messages) => ({
  async run() {
    for (let turn = 0; turn < 10; turn++) await thread.sendMessage('go')
  },
  check: () => thread.getSnapshot().messages.length === messages.length + 20 && !thread.getSnapshot().error,
}))

const switching = onLongThread(async (thread, messages) => {
  await thread.editMessage(messages[0].id, 'Something else')
  const lengths = []
  return {
    run() {
      for (let turn = 0; turn < 20; turn++) {
        thread.switchBranch(thread.getSnapshot().messages[0].id, turn % 2)
        lengths.push(thread.getSnapshot().messages.length)
      }
    },
    check: () => lengths.every((length, turn) => length === (turn % 2 ? 2 : messages.length)),
  }
})

const editing = {
  size: 500,
  paces: false,
  prepare(size, seed) {
    const state = { rows: times(size, createRandom(seed).row) }
    return {
      setUp() {
        const thread = threadOn(undefined, { state })
        return {
          run() {
            for (let edit = 1; edit <= 200; edit++)
              thread.setState((draft) => void (draft.rows[edit].score = -edit))
          },
          check: () =>
            thread
              .getSnapshot()
              .state.rows.slice(1, 201)
              .every((row, at) => row.score === -1 - at),
        }
      },
    }
  },
}

const binary = {
  size: 5,
  prepare(size, seed, { paced }) {
    const workload = agentMix(size, seed)
    const headers = { 'content-type': protobuf.mediaType }
    return {
      setUp() {
        const fetch = () => replay(workload.events.map(protobuf.encode), { paced, headers })()
        const thread = threadOn(fetch, workload, protobuf)
        return { run: () => thread.sendMessage('go'), check: () => matches(thread, workload) }
      },
    }
  },
}

export const threadCases = {
  'Reply of N deltas': streamed(2000, reply),
  '1,000 deltas after N messages': streamed(200, longThread),
  'Argument of N bytes, as rows': streamed(20_000, toolArgs),
  'Argument of N words, as one string': streamed(
    4000,
    oneCall((random, size) => ({ text: random.words(size) })),
  ),
  'Argument of N keys, as one object': streamed(1000, oneCall(wideObject)),
  'N parallel tool calls': streamed(100, manyCalls),
  '1,000 patches on N rows': streamed(500, stateDeltas),
  '1,000 patches on one object of N keys': streamed(500, wideState),
  'Agent of N steps': streamed(20, agentMix),
  '20 snapshots of N messages and N rows': streamed(100, repeatedSnapshots),
  'One event of N words, in 1 kB reads': streamed(100_000, oneEvent, { chunkBytes: 1024 }),
  '10 sends from a thread of N messages': sending,
  '20 switches of a branch of N messages': switching,
  '200 `setState` recipes on N rows': editing,
  'Protobuf, encoding and reading N steps': binary,
}
