import { execFile } from 'node:child_process'
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, expect } from 'vitest'
import { launchBrowser, openPage } from '../support/browser.ts'

// Without what npm and Vitest set for this checkout, as in a stranger's shell.
export const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|VITEST|NODE_ENV)/.test(name)),
  ),
  NEXT_TELEMETRY_DISABLED: '1',
}

/** Runs a program and gives what it printed. A failure's message has that too. */
export const sh = (cwd, command, ...args) =>
  promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 24 }).then(
    ({ stdout }) => stdout,
    (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
  )

/** A folder outside the checkout, removed after the file's tests. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'runwire-'))
  afterAll(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** Builds and packs a copy of the checkout, so that its own `dist/` is left alone. */
export async function pack(folder) {
  const copy = join(folder, 'checkout')
  for (const name of [
    'src',
    'package.json',
    'README.md',
    'CHANGELOG.md',
    'LICENSE',
    'vite.config.ts',
    'tsconfig.json',
    'tsconfig.build.json',
  ]) {
    cpSync(name, join(copy, name), { recursive: true })
  }
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'))
  return join(copy, (await sh(copy, 'npm', 'pack', '--silent')).trim().split('\n').at(-1))
}

/** A new project with these files and packages. */
export async function project(folder, files, ...packages) {
  for (const [name, text] of Object.entries({ 'package.json': '{ "type": "module" }', ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  await sh(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages)
  expect(existsSync(join(folder, 'node_modules/runwire/dist/index.js'))).toBe(true)
  return folder
}

/** The README's samples, by the file name in their first line. */
export const readme = Object.fromEntries(
  [...readFileSync('README.md', 'utf8').matchAll(/^```tsx?\n\/\/ (\S+)\n([^]*?)^```/gm)].map(
    ([, name, code]) => [name, code],
  ),
)

/** A script that holds a conversation with no React, and prints the reply. */
export const SCRIPT = `
import { createThread } from 'runwire'
import { localTransport } from 'runwire/server'
const thread = createThread({ transport: localTransport((run) => run.say('You said: ' + run.userText)) })
await thread.sendMessage('Hi')
console.log(thread.getSnapshot().messages[1].content)`

/** Sends a message in the README's chat, and expects its agent's reply and a clean console. */
export async function converse(url) {
  const browser = await launchBrowser()
  try {
    const { page, errors } = await openPage(browser, url)
    await page.waitForLoadState('networkidle')
    await page.getByRole('textbox').fill('Hello')
    await page.keyboard.press('Enter')
    await page.locator('.rw-markdown', { hasText: 'You said: Hello' }).waitFor()
    expect(await page.locator('.rw-chat').evaluate((chat) => getComputedStyle(chat).display)).not.toBe(
      'block',
    )
    expect(errors).toEqual([])
  } finally {
    await browser.close()
  }
}
