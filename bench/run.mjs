// node bench/run.mjs [section ...] [--peers a,b] [--cases reply,toolArgs:20000] [--rounds 3] [--seed n]
//   [--profile dir] [--verbose]
// Prints the tables of docs/performance.md. It measures dist/, so build first. A wrong result fails the command;
// a missed target does not.
import { cpus, loadavg } from 'node:os'
import { browser } from './browser/tables.mjs'
import { headless, stress } from './headless/tables.mjs'
import { options } from './options.mjs'
import { scripts } from './scripts.mjs'
import { size } from './size/tables.mjs'
import { wide } from './wide/tables.mjs'

const SECTIONS = { headless, stress, browser, size, wide, scripts }

const chosen = options.sections.length > 0 ? options.sections : Object.keys(SECTIONS)
const unknown = chosen.find((name) => !Object.hasOwn(SECTIONS, name))
if (unknown)
  throw new Error(`There is no section "${unknown}". Choose from ${Object.keys(SECTIONS).join(', ')}.`)

const machine = `${cpus().length} cores of ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)} at the start`
console.log(`Node ${process.versions.node}; ${machine}; seed ${options.seed}; ${options.rounds} rounds.\n`)
for (const name of chosen) {
  await SECTIONS[name]()
  console.error(`${name}: done after ${Math.round(process.uptime())} s`)
}
