import { wants } from '../options.mjs'
import { NAMES, best, byCase, figure, number, ratio, table, verdict } from '../report.mjs'
import { measureInBrowser } from './measure.mjs'

const PEERS = ['ai-sdk-throttled', 'tanstack', 'ag-ui', 'assistant-ui']
const HOOKS = ['floor', 'runwire-hook', ...PEERS]
const FRAME_MS = 1000 / 60
/** Submitted, streaming and ready are shown at once, and not with the next frame. */
const STATUS_CHANGES = 3
const SURFACE_TARGETS = { 200: 2, 2000: 5 }

const each = (peers, item) => peers.map((peer) => ({ ...item, peer }))

const CASES = [
  ...each(HOOKS, { workload: 'longThread', size: 200 }),
  ...each(HOOKS, { workload: 'longThread', size: 2000 }),
  ...each(['runwire-chat'], { workload: 'longThread', size: 2000, trace: true }),
  ...each(HOOKS, { workload: 'toolArgs', size: 20_000 }),
  // This stream is long, so it comes faster, and the slowest client at a tenth of it is left out.
  ...each(
    HOOKS.filter((peer) => peer !== 'assistant-ui'),
    { workload: 'toolArgs', size: 200_000, perMs: 5 },
  ),
  ...[200, 2000].flatMap((size) =>
    each(['surface-floor', 'runwire-surface', 'a2ui'], { workload: 'surfaceUpdates', size }),
  ),
]

function printHooks(cases) {
  const cell = (row) => figure(row, 'taskMs') + (row?.commits === undefined ? '' : ` / ${row.commits}`)
  table(
    'Hooks in Chromium: main-thread ms / React commits',
    ['Workload', ...HOOKS.map((peer) => NAMES[peer])],
    cases.map(({ name, of }) => [name, ...HOOKS.map((peer) => cell(of[peer]))]),
  )
  table(
    'Hooks in Chromium: targets',
    ['Workload', 'Ms above the floor: ours', 'Fastest peer', 'Share of the peer’s', 'Commits in frames'],
    cases.flatMap(({ name, of }) => {
      const ours = of['runwire-hook']
      const peer = best(
        PEERS.flatMap((other) => of[other] ?? []),
        'taskMs',
      )
      if (!ours?.wallMs || !peer || !of.floor?.taskMs) return []
      const [mine, theirs] = [ours, peer].map((row) => row.taskMs - of.floor.taskMs)
      const frames = Math.ceil(ours.wallMs / FRAME_MS)
      return [
        [
          name,
          number(mine),
          `${peer.capped ? '> ' : ''}${number(theirs)}`,
          theirs > 0
            ? ratio(mine / theirs, { most: 0.5 })
            : verdict('the peer is under the floor', mine <= theirs),
          verdict(`${ours.commits} in ${frames}`, ours.commits - STATUS_CHANGES <= frames),
        ],
      ]
    }),
  )
}

function printChat(cases) {
  table(
    '`<Chat>` with markdown: main-thread ms',
    ['Workload', '`<Chat>`', 'assistant-ui, plain text', 'Less by', 'Longest task', 'Mount: ours / theirs'],
    cases.flatMap(({ name, of: { 'runwire-chat': ours, 'assistant-ui': peer } }) =>
      ours?.taskMs
        ? [
            [
              name,
              figure(ours, 'taskMs'),
              figure(peer, 'taskMs'),
              ratio(peer?.taskMs / ours.taskMs, { least: 10, bound: peer?.capped ? '> ' : '' }),
              verdict(`${number(ours.longestMs)} (≤ 50)`, ours.longestMs <= 50),
              `${figure(ours, 'mountMs')} / ${peer?.mountMs ? number(peer.mountMs) : '–'}`,
            ],
          ]
        : [],
    ),
  )
}

function printSurfaces(cases) {
  const cell = (row) => `${figure(row, 'taskMs')} (${figure(row, 'layoutMs')})`
  table(
    '`<Surface>`, 500 one-cell updates: main-thread ms (of which style and layout)',
    ['Rows', 'Floor', '`<Surface>`', '@a2ui/react', 'Less by', 'Mount: ours / theirs'],
    cases.map(({ size, of: { 'surface-floor': floor, 'runwire-surface': ours, a2ui: peer } }) => {
      const mounts = `${figure(ours, 'mountMs')} / ${figure(peer, 'mountMs')}`
      return [
        size.toLocaleString('en'),
        ...[floor, ours, peer].map(cell),
        ratio(peer?.taskMs / ours?.taskMs, { least: SURFACE_TARGETS[size] }),
        ours?.mountMs && peer?.mountMs ? verdict(mounts, ours.mountMs <= peer.mountMs) : mounts,
      ]
    }),
  )
}

export async function browser() {
  const rows = await measureInBrowser(CASES.filter(wants))
  if (rows.length > 0) console.log(`Chromium ${rows.find((row) => row.version)?.version}.\n`)
  const cases = byCase(rows)
  const chats = cases.filter(({ workload }) => workload !== 'surfaceUpdates')
  printHooks(chats)
  printChat(chats)
  printSurfaces(cases.filter((item) => !chats.includes(item)))
}
