import { join } from 'node:path'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { createHandler, memoryRunLog } from 'runwire/server'
import { aborted, gate } from '../server/support.ts'
import { describeBrowser, launchBrowser, openPage, servePage } from '../support/browser.ts'
import { serve } from '../support/serve.ts'

describeBrowser('in Chromium', () => {
  let browser, site, page
  beforeAll(async () => {
    browser = await launchBrowser()
    site = await servePage(join(import.meta.dirname, 'page.ts'))
    page = (await openPage(browser, site.url)).page
  })
  afterAll(() => Promise.all([browser.close(), site.close()]))

  it('a page rejoins a run on another origin after its socket is cut, and stops it', async () => {
    const [more, stopped] = [gate(), gate()]
    async function agent(run) {
      const text = run.openText()
      await text.write('one ')
      await more.opened
      await text.write('two')
      await aborted(run.signal).then(stopped.open)
    }
    const api = await serve(
      createHandler(agent, {
        runLog: memoryRunLog({ graceMs: Infinity }),
        cors: { origins: [site.url] },
        authorize: ({ headers }) => headers.get('authorization'),
      }),
    )
    onTestFinished(api.close)
    await page.evaluate((url) => {
      window.thread = createThread({ transport: httpTransport({ url, headers: { authorization: 'ada' } }) })
      void thread.sendMessage('Hi')
    }, api.url)
    const text = () => page.evaluate(() => thread.getSnapshot().messages[1]?.content)

    await expect.poll(text).toBe('one ')
    api.server.closeAllConnections()
    more.open()
    await expect.poll(text).toBe('one two')
    await page.evaluate(() => thread.stop())
    await stopped.opened
  })

  it('the handler and its run log need nothing but web APIs', async () => {
    const snapshot = await page.evaluate(async () => {
      const agent = (run) => Promise.all([run.say('Hello'), run.setState({ n: 1 })])
      const handler = window.createHandler(agent, { runLog: window.memoryRunLog() })
      const fetch = (url, init) => handler(new Request(url, init))
      const local = createThread({ transport: httpTransport({ url: '/', fetch }) })
      await local.run()
      const { status, state, messages } = local.getSnapshot()
      return { status, state, messages }
    })
    expect(snapshot).toMatchObject({ status: 'ready', state: { n: 1 }, messages: [{ content: 'Hello' }] })
  })
})
