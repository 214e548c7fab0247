// Preloaded into the scripts that print with console.table, so that their tables come out as Markdown.
import { table } from './report.mjs'

console.table = (rows) => {
  console.log()
  const cells = Object.entries(rows).map(([name, row]) => [
    name,
    ...Object.values(row).map((value) => value.toLocaleString('en')),
  ])
  // A list's rows have no names.
  const first = Array.isArray(rows) ? 1 : 0
  table(
    '',
    ['', ...Object.keys(Object.values(rows)[0])].slice(first),
    cells.map((row) => row.slice(first)),
  )
}
