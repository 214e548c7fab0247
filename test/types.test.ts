import { spawnSync } from 'node:child_process'
import { expect, it } from 'vitest'

it('the type tests, examples and stories compile', () => {
  const { stdout, status } = spawnSync('npx', ['tsc', '-p', 'test/types'], { encoding: 'utf8' })
  expect([stdout, status]).toEqual(['', 0])
}, 180_000)
