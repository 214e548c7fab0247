import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { hasRedis } from './redis.mjs'

/** Runs the scripts in server/, which also work by themselves. */
export function server() {
  const preload = new URL('markdown-console.mjs', import.meta.url).href
  console.log('### Server under load\n')
  for (const script of hasRedis() ? ['streams.mjs', 'redis.mjs'] : ['streams.mjs']) {
    const file = join(import.meta.dirname, 'server', script)
    if (spawnSync(process.execPath, ['--import', preload, file], { stdio: 'inherit' }).status !== 0)
      process.exitCode = 1
  }
}
