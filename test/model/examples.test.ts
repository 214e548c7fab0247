import { execFile, execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { LLMock } from '@copilotkit/aimock'
import { build } from 'vite'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { agentFromEnv } from '../../examples/app/model.ts'
import { sourceAlias } from '../../source-alias.ts'
import { describeIf, onPath } from '../support/needs.ts'
import { runRaw } from './chat.ts'
import { user } from './endpoint.ts'

const mock = new LLMock({ host: '127.0.0.1', port: 0, strict: true })
const envFor = (protocol) => ({
  RUNWIRE_BASE_URL: `${mock.url}/v1`,
  RUNWIRE_MODEL: 'm',
  RUNWIRE_PROTOCOL: protocol,
})

beforeAll(async () => {
  const sawDiff = ({ messages }) =>
    messages.at(-1).role === 'tool' && messages.at(-1).content.includes('+Hello')
  mock.on({ predicate: sawDiff }, { content: 'Add a greeting\n\nIt was missing.' })
  mock.onMessage('greeting.txt', { toolCalls: [{ name: 'read_diff', arguments: '{}' }] })
  mock.onMessage('ping', { content: 'pong' })
  await mock.start()
})
afterAll(() => mock.stop())

it.each(['openai', 'anthropic'])(
  'the app has an agent on %s only when the environment names one',
  async (protocol) => {
    expect(agentFromEnv({}, {})).toBeUndefined()
    const events = await runRaw(agentFromEnv({}, envFor(protocol)), { messages: [user('ping')] })
    expect(events).toContainEqual(expect.objectContaining({ type: 'TEXT_MESSAGE_CONTENT', delta: 'pong' }))
  },
)

describeIf(onPath('git'), 'install git')('the commit-message writer', () => {
  let folder
  // A run from a git hook inherits variables that name the outer repository.
  const env = { PATH: process.env.PATH }
  const run = (more) =>
    promisify(execFile)(process.execPath, ['out/main.mjs'], { cwd: folder, env: { ...env, ...more } })

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'runwire-commit-'))
    // Bundled from source, since dist/ may be older.
    await build({
      configFile: false,
      logLevel: 'error',
      resolve: { alias: sourceAlias },
      ssr: { noExternal: true },
      build: {
        ssr: fileURLToPath(new URL('../../examples/commit-message/commit-message.mjs', import.meta.url)),
        outDir: join(folder, 'out'),
        emptyOutDir: false,
        rolldownOptions: { output: { entryFileNames: 'main.mjs', chunkFileNames: '[name]-[hash].mjs' } },
      },
    })
    writeFileSync(join(folder, 'greeting.txt'), 'Hello\n')
    for (const args of [['init'], ['add', 'greeting.txt']])
      execFileSync('git', args, { cwd: folder, env, stdio: 'ignore' })
  })
  afterAll(() => rmSync(folder, { recursive: true }))

  it.each(['openai', 'anthropic'])('reads the diff and prints a message, on %s', async (protocol) => {
    expect(await run(envFor(protocol))).toEqual({ stdout: 'Add a greeting\n\nIt was missing.\n', stderr: '' })
  })

  it('says what to set', async () => {
    await expect(run({})).rejects.toMatchObject({
      code: 1,
      stderr: 'Set RUNWIRE_BASE_URL and RUNWIRE_MODEL.\n',
    })
  })
})
