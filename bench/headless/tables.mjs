import { bundle, inProcess, interleave } from '../harness.mjs'
import { wants } from '../options.mjs'
import { NAMES, best, byCase, figure, number, ratio, table, verdict } from '../report.mjs'
import { usualSizes } from '../workloads.mjs'

const PEERS = ['ag-ui', 'ag-ui-coalesced', 'tanstack', 'ai-sdk']
const CHAT = ['floor', 'runwire', ...PEERS]
const SURFACE = ['floor', 'runwire-surface', 'a2ui-core', 'a2ui-core-latest']
const CAP_MS = 5000

/** How many times faster than the fastest peer, and at most how many times the floor. */
const TARGETS = {
  reply: [2, 2],
  longThread: [2, 2],
  agentMix: [2, 3],
  toolArgs: [30, 3],
  stateDeltas: [30, 3],
}

function peersFor(workload, scale = 1) {
  // @ag-ui/client is faster with `coalesce`, so large sizes leave out its default.
  if (scale > 1) return peersFor(workload).filter((peer) => peer !== 'ag-ui')
  if (workload === 'surfaceUpdates') return SURFACE
  // The other two have no state patches.
  return CHAT.filter((peer) => workload !== 'stateDeltas' || !['tanstack', 'ai-sdk'].includes(peer))
}

async function measure(all, rounds) {
  const cases = all.filter(wants)
  const files = {}
  for (const { peer } of cases) {
    // The A2UI peers use Lit, which needs its DOM shim for Node.
    const platform = peer.startsWith('a2ui') ? 'node' : 'browser'
    files[peer] ??= await bundle('headless/worker.mjs', `headless/adapters/${peer}.mjs`, platform)
  }
  const one = (item) =>
    inProcess(
      files[item.peer],
      { ...item, capMs: CAP_MS },
      `${item.peer}-${item.workload}-${item.size}${item.paced ? '-paced' : ''}`,
    )
  return interleave(cases, one, rounds)
}

const printTimes = (title, cases, peers) =>
  table(
    title,
    ['Workload', ...peers.map((peer) => NAMES[peer])],
    cases.map(({ name, of }) => [name, ...peers.map((peer) => figure(of[peer], 'cpuMs'))]),
  )

export async function headless() {
  const rows = await measure(
    [...Object.keys(TARGETS), 'surfaceUpdates'].flatMap((workload) =>
      [1, 10].flatMap((scale) =>
        peersFor(workload, scale).map((peer) => ({ workload, size: usualSizes[workload] * scale, peer })),
      ),
    ),
  )
  const cases = byCase(rows)
  const chat = cases.filter(({ workload }) => TARGETS[workload])
  printTimes('Thread: CPU ms', chat, CHAT)
  table(
    'Thread: targets',
    ['Workload', 'Faster than the fastest peer', 'Times the floor', 'Growth from a tenth'],
    chat.map(({ name, workload, size, of }) => {
      const [least, most] = TARGETS[workload]
      const ours = of.runwire?.cpuMs
      const peer = best(
        PEERS.flatMap((each) => of[each] ?? []),
        'cpuMs',
      )
      const small = chat.find((each) => each.workload === workload && each.size * 10 === size)
      return [
        name,
        ratio(peer?.cpuMs / ours, { least, bound: peer?.capped ? '> ' : '' }),
        ratio(ours / of.floor?.cpuMs, { most }),
        ratio(ours / small?.of.runwire?.cpuMs, { most: 12 }),
      ]
    }),
  )
  printTimes(
    'A2UI store with no renderer: CPU ms',
    cases.filter((each) => !chat.includes(each)),
    SURFACE,
  )
}

const STRESS = {
  '100,000 deltas': { workload: 'reply', size: 100_000 },
  '1 MB argument': { workload: 'toolArgs', size: 1_000_000 },
  '1,000 patches on 5 MB': { workload: 'stateDeltas', size: 50_000 },
}

export async function stress() {
  const peers = CHAT.filter((peer) => peer !== 'ag-ui')
  const rows = await measure(
    Object.entries(STRESS).flatMap(([label, item]) =>
      [
        { peer: 'runwire', paced: true },
        ...peersFor(item.workload)
          .filter((peer) => peers.includes(peer))
          .map((peer) => ({ peer })),
      ].map((who) => ({ label, ...item, ...who, heap: true })),
    ),
    1,
  )
  const cell = (row) => {
    if (!row || row.failed) return figure(row)
    if (row.capped)
      return row.peer === 'runwire' ? verdict(figure(row, 'cpuMs'), false) : figure(row, 'cpuMs')
    const text = `${figure(row, 'cpuMs')} / ${number(row.heapMB)}`
    return row.peer === 'runwire' ? verdict(text, row.cpuMs < 1000 && row.heapMB < 50) : text
  }
  const columns = peers.flatMap((peer) => (peer === 'runwire' ? [{ peer }, { peer, paced: true }] : { peer }))
  table(
    'Stress: CPU ms / heap MB (under 1,000 / 50)',
    ['Case', ...columns.map(({ peer, paced }) => NAMES[peer] + (paced ? ', paced' : ''))],
    Object.keys(STRESS).map((label) => [
      label,
      ...columns.map(({ peer, paced }) =>
        cell(rows.find((row) => row.label === label && row.peer === peer && row.paced === paced)),
      ),
    ]),
  )
}
