// Markdown output.

export const NAMES = {
  floor: 'Floor',
  runwire: 'Runwire',
  'ag-ui': '@ag-ui/client',
  'ag-ui-coalesced': '@ag-ui/client, `coalesce`',
  tanstack: 'TanStack AI',
  'ai-sdk': 'AI SDK',
  'ai-sdk-throttled': 'AI SDK, `throttle: 50`',
  'assistant-ui': 'assistant-ui',
  a2ui: '@a2ui/react',
  'a2ui-core': '@a2ui/web_core 0.11',
  'a2ui-core-latest': '@a2ui/web_core 0.18',
  'runwire-hook': '`useAgentRun`',
  'runwire-chat': '`<Chat>`',
  'runwire-surface': '`<Surface>`',
}

export const number = (value) =>
  value.toLocaleString(
    'en',
    value < 100 ? { minimumFractionDigits: 1, maximumFractionDigits: 1 } : { maximumFractionDigits: 0 },
  )

export const caseName = ({ workload, size }) => `${workload} ${size.toLocaleString('en')}`

/** One figure of a row. A capped run gives a lower bound. */
export function figure(row, key) {
  if (row?.failed) return 'failed'
  if (row?.[key] === undefined) return '–'
  return `${row.capped ? '> ' : ''}${number(row[key])}${row.check?.startsWith('unsupported') ? ' †' : ''}`
}

export const verdict = (text, met) => `${text}: ${met ? 'met' : '**missed**'}`

/** A ratio beside its target. Without both of its figures there is no verdict. */
export function ratio(value, { least, most, bound = '' }) {
  if (!Number.isFinite(value)) return '–'
  const text = `${bound}${value < 10 ? value.toFixed(2) : number(value)}x`
  if (least) return verdict(`${text} (≥ ${least})`, value >= least)
  return most ? verdict(`${text} (≤ ${most})`, value <= most) : text
}

/** The row with the least `key`. */
export const best = (rows, key) => rows.filter((row) => !row.failed).sort((a, b) => a[key] - b[key])[0]

/** One entry per workload and size, with its rows by peer in `of`. */
export function byCase(rows) {
  const cases = new Map()
  for (const row of rows) {
    const name = caseName(row)
    if (!cases.has(name)) cases.set(name, { name, workload: row.workload, size: row.size, of: {} })
    cases.get(name).of[row.peer] = row
  }
  return [...cases.values()]
}

export function table(title, head, rows) {
  if (rows.length === 0) return
  const lines = [head, head.map((_, column) => (column ? '--:' : '---')), ...rows]
  console.log(
    `${title ? `### ${title}\n\n` : ''}${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`,
  )
}
