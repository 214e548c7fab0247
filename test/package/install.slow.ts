// Installs that take minutes. `npm run test:slow` runs them.
import { spawn } from 'node:child_process'
import { join, resolve } from 'node:path'
import { beforeAll, expect, it, onTestFinished } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { describeBrowser } from '../support/browser.ts'
import { serveNode } from '../support/serve.ts'
import { SCRIPT, converse, env, pack, project, readme, scratch, sh } from './project.ts'

const folder = scratch()
let tarball
beforeAll(async () => void (tarball = await pack(folder)))

it('installs the last commit from a git URL', async () => {
  const app = await project(join(folder, 'git'), { 'main.js': SCRIPT }, `git+file://${resolve('.')}`)
  expect(await sh(app, 'node', 'main.js')).toBe('You said: Hi\n')
})

it('has types that work on TypeScript 5.4', async () => {
  const entries = Object.keys(manifest.exports).filter((name) => !/\.(css|json)$/.test(name))
  const compilerOptions = {
    strict: true,
    noEmit: true,
    target: 'es2022',
    module: 'nodenext',
    jsx: 'react-jsx',
  }
  const files = {
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'all.ts': entries
      .map((name, index) => `export * as entry${index} from 'runwire${name.slice(1)}'`)
      .join('\n'),
    'page.tsx': readme['app/page.tsx'],
    'route.ts': readme['app/api/agent/route.ts'],
  }
  const peers = Object.keys(manifest.peerDependencies)
  const app = await project(join(folder, 'types'), files, tarball, 'typescript@5.4', '@types/react', ...peers)
  // Declarations are checked too, but those of other packages are theirs to keep.
  const report = await sh(app, 'npx', 'tsc').catch(({ message }) => message)
  expect(
    report.split('\n').filter((line) => /error TS/.test(line) && !/^node_modules\/(?!runwire\/)/.test(line)),
  ).toEqual([])
})

describeBrowser("the README's two files in a Next.js app", () => {
  it('build for production, hydrate and converse', async () => {
    const layout = `export const metadata = { icons: 'data:,' }
      export default function Layout({ children }: { children: React.ReactNode }) {
        return <html lang="en"><body>{children}</body></html>
      }`
    const packages = ['next', 'react', 'react-dom', 'typescript@5', '@types/react', '@types/node@20']
    const app = await project(
      join(folder, 'next'),
      { ...readme, 'app/layout.tsx': layout },
      tarball,
      ...packages,
    )
    await sh(app, 'npx', 'next', 'build')

    const { url, close } = await serveNode(() => {})
    await close()
    const args = ['node_modules/next/dist/bin/next', 'start', '-H', '127.0.0.1', '-p', new URL(url).port]
    const server = spawn('node', args, { cwd: app, env })
    onTestFinished(() => void server.kill())
    const html = () => fetch(url).then((response) => response.text(), String)
    await expect.poll(html, { timeout: 60_000 }).toContain('rw-chat')
    await converse(url)
  })
})
