import { extname } from 'node:path'
import { chromium } from 'playwright-core'
import { build } from 'vite'
import { sourceAlias } from '../../source-alias.ts'
import { describeIf, onPath } from './needs.ts'
import { serve } from './serve.ts'

const executablePath = onPath('chromium', 'chromium-browser', 'google-chrome')

export const describeBrowser = describeIf(executablePath, 'install Chromium (apt-get install chromium)')

export const launchBrowser = (...args) =>
  chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      ...args,
    ],
  })

/**
 * Opens a page in `owner` (a browser, or a context for tabs that share storage). It can reach loopback only:
 * `outside` lists the other URLs that it tried, and `errors` its console errors and uncaught exceptions.
 */
export async function openPage(owner, url, options) {
  const page = await owner.newPage(options)
  const errors = []
  const outside = []
  page.on('pageerror', (error) => errors.push(error.message))
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()))
  await page.route(
    (target) =>
      target.protocol.startsWith('http') && !['127.0.0.1', new URL(url).hostname].includes(target.hostname),
    (route) => {
      outside.push(route.request().url())
      return route.abort()
    },
  )
  await page.goto(url)
  return { page, errors, outside }
}

const TYPES = { '.js': 'text/javascript', '.css': 'text/css' }

/**
 * Bundles `entry` (an absolute path to a module that renders into `#root`) and serves it at `/`.
 * Requests under `/api` go to the `api` handler.
 */
export async function servePage(entry, { api, headers } = {}) {
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    resolve: { alias: sourceAlias },
    build: { write: false, minify: false, cssCodeSplit: false, rolldownOptions: { input: entry } },
  })
  const files = new Map(output.map((file) => [`/${file.fileName}`, file.code ?? file.source]))
  const styles = [...files.keys()].filter((name) => name.endsWith('.css'))
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Test page</title>
    <meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
    ${styles.map((name) => `<link rel="stylesheet" href="${name}">`).join('')}
    <div id="root"></div><script type="module" src="/${output.find((file) => file.isEntry).fileName}"></script>`

  return serve((request) => {
    const { pathname } = new URL(request.url)
    if (api && pathname.startsWith('/api')) return api(request)
    if (pathname === '/') return new Response(html, { headers: { 'content-type': 'text/html', ...headers } })
    if (!files.has(pathname)) return new Response(null, { status: 404 })
    return new Response(files.get(pathname), { headers: { 'content-type': TYPES[extname(pathname)] ?? '' } })
  })
}
