// Preloaded into the scripts that print with console.table, so that their tables come out as Markdown.
import { table } from './report.mjs'

console.table = (rows) => {
  const columns = [...new Set(Object.values(rows).flatMap(Object.keys))]
  // A list's rows have no names.
  const named = (name, cells) => (Array.isArray(rows) ? cells : [name, ...cells])
  const cellsOf = (row) => columns.map((column) => row[column]?.toLocaleString('en') ?? '–')
  console.log()
  table(
    '',
    named('', columns),
    Object.entries(rows).map(([name, row]) => named(name, cellsOf(row))),
  )
}
