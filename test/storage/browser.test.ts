import { fileURLToPath } from 'node:url'
import { createHandler, memoryRunLog } from 'runwire/server'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { describeBrowser, launchBrowser, openPage, servePage } from '../support/browser.ts'
import { readStore } from './read-store.ts'
import { deferred } from './support.ts'

const CATALOG = 'https://a2ui.org/specification/v0_9/catalogs/basic/catalog.json'
const SURFACE = [
  { version: 'v0.9', createSurface: { surfaceId: 's', catalogId: CATALOG } },
  {
    version: 'v0.9',
    updateComponents: {
      surfaceId: 's',
      components: [
        { id: 'root', component: 'Button', child: 'label', action: { event: { name: 'book' } } },
        { id: 'label', component: 'Text', text: 'Book it' },
      ],
    },
  },
]

describeBrowser('conversations in Chromium', () => {
  let browser, site, context
  /** Every run of the agent, every tool call, and the promise that slow ones wait for. */
  let runs, toolCalls, go, problems

  async function agent(run) {
    runs.push(run)
    const last = run.input.messages.at(-1)
    if (run.input.resume.length > 0) return run.say(`Answer: ${run.input.resume[0].status}`)
    if (last.role === 'tool') return run.say(`Tool said ${last.content}`)
    const words = run.userText
    if (words === 'work' || words === 'guarded') return run.callTool(words, {})
    if (words === 'ask') return run.interrupt({ reason: 'confirm', message: 'Shall I?' })
    if (words === 'activity') return run.activity('a2ui-surface', { a2ui_operations: SURFACE })
    if (words === 'result') return run.callTool('draw', {}, { execute: () => ({ a2ui_operations: SURFACE }) })
    if (!words.startsWith('slow')) return run.say(`Echo ${words}`)
    const reply = run.openText()
    await reply.write('One, two, ')
    await go
    await reply.write('three.')
    reply.end()
  }

  beforeAll(async () => {
    const authorize = (request) => ({ id: request.headers.get('user') })
    const handler = createHandler(agent, { runLog: memoryRunLog(), authorize })
    async function api(request) {
      if (!request.url.endsWith('/tool')) return handler(request)
      toolCalls.push(request)
      await go
      return new Response('done')
    }
    site = await servePage(fileURLToPath(new URL('page.tsx', import.meta.url)), { api })
    browser = await launchBrowser()
  })
  afterAll(() => Promise.all([browser?.close(), site?.close()]))

  beforeEach(async () => {
    ;[runs, toolCalls, go, problems] = [[], [], deferred(), []]
    context = await browser.newContext()
  })
  afterEach(async () => {
    go.resolve()
    await context.close()
    expect(problems.flat()).toEqual([])
  })

  async function openTab() {
    const { page, errors, outside } = await openPage(context, site.url)
    problems.push(errors, outside)
    const button = (name) => page.getByRole('button', { name, exact: true })
    const input = page.getByRole('textbox', { name: 'Message' })
    const text = () => page.getByRole('region', { name: 'Conversation' }).innerText()
    return {
      page,
      button,
      input,
      text,
      titles: () => page.locator('.rw-thread-open > span:first-child').allInnerTexts(),
      see: (words) => expect.poll(text).toContain(words),
      idle: () => button('Stop').waitFor({ state: 'detached' }),
      async send(words) {
        await input.fill(words)
        await input.press('Enter')
      },
      /** Waits until a part in IndexedDB holds `words`. */
      stored: (words) => expect.poll(() => page.evaluate(readStore, ['runwire', 'parts'])).toContain(words),
    }
  }

  const count = (text, words) => text.split(words).length - 1
  const sent = (run) => run.input.messages.map(({ content }) => content)

  describe.each(['Web Locks', 'no Web Locks, as on plain HTTP'])('with %s', (locks) => {
    beforeEach(async () => {
      if (locks !== 'Web Locks') await context.addInitScript(() => delete Navigator.prototype.locks)
    })

    it('finishes the same reply after a reload, and then sends the same ids', async () => {
      const tab = await openTab()
      await tab.send('slow')
      await tab.stored('One, two')
      await tab.page.reload()
      await tab.see('One, two,')
      go.resolve()
      await tab.see('One, two, three.')
      await tab.idle()
      expect([count(await tab.text(), 'One, two, three.'), runs.length]).toEqual([1, 1])
      await tab.send('next')
      await tab.see('Echo next')
      expect(sent(runs[1])).toEqual(['slow', 'One, two, three.', 'next'])
      expect(runs[1].input.messages[0].id).toBe(runs[0].input.messages[0].id)
    })

    it('loses no message when two tabs send at once', async () => {
      const tabs = [await openTab(), await openTab()]
      const words = [0, 1, 2].flatMap((round) => [`a${round}`, `b${round}`])
      for (let at = 0; at < words.length; at += 2) {
        await Promise.all(tabs.map((tab, index) => tab.send(words[at + index])))
      }
      for (const tab of tabs) for (const word of words) await tab.see(`Echo ${word}`)
      expect(runs.map(({ input }) => input.messages.length)).toEqual([1, 3, 5, 7, 9, 11])
    })

    it('runs a tool once when two tabs approve it', async () => {
      const tabs = [await openTab(), await openTab()]
      await tabs[0].send('guarded')
      const buttons = await Promise.all(tabs.map((tab) => tab.button('Approve').elementHandle()))
      await Promise.all(buttons.map((button) => button.evaluate((element) => element.click())))
      go.resolve()
      for (const tab of tabs) await tab.see('Tool said done')
      expect([toolCalls.length, runs.length]).toEqual([1, 2])
    })

    it('finishes a reply in the second tab when the first closes', async () => {
      const [first, second] = [await openTab(), await openTab()]
      await first.send('slow')
      await second.see('One, two,')
      await first.page.close()
      go.resolve()
      await second.see('One, two, three.')
      expect(runs).toHaveLength(1)
    })
  })

  it('keeps through a reload a message that waits for another tab', async () => {
    const [first, second] = [await openTab(), await openTab()]
    await first.send('slow')
    await second.see('One, two,')
    await second.send('mine')
    await expect.poll(() => second.page.evaluate(readStore, ['runwire', 'waiting'])).toContain('mine')
    await second.page.reload()
    go.resolve()
    await second.button('Send now').click()
    await first.see('Echo mine')
    expect(sent(runs[1])).toEqual(['slow', 'One, two, three.', 'mine'])
  })

  it('stops the agent from a tab that only watches', async () => {
    const [first, second] = [await openTab(), await openTab()]
    await first.send('slow')
    await second.see('One, two,')
    await second.button('Stop').click()
    await expect.poll(() => runs[0].signal.aborted).toBe(true)
    for (const tab of [first, second]) await tab.see('This reply was stopped.')
  })

  it.each([
    ['guarded', 'Tool said done'],
    ['ask', 'Answer: resolved'],
  ])('L10: answers an approval after a reload (%s)', async (words, reply) => {
    const tab = await openTab()
    await tab.send(words)
    await tab.stored(words === 'ask' ? '"interrupts":[{' : 'tool_approval')
    await tab.page.reload()
    go.resolve()
    await tab.button('Approve').click()
    await tab.see(reply)
    expect([runs.length, toolCalls.length]).toEqual([2, words === 'ask' ? 0 : 1])
  })

  it('does not run again a tool that a reload cut off', async () => {
    const tab = await openTab()
    await tab.send('work')
    await expect.poll(() => toolCalls.length).toBe(1)
    await tab.page.reload()
    await tab.button('Try again').click()
    await tab.see('Tool said')
    expect(toolCalls).toHaveLength(1)
    expect(sent(runs[1]).at(-1)).not.toBe('done')
  })

  it.each(['activity', 'result'])(
    'A3: draws a surface again from a stored %s, and fires no action',
    async (kind) => {
      const tab = await openTab()
      await tab.send(kind)
      await tab.stored('"success"')
      await tab.page.reload()
      await tab.button('Book it').waitFor()
      expect(runs).toHaveLength(1)
      await tab.button('Book it').click()
      await expect.poll(() => runs.length).toBe(2)
    },
  )

  it('L6: keeps a reply running behind another thread, and shows it live again', async () => {
    const tab = await openTab()
    await tab.send('slow')
    await tab.see('One, two,')
    await tab.button('New conversation').click()
    await tab.see('How can I help?')
    await tab.send('other')
    await tab.see('Echo other')
    await tab.button('slow (Replying)').click()
    await tab.see('One, two,')
    go.resolve()
    await tab.see('One, two, three.')
    expect(runs.map(sent)).toEqual([['slow'], ['other']])
    expect(await tab.text()).not.toContain('other')
  })

  it('L6: lands a late tool result in its own thread, and saves it there', async () => {
    const tab = await openTab()
    await tab.send('work')
    await expect.poll(() => toolCalls.length).toBe(1)
    await tab.button('New conversation').click()
    go.resolve()
    await tab.stored('Tool said done')
    expect(await tab.text()).not.toContain('Tool said')
    await tab.page.reload()
    await tab.see('Tool said done')
  })

  it('shows and sends nothing of the last user after a change of user', async () => {
    const tab = await openTab()
    await tab.send('slow secret')
    await tab.see('One, two,')
    await tab.send('queued secret')
    await tab.button('New conversation').click()
    await tab.send('work')
    await expect.poll(() => toolCalls.length).toBe(1)
    await tab.input.fill('draft secret')

    await tab.button('Change user').click()
    expect(await tab.page.content()).not.toMatch(/secret|One, two/)
    await expect.poll(() => [runs[0].signal.aborted, toolCalls[0].signal.aborted]).toEqual([true, true])
    go.resolve()
    await tab.send('hello')
    await tab.see('Echo hello')
    await expect.poll(tab.titles).toEqual(['hello'])
    expect(runs.slice(2).map((run) => [run.user.id, sent(run)])).toEqual([['bob', ['hello']]])

    await tab.button('Change user').click()
    await tab.see('One, two,')
    await tab.button('Send now').waitFor()
    expect(runs).toHaveLength(3)
  })

  it('renames and deletes in every tab, and a running thread stays deleted', async () => {
    const [first, second] = [await openTab(), await openTab()]
    await first.send('slow')
    await second.button('Rename slow').press('Enter')
    await second.page.getByRole('textbox', { name: 'Title' }).fill('Counting')
    await second.page.keyboard.press('Enter')
    await expect.poll(first.titles).toEqual(['Counting'])

    await second.button('Delete Counting').press('Enter')
    await second.button('Delete').click()
    await expect.poll(() => runs[0].signal.aborted).toBe(true)
    await first.see('How can I help?')
    await first.page.reload()
    await first.page.getByText('No conversations yet.').waitFor()
    expect(await first.page.evaluate(readStore, ['runwire', 'parts'])).toBe('')
  })
})
