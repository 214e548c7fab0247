// What IndexedDB storage costs in Chromium as a thread grows, beside putting the whole thread as one record.
// Run with `node bench/storage/run.mjs`. CHROMIUM is the browser's path.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { chromium } from 'playwright-core'
import { build } from 'vite'

const alias = [
  { find: /^runwire(\/.*)?$/, replacement: `${join(import.meta.dirname, '../../src')}$1/index.ts` },
]
const rolldownOptions = { input: join(import.meta.dirname, 'page.mjs'), output: { codeSplitting: false } }
const { output } = await build({
  configFile: false,
  logLevel: 'error',
  resolve: { alias },
  build: { write: false, rolldownOptions },
})

const server = createServer((request, response) => {
  const isScript = request.url === '/page.js'
  response.setHeader('content-type', isScript ? 'text/javascript' : 'text/html')
  response.end(isScript ? output[0].code : '<script type="module" src="/page.js"></script>')
}).listen(0, '127.0.0.1')
await once(server, 'listening')

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' })
try {
  const page = await browser.newPage()
  await page.goto(`http://127.0.0.1:${server.address().port}`)
  const rows = []
  for (const length of [100, 1000, 5000]) {
    const row = await page.evaluate((given) => window.measure(given), length)
    rows.push(Object.fromEntries(Object.entries(row).map(([key, value]) => [key, +value.toFixed(1)])))
  }
  console.table(rows)
} finally {
  await browser.close()
  server.close()
}
