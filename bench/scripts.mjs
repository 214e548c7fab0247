import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { hasRedis } from './redis.mjs'

const SCRIPTS = {
  'server/streams.mjs': 'Server under load',
  'server/redis.mjs': 'Redis under load',
  'storage/run.mjs': 'IndexedDB',
  'a2ui-stream.mjs': 'A2UI stream parser',
  'devtools/run.mjs': 'Inspector',
}

/** Runs the benchmarks that have no target, and that also work by themselves. */
export function scripts() {
  const preload = new URL('markdown-console.mjs', import.meta.url).href
  for (const [script, title] of Object.entries(SCRIPTS)) {
    if (script.includes('redis') && !hasRedis()) continue
    console.log(`### ${title}\n`)
    const { status } = spawnSync(process.execPath, ['--import', preload, join(import.meta.dirname, script)], {
      stdio: 'inherit',
    })
    if (status !== 0) process.exitCode = 1
  }
}
