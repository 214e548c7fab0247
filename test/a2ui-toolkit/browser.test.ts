import { join } from 'node:path'
import { a2uiTool } from 'runwire/a2ui/agent'
import { modelAgent } from 'runwire/model'
import { createHandler } from 'runwire/server'
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest'
import { text } from '../a2ui/helpers.ts'
import { endpoint, says } from '../model/endpoint.ts'
import { describeBrowser, launchBrowser, openPage, servePage } from '../support/browser.ts'
import { asks, renders, rendersSlowly, signUp, wrong } from './model.ts'

describeBrowser('generated UI in Chromium', () => {
  let browser, server, handler
  beforeAll(async () => {
    const api = (request) => handler(request)
    ;[browser, server] = await Promise.all([
      launchBrowser(),
      servePage(join(import.meta.dirname, 'page.tsx'), { api }),
    ])
  })
  afterAll(() => Promise.all([browser.close(), server.close()]))

  async function ask(replies) {
    const { model, requests } = await endpoint(replies)
    handler = createHandler(modelAgent({ model, tools: [a2uiTool()] }))
    const opened = await openPage(browser, server.url)
    onTestFinished(() => opened.page.close())
    await opened.page.getByRole('textbox').fill('Sign me up')
    await opened.page.keyboard.press('Enter')
    return { ...opened, requests }
  }

  it('retries, paints a form as it arrives, and sends what the person enters', async () => {
    const slow = rendersSlowly(signUp, '"components"', ' the club', '{"id":"Email"')
    const thanks = { components: [text('title', 'You are in')] }
    const { page, requests, errors } = await ask([
      asks(),
      renders(wrong),
      slow.reply,
      says('Fill it in.'),
      asks({ intent: 'update' }, 'edit'),
      renders(thanks),
      says('Welcome.'),
    ])
    await page.locator('[data-status=retrying]').getByText('2/3').waitFor()
    await vi.waitFor(() => expect(requests).toHaveLength(3), 10_000)
    slow.next()
    await page.getByText('Join', { exact: true }).waitFor()
    slow.next()
    await page.getByText('Join the club').waitFor()
    await page.getByLabel('Name').fill('Ada')
    expect(await page.getByLabel('Email').count()).toBe(0)
    slow.next()
    await page.getByRole('article').getByText('Fill it in.').waitFor()
    await page.getByLabel('Email').fill('ada@example.com')
    await page.getByRole('button', { name: 'Join' }).click()

    await page.getByRole('article').getByText('Welcome.').waitFor()
    expect(requests[4].body.messages.at(-1).content).toContain('{"name":"Ada","email":"ada@example.com"}')
    await page.getByText('You are in').waitFor()
    expect(await page.getByLabel('Name').inputValue()).toBe('Ada')
    expect(await page.locator('body').innerText()).not.toMatch(/a2ui|[{}]/i)
    expect(errors).toEqual([])
  })

  it('shows a failed surface with its errors when no attempt is valid', async () => {
    const { page } = await ask([asks(), renders(wrong), renders(wrong), renders(wrong), says('Sorry.')])
    await page.getByRole('article').getByText('Sorry.').waitFor()
    const failed = page.locator('[data-status=failed]')
    await failed.locator('summary').click()
    expect(await failed.innerText()).toMatch(
      /No valid surface was made in 3 attempts[^]*"Input" is not one of/,
    )
    expect(await page.locator('.rw-a2ui-placeholder').count()).toBe(0)
    expect(await page.locator('body').innerText()).not.toMatch(/[{}]/)
  })
})
