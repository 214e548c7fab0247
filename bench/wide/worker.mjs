// One case of the wide bench in a fresh process: its size and ten times that, in turns.
import { median } from '../common.mjs'
import { cpuClock, repeat } from '../replay.mjs'
import { CASES } from './cases.mjs'

const { name, seed, paced, redisPort } = JSON.parse(process.argv[2])
const { size, prepare } = CASES[name]
const WARM_UP_MS = 500
const MEASURE_MS = 600

async function time({ setUp }) {
  const { run, check } = await setUp()
  const clock = cpuClock()
  await run()
  return { cpuMs: clock(), ok: await check() }
}

const settings = { paced, redisPort }
const warmUp = prepare(size, seed + 1, settings)
await repeat(() => time(warmUp), WARM_UP_MS)

const [small, large] = [size, size * 10].map((each) => prepare(each, seed, settings))
const smalls = []
const larges = await repeat(
  async () => {
    for (let count = 0; count < 3; count++) smalls.push(await time(small))
    return time(large)
  },
  MEASURE_MS,
  3,
)

const middle = (runs) => median(runs.map((run) => run.cpuMs))
process.send(
  {
    smallMs: middle(smalls),
    largeMs: middle(larges),
    inputGrowth: small.bytes ? large.bytes / small.bytes : 10,
    check: [...smalls, ...larges].every((run) => run.ok) ? 'ok' : 'WRONG',
  },
  () => process.exit(),
)
