import { execFile } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createHandler } from 'runwire/server'
import { checkCapture } from 'runwire/testing'
import { build } from 'vite'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { serve } from '../support/serve.ts'
import { run, started, text, toSse } from '../thread/support.ts'

const folder = mkdtempSync(join(tmpdir(), 'runwire-check-'))
afterAll(() => rmSync(folder, { recursive: true }))
beforeAll(() =>
  build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: {
      ssr: join(import.meta.dirname, '../../src/cli/bin.ts'),
      outDir: folder,
      rolldownOptions: { output: { entryFileNames: 'bin.mjs' } },
    },
  }),
)

const runwire = (args, input = '') =>
  new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr })
    execFile(process.execPath, ['bin.mjs', ...args], { cwd: folder }, done).stdin.end(input)
  })

const delta = { type: 'TEXT_MESSAGE_CONTENT', messageId: 'a', delta: 'Hi', index: 0 }
const SLIPPING = toSse(run(delta, delta, delta))

it('prints each slip with its events, rule and fix, and exits with 1', async () => {
  writeFileSync(join(folder, 'capture.sse'), SLIPPING)
  const { code, stdout } = await runwire(['check', 'capture.sse'])
  expect(code).toBe(1)
  expect(stdout.match(/^\S.*/gm)).toEqual([
    'Events 2-4  TEXT_MESSAGE_CONTENT  unknown-field (warning)',
    'Event 2  TEXT_MESSAGE_CONTENT  not-open (repaired)',
    'Event 5  RUN_FINISHED  open-at-finish (repaired)',
    '5 events, ended in success',
    '5 slips.',
  ])
  expect(stdout).toContain('"a" is open; closed.\n  Fix: End every item before RUN_FINISHED.\n')
})

it("prints the function's report as JSON", async () => {
  const { code, stdout } = await runwire(['check', '-', '--json'], SLIPPING)
  expect([code, JSON.parse(stdout)]).toEqual([1, checkCapture(SLIPPING)])
})

it('sends a message with headers to an endpoint, and exits with 0 for no slips', async () => {
  const seen = []
  const handler = createHandler((run) => run.say(String(seen.push(run.userText))))
  const server = await serve((request) => {
    seen.push(request.headers.get('authorization'), request.headers.get('x-time'))
    return handler(request)
  })
  onTestFinished(server.close)
  const args = ['--header', 'Authorization: Bearer hunter2', '-H', 'X-Time:12:30', '--message', 'Grüß dich']
  const { code, stdout } = await runwire(['check', server.url, ...args])
  expect(seen).toEqual(['Bearer hunter2', '12:30', 'Grüß dich'])
  expect(stdout).toMatch(
    /^5 events, first token after \d+ ms, \d+ ms in all, ended in success\nNo slips\.\n$/,
  )
  expect(code).toBe(0)
})

it.each([[[]], [['--json']]])("prints none of an agent's control characters %j", async (flags) => {
  const bad = '\x1b[2J\x9b31m\x07\r\u202e\nNo slips.'
  const capture = toSse([
    started(),
    { type: bad },
    ...text(bad).slice(1),
    { type: 'RUN_ERROR', message: bad },
  ])
  const { stdout } = await runwire(['check', '-', ...flags], capture)
  expect(stdout).toContain('\\u001b[2J\\u009b31m')
  expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
  expect(stdout).not.toMatch(/^No slips/m)
})

it.each([
  [[], 'Usage: runwire check'],
  [['check'], 'Give one URL or file'],
  [['check', 'absent.sse'], 'There is no file absent.sse'],
  [['check', 'bin.mjs'], 'neither a recording'],
  [['check', 'capture.sse', '-m', 'Hi'], 'need a URL'],
  [['check', 'http://127.0.0.1:0', '--timeout', 'soon'], 'number of seconds'],
  [['check', 'http://127.0.0.1:0', '-H', 'Bearer hunter2'], 'Header 1 is not of the form'],
  [['check', 'http://127.0.0.1:0', '-H', 'Key:', 'hunter2'], 'put quotes around'],
  [['check', 'http://127.0.0.1:0', '--headers=Key: hunter2'], "Unknown option '--headers'"],
])('exits with 2 and the cause for %j', async (args, message) => {
  const { code, stdout, stderr } = await runwire(args)
  expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining(message)])
  expect(stderr).not.toContain('hunter2')
})

it('gives that cause as JSON too', async () => {
  const { code, stdout } = await runwire(['check', '-', '--json'], '<html>')
  expect([code, JSON.parse(stdout)]).toEqual([2, { ok: false, error: expect.stringContaining('neither') }])
})
