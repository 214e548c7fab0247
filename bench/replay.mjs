// Feeds recorded bytes to a client in Node, and times it.
import { SSE_HEADERS, median } from './common.mjs'

/** At one event per ms and 60 frames a second. */
const READS_PER_FRAME = 16
const FRAME_MS = 1000 / 60
let frameTime = 0

/** Stands in for a browser's frames, so that a paced run publishes as often as a live one, without the waiting. */
function installFrames() {
  const callbacks = new Map()
  let lastId = 0
  globalThis.requestAnimationFrame = (callback) => (callbacks.set(++lastId, callback), lastId)
  globalThis.cancelAnimationFrame = (id) => callbacks.delete(id)
  return () => {
    const due = [...callbacks.values()]
    callbacks.clear()
    frameTime += FRAME_MS
    for (const callback of due) callback(frameTime)
  }
}

/** A `fetch` whose response gives one chunk per read. `paced` is `true`, or the number of reads in a frame. */
export function replay(chunks, { paced, onRead, headers = SSE_HEADERS } = {}) {
  const frame = paced && installFrames()
  const perFrame = paced === true ? READS_PER_FRAME : paced
  return async () => {
    let sent = 0
    const pull = (controller) => {
      onRead?.()
      if (frame && sent % perFrame === 0) frame()
      if (sent < chunks.length) controller.enqueue(chunks[sent++])
      else controller.close()
    }
    return new Response(new ReadableStream({ pull }), { headers })
  }
}

/** Starts a clock of the process's CPU time in ms, which counts the collector's and compiler's threads too. */
export function cpuClock() {
  const before = process.cpuUsage()
  return () => {
    const { user, system } = process.cpuUsage(before)
    return (user + system) / 1000
  }
}

/** Calls `once` at least once, and again until it has had `budgetMs` of CPU time, or up to three times that to reach `wanted` runs. */
export async function repeat(once, budgetMs, wanted = 1) {
  const runs = []
  const spent = cpuClock()
  do runs.push(await once())
  while (spent() < budgetMs * (runs.length < wanted ? 3 : 1))
  return runs
}

/** Sends the parent the median CPU time of `runs`, with the worst check, and ends the process. */
export function finish(runs) {
  const sample = runs.find((run) => run.check !== 'ok') ?? runs[0]
  process.send({ ...sample, cpuMs: median(runs.map((run) => run.cpuMs)) }, () => process.exit())
}
