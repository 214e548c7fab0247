// Runs cases in Chromium, each in a fresh page, against a loopback server.
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { chromium } from 'playwright-core'
import { SSE_HEADERS, encodeSse } from '../common.mjs'
import { aiSdk } from '../formats.mjs'
import { bundle, interleave } from '../harness.mjs'
import { options } from '../options.mjs'
import { workloads } from '../workloads.mjs'

const CAP_MS = 10_000

// Production React reports commits to the DevTools hook too.
const html = (search) => `<!doctype html><meta charset="utf-8"><style>p{overflow-wrap:anywhere}</style>
<link rel="stylesheet" href="/page.css${search}"><div id="root"></div>
<script>commits = 0; __REACT_DEVTOOLS_GLOBAL_HOOK__ = { supportsFiber: true, inject: () => 1, onCommitFiberRoot() { commits++ } }</script>
<script type="module" src="/page.js${search}"></script>`

function eventsFor(peer, workload) {
  if (peer.startsWith('ai-sdk')) return aiSdk.events(workload)
  // The three messages that build a surface count as its mount.
  return workload.events[0].createSurface ? workload.events.slice(3) : workload.events
}

/** Serves the page of whichever case is in `current`. */
async function serve(current) {
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, 'http://127.0.0.1')
    const { file, chunks, perMs = 1 } = current
    const send = (type, body) => response.writeHead(200, { 'content-type': type }).end(body)
    const styles = file.replace(/mjs$/, 'css')
    if (pathname === '/page.js') return send('text/javascript', readFileSync(file))
    if (pathname === '/page.css') return send('text/css', existsSync(styles) ? readFileSync(styles) : '')
    if (pathname !== '/agent') return send('text/html', html(search))
    await once(request.resume(), 'end')
    response.writeHead(200, SSE_HEADERS)
    const start = performance.now()
    // By the clock, however slow the page is.
    for (const [index, chunk] of chunks.entries()) {
      if (performance.now() - start < index / perMs) await sleep(1)
      response.write(chunk)
    }
    response.end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return server
}

function launch() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ['chromium', 'chromium-browser'].map((name) => join(folder, name)),
  )
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path))
  if (!executablePath) throw new Error('Install Chromium, or set CHROMIUM to its path.')
  const off = ['gpu', 'quic', 'background-networking', 'component-update', 'sync']
  return chromium.launch({
    executablePath,
    args: [...off.map((name) => `--disable-${name}`), '--no-first-run'],
  })
}

/** CPU ms of the longest task on a renderer's main thread. */
function longestTask({ traceEvents }) {
  const thread = (e) => `${e.pid}:${e.tid}`
  const main = new Set(traceEvents.filter((e) => e.args?.name === 'CrRendererMain').map(thread))
  return traceEvents.reduce((most, e) => (main.has(thread(e)) && e.tdur > most ? e.tdur : most), 0) / 1000
}

async function measurePage(browser, page, { peer, workload, size, trace }) {
  const cdp = await page.context().newCDPSession(page)
  // CPU time, not wall time.
  await cdp.send('Performance.enable', { timeDomain: 'threadTicks' })
  const metrics = async () =>
    Object.fromEntries(
      (await cdp.send('Performance.getMetrics')).metrics.map((m) => [m.name, m.value * 1000]),
    )
  const loaded = await metrics()
  await page.evaluate('bench.mount()')
  const mountMs = (await metrics()).TaskDuration - loaded.TaskDuration

  if (options.profile) await cdp.send('Profiler.enable').then(() => cdp.send('Profiler.start'))
  if (trace) await browser.startTracing(page, { categories: ['toplevel'] })
  const before = await metrics()
  const run = await Promise.race([page.evaluate('bench.run()'), sleep(CAP_MS, undefined, { ref: false })])
  const after = await metrics()
  const longestMs = trace && longestTask(JSON.parse(await browser.stopTracing()))
  if (options.profile) {
    const { profile } = await cdp.send('Profiler.stop')
    writeFileSync(
      join(options.profile, `page-${peer}-${workload}-${size}.cpuprofile`),
      JSON.stringify(profile),
    )
  }
  const spent = (name) => after[name] - before[name]
  return {
    taskMs: spent('TaskDuration'),
    layoutMs: spent('LayoutDuration') + spent('RecalcStyleDuration'),
    longestMs,
    mountMs,
    ...(run ? { ...run, check: await page.evaluate('bench.check()') } : { capped: true }),
  }
}

/** Measures `{ peer, workload, size, perMs?, trace? }` cases. `trace` finds the longest task, at a small cost. */
export async function measureInBrowser(cases, rounds) {
  if (cases.length === 0) return []
  const files = {}
  for (const { peer } of cases)
    files[peer] ??= await bundle('browser/page.jsx', `browser/adapters/${peer}.jsx`)
  const current = {}
  const server = await serve(current)
  const browser = await launch()

  async function measure(item) {
    const { peer, workload, size, perMs } = item
    const { seed } = options
    const chunks = encodeSse(eventsFor(peer, workloads[workload](size, seed)))
    Object.assign(current, { file: files[peer], chunks, perMs })
    const page = await browser.newPage()
    page.on('pageerror', (error) => console.error(peer, error.message))
    page.on(
      'console',
      (message) => message.type() === 'error' && console.error(peer, message.text().slice(0, 200)),
    )
    try {
      await page.goto(
        `http://127.0.0.1:${server.address().port}/?${new URLSearchParams({ workload, size, seed })}`,
      )
      return { ...(await measurePage(browser, page, item)), version: browser.version() }
    } catch (error) {
      await browser.stopTracing().catch(() => {})
      return { failed: error.message }
    } finally {
      await page.close()
    }
  }

  try {
    return await interleave(cases, measure, rounds)
  } finally {
    await browser.close()
    server.close()
  }
}
