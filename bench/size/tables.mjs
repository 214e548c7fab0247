// Each adapter as an app build (not library mode, which minifies less), with React external.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { brotliCompressSync, gzipSync } from 'node:zlib'
import { build } from 'vite'
import { wants } from '../options.mjs'
import { NAMES, number, table, verdict } from '../report.mjs'

const TARGETS_KB = { 'runwire-hook': 24, 'runwire-surface': 45, 'runwire-chat': 70 }
const folder = join(import.meta.dirname, 'adapters')
const gzip = (bytes) => gzipSync(bytes, { level: 9 })
const kB = (items, encode) =>
  items.reduce((sum, item) => sum + encode(Buffer.from(item.code ?? item.source)).length, 0) / 1000

/** A module's package, or its folder in Runwire. */
const partOf = (id) =>
  id.match(/.*node_modules\/((@[^/]+\/)?[^/]+)/)?.[1] ?? id.match(/\/dist\/((a2ui\/)?[^/]+)\//)?.[1]

async function buildApp(file, output) {
  const rolldownOptions = {
    input: join(folder, file),
    external: /^react(-dom)?($|\/)/,
    // As with an app's HTML entry, what lazy chunks share may stay in the first chunk.
    preserveEntrySignatures: 'allow-extension',
    output,
  }
  return (await build({ configFile: false, logLevel: 'error', build: { write: false, rolldownOptions } }))
    .output
}

/** The entry and what it imports statically: the JavaScript that a page needs before the first reply. */
function loadedFirst(output) {
  const chunks = new Set(output.filter((item) => item.isEntry))
  for (const { imports } of chunks)
    for (const item of output) if (imports.includes(item.fileName)) chunks.add(item)
  return [...chunks]
}

/** Builds again with each part in a chunk of its own, and shares `total` out by those chunks' gzipped sizes. */
async function profile(file, first, total) {
  const ids = new Set(first.flatMap((chunk) => chunk.moduleIds))
  const name = (id) => (ids.has(id) && partOf(id) ? `part ${partOf(id).replace('/', ' ')}` : null)
  const output = await buildApp(file, {
    codeSplitting: { includeDependenciesRecursively: false, groups: [{ name }] },
  })
  const parts = output.filter((chunk) => chunk.code && chunk.name.startsWith('part '))
  return parts
    .map((chunk) => [chunk.name.slice(5).replace(' ', '/'), (kB([chunk], gzip) / kB(parts, gzip)) * total])
    .filter(([, share]) => share >= 0.5)
    .sort((a, b) => b[1] - a[1])
    .map(([part, share]) => `${part} ${number(share)}`)
    .join(', ')
}

export async function size() {
  const rows = []
  const profiles = []
  for (const file of readdirSync(folder)) {
    const peer = file.split('.')[0]
    if (!wants({ peer })) continue
    const output = await buildApp(file)
    const first = loadedFirst(output)
    const total = kB(first, gzip)
    const target = TARGETS_KB[peer]
    rows.push([
      NAMES[peer],
      number(kB(first, (bytes) => bytes)),
      target ? verdict(`${number(total)} (≤ ${target})`, total <= target) : number(total),
      number(kB(first, brotliCompressSync)),
      number(
        kB(
          output.filter((item) => item.code && !first.includes(item)),
          gzip,
        ),
      ),
      number(
        kB(
          output.filter((item) => item.fileName.endsWith('.css')),
          gzip,
        ),
      ),
    ])
    if (target) profiles.push([NAMES[peer], await profile(file, first, total)])
  }
  table('Download: kB', ['Entry', 'Minified', 'Gzip', 'Brotli', 'On demand, gzip', 'CSS, gzip'], rows)
  table('Download: parts', ['Entry', 'Gzipped kB by package or folder'], profiles)
}
