import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import axe from 'axe-core'
import { createHandler } from 'runwire/server'
import { createServer } from 'vite'
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest'
import { readStore } from '../storage/read-store.ts'
import { describeBrowser, launchBrowser, openPage } from '../support/browser.ts'
import { serve } from '../support/serve.ts'

describeBrowser('the example app', () => {
  let browser, cacheDir, app, opened

  /** What `npm start` runs, on a free port. */
  async function start() {
    const server = await createServer({
      configFile: 'examples/app/vite.config.ts',
      cacheDir,
      logLevel: 'silent',
      server: { port: 0, watch: null },
    })
    return server.listen()
  }

  async function open(server = app) {
    opened = await openPage(browser, server.resolvedUrls.local[0])
    const { page } = opened
    const input = page.getByRole('textbox', { name: 'Message' })
    const list = page.getByRole('region', { name: 'Conversation' })
    return {
      page,
      list,
      send: (text) => input.fill(text).then(() => input.press('Enter')),
      press: (name) => page.getByRole('button', { name, exact: true }).click(),
      see: (text) => expect.poll(() => list.textContent()).toContain(text),
    }
  }

  beforeAll(async () => {
    cacheDir = await mkdtemp(join(tmpdir(), 'runwire-example-'))
    ;[browser, app] = await Promise.all([launchBrowser(), start()])
  })

  afterEach(async () => {
    await opened.page.close()
    expect([...opened.errors, ...opened.outside]).toEqual([])
  })

  afterAll(async () => {
    await Promise.all([browser?.close(), app?.close()])
    await rm(cacheDir, { recursive: true, force: true })
  })

  it('streams a reply, and Stop keeps what had come', async () => {
    const { page, list, send, see } = await open()
    expect(await page.getByRole('banner').textContent()).toContain('Scripted agent')
    // In the page, so that a slow machine cannot let the reply finish before the click.
    await list.evaluate((element) => {
      new MutationObserver(() => {
        if (element.textContent.includes('I am a script'))
          document.querySelector('[aria-label=Stop]')?.click()
      }).observe(element, { childList: true, characterData: true, subtree: true })
    })
    await send('Hello')
    await see('This reply was stopped.')
    await see('I am a script')
    expect(await list.textContent()).not.toContain('npm start')
  })

  it('runs a frontend tool', async () => {
    const { page, press, see } = await open()
    await press('Switch to dark mode')
    await see('That tool ran in your page')
    expect(await page.locator('html').getAttribute('class')).toBe('dark')
  })

  it('asks for approval, and hears the answer', async () => {
    const { send, press, see } = await open()
    await send('Email me the list')
    await see('Passport, Phone charger')
    await press('Deny')
    await see('I will not send it.')
    await send('Email it after all')
    await press('Approve')
    await see('A real agent would send it now.')
    await send('Email it again')
    await see('Send this email?')
    await send('Plan the weekend instead')
    await see('Dinner in Belém')
  })

  it('lets the person and the agent edit one list at once', async () => {
    const { page, send, see } = await open()
    await page.getByLabel('Add an item').fill('Hat')
    await page.keyboard.press('Enter')
    await send('What should I pack?')
    await page.getByLabel('Walking shoes').check()
    await see('You have 5 things left')
    expect(await page.locator('.packing li').allTextContents()).toEqual([
      'Passport',
      'Phone charger',
      'Hat',
      'Walking shoes',
      'Sun cream',
      'Rain jacket',
    ])
    expect(await page.getByLabel('Walking shoes').isChecked()).toBe(true)
  })

  it('draws an A2UI form that reaches the agent, with no axe violation', async () => {
    const { page, send, press, see } = await open()
    await send('Book a table')
    await page.getByRole('textbox', { name: 'Name' }).fill('Guest')
    await page.evaluate(axe.source)
    expect((await page.evaluate(() => window.axe.run())).violations.map(({ id }) => id)).toEqual([])
    await press('Book')
    await see('Your table for 2 is booked.')
  })

  it('keeps threads through a switch and a reload in the middle of a reply', async () => {
    const { page, list, send, press, see } = await open()
    await send('Plan a weekend in Lisbon')
    await page.getByRole('navigation').getByText('Plan a weekend in Lisbon').waitFor()
    await press('New conversation')
    await see('How can I help?')
    await send('Hello')
    await expect.poll(() => page.evaluate(readStore, ['runwire-example', 'parts'])).toContain('I am a')
    await page.reload()
    await see('npm start')
    expect((await list.textContent()).match(/I am a script/g)).toHaveLength(1)
    await page.getByRole('navigation').getByText('Plan a weekend in Lisbon').click()
    await see('Dinner in Belém')
  })

  it('talks to the agent at AGENT_URL, and Stop reaches it', async () => {
    const seen = {}
    const handler = createHandler(async (run) => {
      seen.signal = run.signal
      await run.setState({ other: true })
      await run.say('From my own agent')
      await new Promise((resolve) => run.signal.addEventListener('abort', resolve))
    })
    const own = await serve((request) => {
      seen.url = request.url
      return handler(request)
    })
    vi.stubEnv('AGENT_URL', `${own.url}/my/agent?v=1`)
    const proxied = await start().finally(vi.unstubAllEnvs)
    try {
      const { page, send, press, see } = await open(proxied)
      await send('Hi')
      await see('From my own agent')
      await press('Stop')
      await expect.poll(() => seen.signal.aborted).toBe(true)
      expect(seen.url).toBe(`${own.url}/my/agent?v=1`)
      expect(await page.getByRole('banner').textContent()).not.toContain('Scripted')
    } finally {
      await opened.page.close()
      await Promise.all([proxied.close(), own.close()])
    }
  })
})
