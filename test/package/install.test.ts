import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { beforeAll, expect, it, onTestFinished } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { describeBrowser } from '../support/browser.ts'
import { serve } from '../support/serve.ts'
import { SCRIPT, converse, pack, project, readme, scratch, sh } from './project.ts'

const MINUTES_5 = 300_000
const folder = scratch()
let tarball
beforeAll(async () => void (tarball = await pack(folder)), MINUTES_5)

it('is clean by publint and attw', { timeout: MINUTES_5 }, async () => {
  expect(await sh('.', 'npx', 'publint', 'run', tarball, '--strict')).toContain('All good')
  // Each exits non-zero on a problem, which fails the test.
  const styles = Object.keys(manifest.exports).filter((name) => name.endsWith('.css'))
  const report = await sh(
    '.',
    'npx',
    'attw',
    tarball,
    '--no-definitely-typed',
    '--profile',
    'esm-only',
    '--exclude-entrypoints',
    ...styles,
  )
  expect(report).toContain('"runwire/react"')
})

it(
  'runs in plain Node with no peer installed, and names a peer that is missing',
  { timeout: MINUTES_5 },
  async () => {
    const app = await project(join(folder, 'node'), { 'main.js': SCRIPT }, tarball)
    expect(existsSync(join(app, 'node_modules/react'))).toBe(false)
    expect(await sh(app, 'node', 'main.js')).toBe('You said: Hi\n')
    expect(await sh(app, 'npx', '--no', '--', 'runwire', '--help')).toContain('runwire check')

    const load = (entry) => sh(app, 'node', '--input-type=module', '-e', `import 'runwire/${entry}'`)
    for (const entry of ['model', 'storage', 'testing', 'a2ui', 'a2ui/toolkit', 'a2ui/agent'])
      await load(entry)
    const needs = {
      react: 'react',
      protobuf: '@ag-ui/proto',
      schema: 'zod',
      query: /'(@tanstack\/react-query|react)'/,
    }
    for (const [entry, peer] of Object.entries(needs))
      await expect(load(entry)).rejects.toThrow(peer.source ? peer : `'${peer}'`)
  },
)

describeBrowser("the README's chat in a Vite app", () => {
  it.each(['18', '19'])('works on React %s', { timeout: MINUTES_5 }, async (major) => {
    const files = {
      'index.html':
        '<link rel="icon" href="data:,"><div id="root"></div><script type="module" src="/main.tsx"></script>',
      'main.tsx': `import { createRoot } from 'react-dom/client'
        import Page from './page'
        createRoot(document.getElementById('root')).render(<Page />)`,
      'page.tsx': readme['app/page.tsx'],
      'route.js': readme['app/api/agent/route.ts'],
    }
    const app = await project(
      join(folder, major),
      files,
      tarball,
      `react@${major}`,
      `react-dom@${major}`,
      'vite@8',
    )
    await sh(app, 'npx', 'vite', 'build')
    const { POST } = await import(pathToFileURL(join(app, 'route.js')).href)
    const server = await serve((request) => {
      const path = new URL(request.url).pathname.replace(/^\/$/, '/index.html')
      if (path === '/api/agent') return POST(request)
      const type = path.endsWith('.js') ? 'javascript' : path.split('.').at(-1)
      return new Response(readFileSync(join(app, 'dist', path)), {
        headers: { 'content-type': `text/${type}` },
      })
    })
    onTestFinished(server.close)
    await converse(server.url)
  })
})
