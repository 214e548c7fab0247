// The page under test, bundled once per adapter. An adapter exports App({ workload, url, handle }), and sets
// handle.send(text), which resolves at the run's end. It sets handle.check() if it does not show plain text.
import { App } from 'ADAPTER'
import { createRoot } from 'react-dom/client'
import { workloads } from '../workloads.mjs'

const query = new URLSearchParams(location.search)
const workload = workloads[query.get('workload')](Number(query.get('size')), Number(query.get('seed')))
const root = document.getElementById('root')
const handle = {}

const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
const settle = async () => {
  for (let i = 0; i < 5; i++) await frame()
}

/** Everything the page must show at the end. Tool results are not rendered. */
function expectedText({ messages, events, expected }) {
  if (events[0].createSurface) return expected.state.rows.flatMap(Object.values).join('')
  const history = messages
    .filter((m) => m.role !== 'tool')
    .map((m) => m.content ?? m.toolCalls[0].function.arguments)
  return [
    ...history,
    'go',
    expected.text,
    ...Object.values(expected.args).map((a) => JSON.stringify(a)),
  ].join('')
}

window.bench = {
  async mount() {
    createRoot(root).render(<App workload={workload} url={`/agent${location.search}`} handle={handle} />)
    while (!handle.send || (workload.messages.length > 0 && !root.textContent)) await frame()
    await settle()
  },
  async run() {
    window.commits = 0
    const start = performance.now()
    await handle.send('go')
    await frame()
    const wallMs = performance.now() - start
    await settle()
    return { wallMs, commits: window.commits }
  },
  check: () =>
    (handle.check?.() ?? root.textContent === expectedText(workload))
      ? 'ok'
      : `WRONG ${root.textContent.slice(-80)}`,
}
