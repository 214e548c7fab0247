import { fork } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build } from 'vite'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { createThread, httpTransport } from 'runwire'
import { sourceAlias } from '../../source-alias.ts'
import { describeRedis } from './redis.ts'

describeRedis('two server processes on one Redis', (redis) => {
  let outDir
  beforeAll(async () => {
    outDir = await mkdtemp(join(tmpdir(), 'runwire-'))
    await build({
      configFile: false,
      logLevel: 'error',
      resolve: { alias: sourceAlias },
      ssr: { noExternal: true },
      build: {
        ssr: join(import.meta.dirname, 'server-process.ts'),
        outDir,
        rolldownOptions: { output: { entryFileNames: 'server.mjs', chunkFileNames: '[name].mjs' } },
      },
    })
  })
  afterAll(() => rm(outDir, { recursive: true }))

  async function startServer(leaseMs = 60_000) {
    const child = fork(join(outDir, 'server.mjs'), [redis.port, leaseMs], { execArgv: [] })
    onTestFinished(() => void child.kill('SIGKILL'))
    const [url] = await once(child, 'message')
    const heard = []
    child.on('message', (message) => heard.push(message))
    return { child, url, heard }
  }

  /** A reply begun on A, by a client whose every later request goes to B. */
  async function begin(leaseMs) {
    const [a, b] = await Promise.all([startServer(leaseMs), startServer(leaseMs)])
    const toA = new AbortController()
    const balance = (_, init) =>
      init.method === 'POST' ? fetch(a.url, { ...init, signal: toA.signal }) : fetch(b.url, init)
    const thread = createThread({ transport: httpTransport({ url: '/', fetch: balance }) })
    const done = thread.sendMessage('Hi')
    const text = () => thread.getSnapshot().messages[1]?.content
    await expect.poll(text).toBe('one ')
    return { a, b, thread, done, text, cut: () => toA.abort() }
  }

  it('start on A, rejoin on B', async () => {
    const { a, b, done, text, cut } = await begin()
    cut()
    a.child.send('more')
    expect((await done).outcome.type).toBe('success')
    expect([text(), a.heard, b.heard]).toEqual(['one two', ['started'], []])
  })

  it('start on A, stop from B', async () => {
    const { a, thread } = await begin()
    thread.stop()
    await expect.poll(() => a.heard).toEqual(['started', 'aborted'])
  })

  it('kill A, and the client gets an error with its text intact', async () => {
    const { a, thread, done, text } = await begin(1500)
    a.child.kill('SIGKILL')
    await done
    expect(thread.getSnapshot().error).toMatchObject({ agentCode: 'SERVER_LOST', retryable: true })
    expect(text()).toBe('one ')
  })

  it('a server that was given up for dead cannot carry on when it wakes', async () => {
    const { a, thread, done, cut } = await begin(1500)
    a.child.kill('SIGSTOP')
    cut()
    await done
    expect(thread.getSnapshot().error.agentCode).toBe('SERVER_LOST')
    a.child.kill('SIGCONT')
    await expect.poll(() => a.heard).toContain('aborted')
  })

  it('a claim is good on one of them only', async () => {
    const servers = await Promise.all([startServer(), startServer()])
    const runs = servers.map(({ url }) =>
      createThread({ transport: httpTransport({ url }) }).sendMessage('claim'),
    )
    expect(new Set((await Promise.all(runs)).map(({ result }) => result))).toEqual(new Set([true, false]))
  })
})
