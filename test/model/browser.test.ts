import { fileURLToPath } from 'node:url'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { describeBrowser, launchBrowser, openPage, servePage } from '../support/browser.ts'
import { calls, says } from './endpoint.ts'

describeBrowser('a model agent in a page', () => {
  const paths = []
  let browser, site

  async function api(request) {
    paths.push(new URL(request.url).pathname)
    const last = (await request.json()).messages.at(-1)
    if (last.content === 'Move')
      return new Response(null, { status: 307, headers: { location: '/api/moved' } })
    return new Response(last.role === 'tool' ? says(`${last.content}!`) : calls(['a', 'pay']))
  }

  beforeAll(async () => {
    const headers = { 'content-security-policy': "default-src 'self' data:" }
    site = await servePage(fileURLToPath(new URL('page.ts', import.meta.url)), { api, headers })
    browser = await launchBrowser()
  })
  afterAll(() => Promise.all([browser?.close(), site?.close()]))

  it('runs an approved tool with no crypto.subtle, under a strict CSP', async () => {
    const { page, errors } = await openPage(browser, site.url)
    const seen = await page.evaluate(async () => {
      const { thread } = window
      await thread.sendMessage('Pay')
      await thread.answer(thread.getSnapshot().interrupts[0].id, { status: 'resolved' })
      return [typeof crypto.subtle, thread.getSnapshot().messages.at(-1).content]
    })
    expect([seen, errors]).toEqual([['undefined', 'Paid!'], []])
  })

  it('follows no redirect', async () => {
    const { page } = await openPage(browser, site.url)
    const message = await page.evaluate(
      async () => (await window.thread.sendMessage('Move')).outcome.error.message,
    )
    expect(message).toMatch(/Redirects are not followed/)
    expect(paths).not.toContain('/api/moved')
  })
})
