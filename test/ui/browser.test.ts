import { fileURLToPath } from 'node:url'
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest'
import { describeBrowser, launchBrowser, openPage, servePage } from '../support/browser.ts'
import { serve } from '../support/serve.ts'

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="300"/>'
const picture = () => new Response(PICTURE, { headers: { 'content-type': 'image/svg+xml' } })

describeBrowser('<Chat> in Chromium, under a strict CSP', () => {
  let browser, server, page, errors, sendPicture

  beforeAll(async () => {
    browser = await launchBrowser()
    server = await servePage(fileURLToPath(new URL('page.tsx', import.meta.url)), {
      api: () => new Promise((resolve) => (sendPicture = () => resolve(picture()))),
      headers: { 'content-security-policy': "default-src 'self'; img-src 'self' data: http://127.0.0.1:*" },
    })
  })
  afterEach(async () => {
    await page.close()
    expect(errors).toEqual([])
  })
  afterAll(() => Promise.all([browser?.close(), server?.close()]))

  async function draw(makeRuns, options = {}, pageOptions = {}) {
    ;({ page, errors } = await openPage(browser, server.url, pageOptions))
    await page.evaluate(`drawChat(${makeRuns}, ${JSON.stringify(options)})`)
  }
  const input = () => page.getByRole('textbox', { name: 'Message' })
  const list = () => page.locator('.rw-scroll')
  const jumpButton = () => page.getByRole('button', { name: 'Jump to the latest message' })
  const send = (text) =>
    input()
      .fill(text)
      .then(() => input().press('Enter'))
  const see = (text) => expect.poll(() => list().textContent()).toContain(text)
  const gap = () =>
    list().evaluate((element) => element.scrollHeight - element.scrollTop - element.clientHeight)
  const atEnd = () => expect.poll(gap).toBeLessThan(2)
  const topOf = async (text) => (await page.getByText(text, { exact: true }).boundingBox()).y
  const frames = (count) =>
    page.evaluate(async (left) => {
      while (left--) await new Promise(requestAnimationFrame)
    }, count)
  const grow = async () => {
    const before = await list().evaluate((element) => element.scrollHeight)
    await expect.poll(() => list().evaluate((element) => element.scrollHeight)).toBeGreaterThan(before + 200)
  }
  /** Smooth scrolling has ended. */
  const atRest = () =>
    expect
      .poll(async () => {
        const before = await list().evaluate((element) => element.scrollTop)
        await frames(8)
        return before === (await list().evaluate((element) => element.scrollTop))
      })
      .toBe(true)

  describe('R4 scrolling', () => {
    const endless = () => ['Line\n\n'.repeat(5000), 'Next']

    it.each([
      [
        'the wheel',
        () =>
          list()
            .hover()
            .then(() => page.mouse.wheel(0, -300)),
      ],
      ['the keyboard', () => list().press('PageUp')],
      ['the scroll bar', () => list().evaluate((element) => element.scrollBy(0, -300))],
    ])(
      'follows a reply until the person scrolls up with %s, and again after the jump button',
      async (_name, scrollUp) => {
        await draw(endless, { turns: 20, delayMs: 10 }, { deviceScaleFactor: 1.1 })
        await send('Go')
        await grow()
        await atEnd()
        await scrollUp()
        await jumpButton().waitFor()
        await atRest()
        const top = await topOf('Message 19')
        await grow()
        expect(await topOf('Message 19')).toBe(top)

        await jumpButton().click()
        await grow()
        await atEnd()
        expect(await jumpButton().count()).toBe(0)
      },
    )

    it('comes back for a new message that first waits for the lock of its storage', async () => {
      await draw(() => ['Next'], { turns: 20, stored: true })
      await page.waitForFunction(() => window.thread.getSnapshot().status === 'ready')
      await atEnd()
      await list().evaluate((element) => element.scrollBy(0, -600))
      await jumpButton().waitFor()
      await send('More')
      await see('Next')
      await atEnd()
    })

    it('stays put when an image loads above or a card opens, and comes back for a new message', async () => {
      await draw(({ callTool }) => [
        [
          '![](/api/a.svg)',
          'Line\n\n'.repeat(20),
          'Mark',
          callTool('look', { a: 1 }, { result: 1 }),
          'Line\n\n'.repeat(10),
        ],
        'Next',
      ])
      await send('Go')
      await page.getByRole('button', { name: 'Regenerate' }).waitFor()
      await atEnd()
      await page
        .getByText('Mark', { exact: true })
        .evaluate((element) => element.scrollIntoView({ block: 'center' }))
      await jumpButton().waitFor()
      const top = await topOf('Mark')
      sendPicture()
      await expect.poll(() => page.locator('img').evaluate((image) => image.height)).toBe(300)
      await page.getByText('Look', { exact: true }).click()
      await see('Arguments')
      await frames(3)
      expect(Math.abs((await topOf('Mark')) - top)).toBeLessThan(1)
      await send('More')
      await see('Next')
      await atEnd()
    })

    it('keeps a card that the person opens at the end of a finished reply under their pointer', async () => {
      await draw(({ callTool }) => [callTool('look', { rows: [1, 2, 3, 4, 5, 6] }, { result: 1 })], {
        turns: 20,
      })
      await send('Go')
      await page.locator('.rw-tool[data-state=complete]').waitFor()
      await frames(5)
      const top = await topOf('Look')
      await page.getByText('Look', { exact: true }).click()
      await see('Arguments')
      await frames(3)
      expect(await topOf('Look')).toBe(top)
    })

    it('opens a long thread at its end, and adds earlier turns with no jump', async () => {
      await draw(() => [], { turns: 2000 })
      await see('Message 1999')
      await atEnd()
      const top = await page.getByText('Message 1970', { exact: true }).evaluate((element) => {
        element.closest('.rw-scroll').scrollTop = 0
        return element.getBoundingClientRect().top
      })
      await see('Message 1940')
      await frames(3)
      expect(Math.abs((await topOf('Message 1970')) - top)).toBeLessThan(1)
      expect(await page.locator('article').count()).toBe(60)
    })

    it('stays at the end as the message box grows', async () => {
      await draw(() => [], { turns: 20 })
      const { height } = await input().boundingBox()
      await input().fill('1\n2\n3\n4')
      expect((await input().boundingBox()).height).toBeGreaterThan(height * 2)
      await atEnd()
    })
  })

  it('R6 requests an image from another origin only after a click, and with no referrer', async () => {
    const requests = []
    const other = await serve((request) => {
      requests.push([new URL(request.url).search, request.headers.get('referer')])
      return picture()
    })
    const reply = `![Chart](${other.url}/a.svg?secret) <img src="${other.url}/b.svg?html"> End`
    await draw(`() => [${JSON.stringify(reply)}]`, { delayMs: 5 })
    await send('Go')
    await see('End')
    expect(requests).toEqual([])
    await page.getByRole('button', { name: /Load image/ }).click()
    await expect.poll(() => requests).toEqual([['?secret', null]])
    await other.close()
  })

  it("R5 sends nothing on the Enter that confirms an input method's text", async () => {
    await draw(() => ['Ok'])
    await input().focus()
    const session = await page.context().newCDPSession(page)
    await session.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 })
    await session.send('Input.dispatchKeyEvent', {
      type: 'rawKeyDown',
      key: 'Enter',
      windowsVirtualKeyCode: 229,
    })
    await session.send('Input.insertText', { text: '日本' })
    expect(await input().inputValue()).toBe('日本')
    await input().press('Enter')
    await see('日本Ok')
  })

  it('leaves the spinner of a running tool to the compositor', async () => {
    await draw(({ callTool }) => [callTool('work', {})])
    await page.evaluate(
      "thread.addTool({ name: 'work', description: '', execute: () => new Promise(() => {}) })",
    )
    await send('Go')
    await page.locator('.rw-tool[data-state=running] [data-icon=running]').waitFor()
    const devtools = await page.context().newCDPSession(page)
    await devtools.send('Performance.enable')
    const restyles = async () =>
      (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'RecalcStyleCount')
        .value
    await expect
      .poll(
        async () => {
          const before = await restyles()
          await page.waitForTimeout(300)
          return (await restyles()) - before
        },
        { timeout: 4000 },
      )
      .toBeLessThan(3)
  })

  it('copies on a page with no clipboard API, as on plain HTTP', async () => {
    await draw(() => [], { turns: 2 })
    await page.evaluate(() => Object.defineProperty(navigator, 'clipboard', { value: undefined }))
    await page.getByRole('button', { name: 'Copy' }).last().click()
    await page.getByRole('button', { name: 'Copied' }).waitFor()
    await input().press('ControlOrMeta+v')
    expect(await input().inputValue()).toBe('Message 1')
  })

  it('fetches the A2UI renderer only when a surface appears', async () => {
    await draw(({ callTool }) => {
      const catalogId = 'https://a2ui.org/specification/v0_9/basic_catalog.json'
      const components = [{ id: 'root', component: 'Text', text: 'Drawn' }]
      const operations = [
        { version: 'v0.9', createSurface: { surfaceId: 's', catalogId } },
        { version: 'v0.9', updateComponents: { surfaceId: 's', components } },
      ]
      return ['Plain', callTool('render_a2ui', {}, { result: { a2ui_operations: operations } })]
    })
    const fetched = () =>
      page.evaluate(() =>
        performance.getEntriesByType('resource').some(({ name }) => name.includes('surfaces')),
      )
    await send('One')
    await see('Plain')
    expect(await fetched()).toBe(false)
    await send('Two')
    await see('TwoDrawn')
    expect(await fetched()).toBe(true)
  })

  it('keeps the question when its form cannot be downloaded, and tries again', async () => {
    await draw(({ interrupt }) => [
      interrupt({ message: 'Which city?', responseSchema: { type: 'string' } }),
      'Thanks',
    ])
    await page.route('**/schema-form*', (route) => route.abort(), { times: 1 })
    await send('Hi')
    await see('Which city?This part could not be downloaded.')
    expect(await page.getByRole('form').getByRole('button').allTextContents()).toEqual([
      'Try again',
      'Cancel',
    ])
    await page.getByRole('button', { name: 'Try again' }).click()
    await page.getByLabel('Answer').fill('Porto')
    await page.getByRole('button', { name: 'Submit' }).click()
    await see('Thanks')
    expect(await page.evaluate('transport.requests[1].resume[0].payload')).toBe('Porto')
    expect(errors.splice(0)).toEqual([expect.stringContaining('Failed to load resource')])
  })

  it('has no rule outside its layer, and none that styles the host page', async () => {
    await draw(() => [])
    const leaks = await page.evaluate(() => {
      const top = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules])
      const flatten = (rule) => (rule.selectorText ? [rule] : [...(rule.cssRules ?? [])].flatMap(flatten))
      const rules = top.flatMap(flatten)
      const styling = rules.filter((rule) => [...rule.style].some((name) => !name.startsWith('--rw-')))
      const selectors = styling.flatMap((rule) => rule.selectorText.split(/,(?![^(]*\))/))
      return {
        unlayered: top.filter((rule) => rule.name !== 'runwire').map((rule) => rule.cssText),
        unscoped: selectors.filter((selector) => !selector.includes('.rw-')),
        checked: selectors.length > 100,
      }
    })
    expect(leaks).toEqual({ unlayered: [], unscoped: [], checked: true })
  })
})
