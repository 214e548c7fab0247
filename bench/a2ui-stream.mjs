// Times the A2UI stream parser on replies of 10 kB to 1 MB, in pieces of 8 characters: node bench/a2ui-stream.mjs
// The floor is the partial-JSON library alone, on the same pieces.
import { join } from 'node:path'
import { JSONParser } from '@streamparser/json'
import { build } from 'vite'

const root = join(import.meta.dirname, '..')
const outDir = join(root, 'node_modules/.cache/runwire-bench-a2ui')
await build({
  configFile: false,
  logLevel: 'error',
  build: { ssr: join(root, 'src/a2ui/toolkit/index.ts'), outDir, emptyOutDir: true },
})
const { createBuilder, createStreamParser } = await import(join(outDir, 'index.js'))

const ui = createBuilder()
const ids = (count) => Array.from({ length: count }, (_, at) => `row-${at}`)
const text = (id, value = `The text of ${id}`) => ({ id, component: 'Text', text: value })
const column = (children) => ({ id: 'root', component: 'Column', children })
const WORKLOADS = {
  'many components': (count) =>
    ui.surface({ components: [column(ids(count)), ...ids(count).map((id) => text(id))] }),
  'one long string': (count) => ui.surface({ components: [text('root', 'Some words. '.repeat(count * 6))] }),
  'a message each': (count) => [
    ui.createSurface('s'),
    ...[column(ids(count)), ...ids(count).map((id) => text(id))].map((each) =>
      ui.updateComponents('s', [each]),
    ),
  ],
  'rows of data': (count) =>
    ui.surface({ components: [text('root')], data: { rows: ids(count).map((id) => ({ id, price: 1.5 })) } }),
}

/** The median processor time, which other work on the machine disturbs less than it does the clock. */
function medianMs(run) {
  const times = Array.from({ length: 7 }, () => {
    const start = process.cpuUsage()
    run()
    const { user, system } = process.cpuUsage(start)
    return (user + system) / 1000
  })
  return times.sort((a, b) => a - b)[3]
}

function parse(pieces, onParts = () => {}) {
  const parser = createStreamParser()
  parser.push('<a2ui-json>')
  for (const piece of pieces) onParts(parser.push(piece))
  onParts(parser.end())
}

function floor(pieces) {
  const parser = new JSONParser({ emitPartialTokens: true, emitPartialValues: true })
  parser.onValue = () => {}
  for (const piece of pieces) parser.write(piece)
}

const rows = []
for (const [workload, make] of Object.entries(WORKLOADS)) {
  const perItem = JSON.stringify(make(1000)).length / 1000
  // Largest first, so that the small ones run warm.
  for (const size of [1_000_000, 100_000, 10_000]) {
    const json = JSON.stringify(make(Math.round(size / perItem)))
    const pieces = json.match(/.{1,8}/g)
    let written = 0
    parse(pieces, (parts) => (written += parts.length > 0 ? JSON.stringify(parts).length : 0))
    const ms = medianMs(() => parse(pieces))
    const round = (value) => Number(value.toFixed(1))
    rows.push({
      workload,
      kB: Math.round(json.length / 1000),
      ms: round(ms),
      '× floor': round(ms / medianMs(() => floor(pieces))),
      'output ÷ text': round(written / json.length),
    })
  }
}
console.table(rows)
