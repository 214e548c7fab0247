import { measureInBrowser } from '../browser/measure.mjs'
import { bundle, inProcess, interleave } from '../harness.mjs'
import { wantsWords } from '../options.mjs'
import { hasRedis, startRedis } from '../redis.mjs'
import { figure, number, table } from '../report.mjs'

/** Ten times the input may cost twelve times the CPU. */
const SLACK = 1.2

function growth(small, large, inputGrowth = 10) {
  const times = large / small
  const text = `${number(small)} → ${number(large)} (${number(times)}x${inputGrowth === 10 ? '' : ` for ${Math.round(inputGrowth)}x the bytes`})`
  return times <= inputGrowth * SLACK ? text : `${text} **missed**`
}

async function inNode() {
  const { CASES } = await import('./cases.mjs')
  const wanted = Object.keys(CASES).filter(wantsWords)
  const redis = wanted.some((name) => CASES[name].redis) && hasRedis() ? await startRedis() : undefined
  const names = wanted.filter((name) => redis || !CASES[name].redis)
  const file = await bundle('wide/worker.mjs', undefined, 'node')
  const cases = names.flatMap((name) =>
    (CASES[name].paces === false ? [false] : [false, true]).map((paced) => ({ name, paced })),
  )
  const measure = (item) =>
    inProcess(
      file,
      { ...item, redisPort: redis?.port },
      `${item.name.replace(/\W+/g, '-')}${item.paced ? '-paced' : ''}`,
    )
  const rows = await interleave(cases, measure, 1)
  redis?.stop()
  const cell = (row) =>
    row?.smallMs && !row.failed ? growth(row.smallMs, row.largeMs, row.inputGrowth) : figure(row)
  table(
    'Everything else, in Node: CPU ms at N → 10 N (at most 12x)',
    ['Work', 'N', 'Unpaced', 'Paced'],
    names.map((name) => [
      name,
      CASES[name].size.toLocaleString('en'),
      ...[false, true].map((paced) => cell(rows.find((row) => row.name === name && row.paced === paced))),
    ]),
  )
}

const IN_BROWSER = {
  '`<Chat>`: prose of N deltas': { peer: 'runwire-chat', workload: 'reply', size: 1000 },
  '`<Chat>`: one code block of N deltas': { peer: 'runwire-chat', workload: 'codeBlock', size: 1000 },
  '`<Chat>`: one table of N deltas': { peer: 'runwire-chat', workload: 'markdownTable', size: 1000 },
  '`<Chat>`: one list of N deltas': { peer: 'runwire-chat', workload: 'markdownList', size: 1000 },
  '`<Chat>`: one paragraph of N deltas': { peer: 'runwire-chat', workload: 'paragraph', size: 1000 },
  '`<Chat>`: one turn of N agent steps': { peer: 'runwire-chat', workload: 'agentMix', size: 20 },
  'IndexedDB: saving N messages, a reply, and loading': {
    peer: 'runwire-storage',
    workload: 'longThread',
    size: 500,
  },
}

async function inBrowser() {
  const names = Object.keys(IN_BROWSER).filter(wantsWords)
  const cases = names.flatMap((name) =>
    [Infinity, 4].flatMap((perMs) =>
      [1, 10].map((scale) => ({ ...IN_BROWSER[name], name, perMs, size: IN_BROWSER[name].size * scale })),
    ),
  )
  const rows = await measureInBrowser(cases, 1)
  function cell(name, perMs) {
    const [small, large] = rows.filter((row) => row.name === name && row.perMs === perMs)
    return small.failed || large.failed
      ? 'failed'
      : growth(small.taskMs, large.taskMs) + (large.capped ? ', capped' : '')
  }
  table(
    'Everything else, in Chromium: main-thread ms at N → 10 N (at most 12x)',
    ['Work', 'N', 'Unpaced', 'Paced'],
    names.map((name) => [
      name,
      IN_BROWSER[name].size.toLocaleString('en'),
      cell(name, Infinity),
      cell(name, 4),
    ]),
  )
}

export async function wide() {
  await inNode()
  await inBrowser()
}
