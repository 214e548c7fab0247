// Bundling, forking and interleaving, for every section.
import { fork } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'
import { median } from './common.mjs'
import { options } from './options.mjs'

const root = import.meta.dirname
const cache = join(root, 'node_modules/.cache')
mkdirSync(cache, { recursive: true })
const outDir = mkdtempSync(join(cache, 'bench-'))
process.on('exit', () => rmSync(outDir, { recursive: true, force: true }))
if (options.profile) mkdirSync(options.profile, { recursive: true })

/** Makes a production bundle of `entry`, in which `ADAPTER` is `adapter`. Gives its path. */
export async function bundle(entry, adapter, platform = 'browser') {
  const outfile = join(outDir, `${(adapter ?? entry).replace(/\W/g, '-')}.mjs`)
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    // Runwire is a link to the checkout, from where it would find a second React.
    alias: { react: 'react', ...(adapter && { ADAPTER: `./${adapter}` }) },
    outfile,
    bundle: true,
    metafile: true,
    format: 'esm',
    platform,
    jsx: 'automatic',
    external: ['buffer', 'ioredis', 'node:*'],
    define: { 'process.env.NODE_ENV': '"production"' },
    logLevel: 'error',
  })
  const reacts = Object.keys(metafile.inputs).filter((path) => path.endsWith('node_modules/react/index.js'))
  if (reacts.length > 1) throw new Error(`${adapter} has more than one React: ${reacts.join(', ')}`)
  return outfile
}

/** Runs a bundle on one case in a fresh process, and gives its result. It has `item.capMs` from when it says 'started'. */
export function inProcess(file, item, name) {
  const profile = ['--cpu-prof', `--cpu-prof-dir=${options.profile}`, `--cpu-prof-name=${name}.cpuprofile`]
  const child = fork(file, [JSON.stringify({ ...item, seed: options.seed })], {
    execArgv: ['--expose-gc', ...(options.profile ? profile : [])],
    env: { NODE_ENV: 'production' },
    timeout: 90_000,
  })
  return new Promise((resolve) => {
    let result, timer
    const cap = () => {
      result ??= { capped: true, cpuMs: item.capMs }
      child.kill('SIGKILL')
    }
    child.on('message', (message) => {
      if (message === 'started') timer = setTimeout(cap, item.capMs)
      else result = message
    })
    child.on('close', (code, signal) => {
      clearTimeout(timer)
      resolve(result ?? { failed: `exit ${code ?? signal}` })
    })
  })
}

/** Runs every case in each round, and gives its medians. A case that fails or is capped is not repeated. */
export async function interleave(cases, measure, rounds = options.rounds) {
  const samples = cases.map(() => [])
  const isFinal = (sample) => sample.failed || sample.capped
  for (let round = 0; round < rounds; round++) {
    for (const [index, item] of cases.entries()) {
      if (samples[index].some(isFinal)) continue
      const sample = await measure(item)
      samples[index].push(sample)
      if (options.verbose) console.error(round, JSON.stringify({ ...item, ...sample }))
    }
  }
  return cases.map((item, index) => {
    const runs = samples[index]
    const row = { ...item, ...(runs.find(isFinal) ?? runs.find((run) => run.check !== 'ok') ?? runs[0]) }
    if (row.failed || row.check?.startsWith('WRONG')) {
      row.failed ??= row.check
      console.error(`Failed: ${JSON.stringify(row)}`)
      process.exitCode = 1
    } else if (!row.capped) {
      for (const [key, value] of Object.entries(runs[0]))
        if (typeof value === 'number') row[key] = median(runs.map((run) => run[key]))
    }
    return row
  })
}
