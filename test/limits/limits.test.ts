import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { beforeAll, expect, it } from 'vitest'
import { scratch } from '../package/project.ts'
import { bundle } from '../support/bundle.ts'

const script = join(scratch(), 'cases.mjs')
beforeAll(async () => {
  const [{ code }] = await bundle(join(import.meta.dirname, 'cases.ts'), { output: { codeSplitting: false } })
  writeFileSync(script, code)
})

// The caps are far above what these need, and far below what work that grows faster than its input would.
it.each([
  ['an endless frame', 'limit'],
  ['a deep event', 'limit'],
  ['an endless request', 413],
  ['a deep request', 400],
  ['endless tool rounds', ['limit', 20]],
  ['a surface that multiplies', ['LIMIT_EXCEEDED']],
  ['a deep surface', ['LIMIT_EXCEEDED']],
  ['100,000 deltas', 500_000],
  ['a 1 MB argument', 80_001],
  ['a 5 MB state', 1000],
  ['10,000 messages', 10_002],
])('copes with %s in a 160 MB heap', async (name, expected) => {
  const { stdout } = await promisify(execFile)('node', ['--max-old-space-size=160', script, name], {
    timeout: 50_000,
  })
  expect(JSON.parse(stdout)).toEqual(expected)
})
