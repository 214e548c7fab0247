import { execFile } from 'node:child_process'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import axe from 'axe-core'
import express from 'express'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { describeBrowser, launchBrowser, openPage } from '../support/browser.ts'
import { serveNode } from '../support/serve.ts'

/** Shows a story in the page that is already open, runs its `play`, and returns what went wrong. */
function showStory(storyId) {
  const channel = window.__STORYBOOK_ADDONS_CHANNEL__
  return new Promise((resolve) => {
    const problems = []
    const note = (error) => problems.push(error?.message ?? JSON.stringify(error))
    const failures = [
      'playFunctionThrewException',
      'storyThrewException',
      'storyErrored',
      'unhandledErrorsWhilePlaying',
    ]
    for (const name of failures) channel.on(name, note)
    channel.on('storyFinished', function finished(result) {
      if (result.storyId !== storyId) return
      channel.off('storyFinished', finished)
      for (const name of failures) channel.off(name, note)
      if (result.status !== 'success') problems.push(`finished with ${result.status}`)
      if (!document.querySelector('#storybook-root *')) problems.push('drew nothing')
      resolve(problems)
    })
    channel.emit('setCurrentStory', { storyId, viewMode: 'story' })
  })
}

/** axe's findings in one theme. A story is a piece of a page, so it needs no landmark. */
async function audit(theme) {
  document.documentElement.classList.toggle('dark', theme === 'dark')
  const { violations } = await window.axe.run('#storybook-root', {
    rules: { region: { enabled: false } },
    resultTypes: ['violations'],
  })
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${theme}: ${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`),
  )
}

describeBrowser('the Storybook gallery', () => {
  let folder, server, browser, stories

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'runwire-storybook-'))
    await promisify(execFile)('npx', ['storybook', 'build', '--quiet', '--disable-telemetry', '-o', folder], {
      // Development React also warns of bad keys, props and nesting.
      env: { ...process.env, NODE_ENV: 'development' },
    })
    stories = Object.values(JSON.parse(await readFile(join(folder, 'index.json'), 'utf8')).entries)
    server = await serveNode(express().use(express.static(folder)))
    browser = await launchBrowser()
  }, 300_000)

  afterAll(async () => {
    await browser?.close()
    await server?.close()
    await rm(folder, { recursive: true, force: true })
  })

  it('has an interaction test for every scenario', () => {
    const scenarios = stories.filter(({ title }) => title.startsWith('Scenarios'))
    expect(scenarios.length).toBeGreaterThan(9)
    expect(scenarios.filter(({ tags }) => !tags.includes('play-fn'))).toEqual([])
  })

  it('plays every story with no error, remote request, axe violation or overflow at 360 px', async () => {
    // Globals are read only beside a story's id. This one keeps the accessibility addon from running axe a third time.
    const { page, errors, outside } = await openPage(
      browser,
      `${server.url}/iframe.html?id=chat--empty&globals=a11y.manual:!true`,
      { viewport: { width: 1000, height: 760 } },
    )
    await page.waitForFunction(() => window.__STORYBOOK_ADDONS_CHANNEL__?.last('storyFinished'))
    await page.addStyleTag({ content: '*, ::before, ::after { transition: none !important }' })
    await page.evaluate(axe.source)

    for (const { id } of stories.filter(({ id: name }) => name.includes(process.env.STORY ?? ''))) {
      const problems = await page.evaluate(showStory, id)
      problems.push(...(await page.evaluate(audit, 'light')), ...(await page.evaluate(audit, 'dark')))
      await page.setViewportSize({ width: 360, height: 740 })
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
        problems.push('overflows')
      await page.setViewportSize({ width: 1000, height: 760 })
      expect.soft([...problems, ...errors.splice(0), ...outside.splice(0)], id).toEqual([])
    }
  }, 600_000)
})
