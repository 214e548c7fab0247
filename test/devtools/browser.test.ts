import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createThread } from 'runwire'
import { checkCapture, replayTransport } from 'runwire/testing'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { describeBrowser, launchBrowser, openPage, servePage } from '../support/browser.ts'
import { call, finished, result, run, started, text } from '../thread/support.ts'

describeBrowser('the inspector in a browser', () => {
  let browser, server
  beforeAll(async () => {
    const headers = { 'content-security-policy': "default-src 'self'; img-src data:" }
    ;[browser, server] = await Promise.all([
      launchBrowser(),
      servePage(join(import.meta.dirname, 'page.tsx'), { headers }),
    ])
  })
  afterAll(() => Promise.all([browser.close(), server.close()]))

  async function open(events, query = '') {
    const { page, errors } = await openPage(browser, `${server.url}/${query}`)
    onTestFinished(async () => {
      await page.close()
      expect(errors).toEqual([])
    })
    await page.getByText('No runs yet').waitFor()
    await page.evaluate((json) => window.play(JSON.parse(json), 2000), JSON.stringify(events))
    await page.getByText('success', { exact: true }).waitFor()
    return { page, rows: page.getByRole('listbox').getByRole('option') }
  }

  async function exported(page) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Export' }).click(),
    ])
    return readFileSync(await download.path(), 'utf8')
  }

  function longReply(events) {
    const [start, end] = text('a')
    const delta = (_, index) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId: 'a', delta: `w${index + 3} ` })
    return [started(), start, ...Array.from({ length: events - 4 }, delta), end, finished()]
  }

  it('exports a recording that replays to the same thread', async () => {
    const events = run(
      { type: 'STATE_SNAPSHOT', snapshot: { n: 1 } },
      call('c', 'search', ['{"q":', '1}'], 'p'),
      result('c', 'Found'),
      text('a', 'Hel', 'lo').slice(1),
    )
    const { page } = await open(events)
    const shown = await page.evaluate(() => {
      const { messages, state, diagnostics } = window.thread.getSnapshot()
      return { messages: messages.slice(1), state, diagnostics }
    })
    const recording = await exported(page)
    const thread = createThread({ transport: replayTransport(recording) })
    await thread.run()
    expect(thread.getSnapshot()).toMatchObject(shown)
    expect(checkCapture(recording).slips).toMatchObject([{ eventNumber: 8, code: 'not-open' }])
  })

  it('reaches any of 100,000 events by scroll, key and filter, with a screenful of rows', async () => {
    const { page, rows } = await open(longReply(100_000))
    expect(await rows.nth(2).innerText()).toContain('×99,996')

    await page.getByLabel('Group deltas').uncheck()
    await expect.poll(() => rows.last().innerText()).toMatch(/^100000\sRUN_FINISHED/)
    await page.getByRole('listbox').evaluate((list) => (list.scrollTop = list.scrollHeight / 2))
    await rows.filter({ hasText: 'w50003' }).click()
    expect(await rows.count()).toBeLessThan(50)

    const detail = page.getByRole('region', { name: 'Selected event' })
    await page.keyboard.press('ArrowDown')
    await expect.poll(() => detail.innerText()).toContain('w50004')
    await page.keyboard.press('Home')
    await expect.poll(() => rows.first().innerText()).toMatch(/^1\sRUN_STARTED/)

    await page.getByRole('searchbox').fill('w77777')
    await expect.poll(() => rows.allInnerTexts()).toEqual([expect.stringMatching(/^77777\s/)])
  })

  it('follows the newest event until the person scrolls up', async () => {
    const { page, rows } = await open(run())
    await page.getByLabel('Group deltas').uncheck()
    await page.evaluate((events) => void window.play(events, 1), longReply(5000))
    const number = async (row) => parseInt(await row.innerText())
    await expect.poll(() => number(rows.first())).toBeGreaterThan(30)
    await page.getByRole('listbox').hover()
    await page.mouse.wheel(0, -100_000)
    await expect.poll(() => number(rows.first())).toBe(1)
    const count = async () => Number(await rows.first().getAttribute('aria-setsize'))
    await expect.poll(count).toBeGreaterThan((await count()) + 20)
    expect(await number(rows.first())).toBe(1)
  })

  it('keeps the picked row in view when a narrow panel opens its details', async () => {
    const { page, rows } = await open(longReply(100))
    await page.setViewportSize({ width: 480, height: 700 })
    await page.getByLabel('Group deltas').uncheck()
    const picked = rows.filter({ hasText: 'w98' })
    await picked.click()
    const detail = await page.getByRole('region', { name: 'Selected event' }).boundingBox()
    await expect.poll(async () => (await picked.boundingBox()).y).toBeLessThan(detail.y - 20)
  })

  it('drops the oldest events past maxBytes, and says so, in the export too', async () => {
    const { page } = await open(longReply(20_000), '?maxBytes=200000')
    await page.getByText('were dropped').waitFor()
    const recording = await exported(page)
    expect(recording.length).toBeLessThan(200_000)
    expect(recording).toContain('w19998 ')
    const { ok, notes } = checkCapture(recording)
    expect([ok, notes[0].code]).toEqual([true, 'partial-capture'])
  })
})
