// The inspector at 100,000 events and at 500,000, in Chromium: `node bench/devtools/run.mjs [path to Chromium]`.
// Each figure stands beside that of the same page with the inspector unmounted.
import { join } from 'node:path'
import { chromium } from 'playwright-core'
import { build, preview } from 'vite'

const root = join(import.meta.dirname, '../..')
const config = {
  configFile: false,
  logLevel: 'error',
  root: import.meta.dirname,
  resolve: {
    dedupe: ['react', 'react-dom'],
    alias: [
      { find: /^runwire$/, replacement: join(root, 'src/index.ts') },
      { find: /^runwire\/(.+)\.css$/, replacement: join(root, 'src/$1/styles.css') },
      { find: /^runwire\/(.+)$/, replacement: join(root, 'src/$1/index.ts') },
    ],
  },
  build: { outDir: join(root, 'node_modules/.cache/runwire-bench-devtools'), emptyOutDir: true },
  preview: { host: '127.0.0.1', port: 0 },
}
await build(config)
const server = await preview(config)
const browser = await chromium.launch({
  executablePath: process.argv[2] ?? '/usr/bin/chromium',
  args: ['--disable-gpu', '--disable-background-networking', '--disable-component-update'],
})

/** Main-thread CPU time, which other work on the machine disturbs less than it does the clock. */
async function measure(mode, events) {
  const page = await browser.newPage()
  const cdp = await page.context().newCDPSession(page)
  await cdp.send('Performance.enable', { timeDomain: 'threadTicks' })
  const metric = async (wanted) =>
    (await cdp.send('Performance.getMetrics')).metrics.find(({ name }) => name === wanted).value
  async function cpuMs(work, per = 1) {
    const before = await metric('TaskDuration')
    await work()
    return Number(((((await metric('TaskDuration')) - before) * 1000) / per).toFixed(1))
  }

  await page.goto(`${server.resolvedUrls.local[0]}?${mode}`)
  // The inspector listens from its first effect.
  if (mode !== 'unmounted') await page.locator('.rw-devtools').waitFor({ state: 'attached' })
  await page.evaluate(() => new Promise(requestIdleCallback).then(() => window.play(0)))
  if (mode === 'ungrouped') await page.getByLabel('Group deltas').uncheck()
  const row = { mode, events }
  const frames = events / 500
  row['ms a frame (500 events)'] = await cpuMs(
    () => page.evaluate((count) => window.play(count), events),
    frames,
  )
  await cdp.send('HeapProfiler.collectGarbage')
  row['heap MB'] = Math.round((await metric('JSHeapUsedSize')) / 1e6)
  if (mode === 'ungrouped') {
    row['ms a scroll jump'] = await cpuMs(() => page.evaluate(() => window.scrollAround(100)), 100)
    row['ms to filter'] = await cpuMs(() => page.evaluate((word) => window.filterBy(word), `w${events - 7}`))
  }
  await page.close()
  console.error(`Measured: ${JSON.stringify(row)}`)
  return row
}

const rows = []
for (const mode of ['unmounted', 'hidden', 'grouped', 'ungrouped']) rows.push(await measure(mode, 100_000))
// Far past `maxBytes`, to show that memory stops growing.
for (const mode of ['unmounted', 'ungrouped']) rows.push(await measure(mode, 500_000))
console.table(rows)
await browser.close()
await server.close()
