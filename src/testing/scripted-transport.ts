import { pause } from '../protocol/timers.js'
import type { Transport } from '../protocol/transport.js'
import { isTerminal, type RunAgentInput } from '../protocol/types.js'
import { say } from './actions.js'
import { Holds } from './holds.js'
import type { Beat, Script, Stage } from './script.js'

export interface ScriptOptions {
  /** The pause before each event. Default: none. */
  delayMs?: number
  /** Holds each event until `release` lets it through. */
  stepByStep?: boolean
}

export interface ScriptedTransport extends Transport {
  /** The input of each run so far. */
  readonly requests: readonly RunAgentInput[]
  /** Lets the script pass `count` holds, those that it has yet to reach included. */
  release(count?: number): void
}

async function* play(script: Script, stage: Stage): AsyncIterable<Beat> {
  if (typeof script === 'string') yield* play(say(script), stage)
  else if (typeof script === 'function') yield* (await script(stage)) ?? []
  else if ('type' in script) yield script
  else for (const part of script) yield* play(part, stage)
}

/** Adds what every run has. It starts with its first event, so a leading `wait` keeps the thread `submitted`. */
async function* playRun(script: Script, stage: Stage): AsyncIterable<Beat> {
  const { threadId, runId } = stage.input
  const finish: Script = ({ interrupts, result, metadata }) => [
    {
      type: 'RUN_FINISHED',
      threadId,
      runId,
      ...(interrupts.length > 0 && { outcome: { type: 'interrupt', interrupts } }),
      ...(result !== undefined && { result }),
      ...(metadata && { metadata }),
    },
  ]
  let started = false
  for await (const beat of play([script, finish], stage)) {
    if (!beat) return
    if (!started && beat.type !== 'RUN_STARTED') yield { type: 'RUN_STARTED', threadId, runId }
    started = true
    yield beat
    if (isTerminal(beat.type)) return
  }
}

/**
 * A transport that plays scripts: one from the list for each run, or whatever a function returns for its input.
 *
 * @example
 * scriptedTransport(['Hello', [think('Hmm'), callTool('search', { q: 'tea' }, { result: [] }), 'Nothing found.']])
 */
export function scriptedTransport(
  runs: readonly Script[] | ((input: RunAgentInput, index: number) => Script),
  { delayMs = 0, stepByStep = false }: ScriptOptions = {},
): ScriptedTransport {
  const requests: RunAgentInput[] = []
  const holds = new Holds()

  const transport: Transport = async function* (input, { signal }) {
    const index = requests.push(input) - 1
    const script = typeof runs === 'function' ? runs(input, index) : runs[index]
    if (script === undefined) throw new Error(`Run ${index + 1} has no script: there are ${runs.length}.`)

    let ids = 0
    const stage: Stage = {
      input,
      interrupts: [],
      nextId: (kind) => `${input.runId}-${kind}-${++ids}`,
      play: (part) => play(part, stage),
      async wait(ms) {
        await pause(ms, signal)
        signal.throwIfAborted()
      },
      hold: () => holds.wait(signal),
    }
    for await (const event of playRun(script, stage)) {
      if (stepByStep) await stage.hold()
      if (delayMs) await stage.wait(delayMs)
      signal.throwIfAborted()
      yield event
    }
  }
  return Object.assign(transport, { requests, release: holds.release })
}
