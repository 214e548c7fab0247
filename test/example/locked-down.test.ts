import { extname } from 'node:path'
import { build } from 'vite'
import { expect, it, onTestFinished } from 'vitest'
import { handler } from '../../examples/app/agent.ts'
import { describeBrowser, launchBrowser, openPage } from '../support/browser.ts'
import { serve } from '../support/serve.ts'

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' }
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; require-trusted-types-for 'script'"

describeBrowser('the built example, on plain HTTP under a strict CSP', () => {
  it(
    'runs a tool, an approval and a form, and keeps them through a reload',
    { timeout: 180_000 },
    async () => {
      const { output } = await build({
        configFile: 'examples/app/vite.config.ts',
        logLevel: 'error',
        build: { write: false },
      })
      const server = await serve((request) => {
        const path = new URL(request.url).pathname.slice(1) || 'index.html'
        if (path === 'api/agent') return handler(request)
        const file = output.find(({ fileName }) => fileName === path)
        const headers = { 'content-type': TYPES[extname(path)], 'content-security-policy': POLICY }
        return new Response(file.code ?? file.source, { headers })
      })
      onTestFinished(server.close)
      // Loopback counts as secure, so the same server is opened under another name.
      const browser = await launchBrowser('--host-resolver-rules=MAP lan.test 127.0.0.1', '--no-proxy-server')
      onTestFinished(() => browser.close())
      const { page, errors, outside } = await openPage(browser, server.url.replace('127.0.0.1', 'lan.test'))
      expect(await page.evaluate(() => isSecureContext)).toBe(false)

      const input = page.getByRole('textbox', { name: 'Message' })
      const send = (text) => input.fill(text).then(() => input.press('Enter'))
      await send('Switch to dark mode')
      await page.locator('html.dark').waitFor()
      await send('Email me the list')
      await page.getByRole('button', { name: 'Approve' }).click()
      await send('Book a table')
      await page.getByRole('textbox', { name: 'Name' }).waitFor()
      await page.reload()
      await page.getByRole('textbox', { name: 'Name' }).waitFor()
      expect(await page.getByRole('region', { name: 'Conversation' }).textContent()).toContain(
        'Email me the list',
      )
      expect([...errors, ...outside]).toEqual([])
    },
  )
})
