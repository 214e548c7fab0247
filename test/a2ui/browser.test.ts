import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import axe from 'axe-core'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { parse } from 'yaml'
import { faulty, samples } from '../../stories/a2ui/samples.ts'
import { describeBrowser, launchBrowser, openPage, servePage } from '../support/browser.ts'
import { conformancePath, describeConformance } from '../support/conformance.ts'
import { button, column, examples, field, form, put, surface, text } from './helpers.ts'

describeBrowser('A2UI in Chromium', () => {
  let browser, server
  beforeAll(async () => {
    const headers = { 'content-security-policy': "script-src 'self'; style-src 'self'" }
    ;[browser, server] = await Promise.all([
      launchBrowser(),
      servePage(join(import.meta.dirname, 'page.tsx'), { headers }),
    ])
  })
  afterAll(() => Promise.all([browser.close(), server.close()]))

  async function open(...lists) {
    const opened = await openPage(browser, server.url)
    onTestFinished(() => opened.page.close())
    const show = (...next) => opened.page.evaluate((each) => window.show(...each), next)
    await show(...lists)
    if (lists.length > 0) await opened.page.locator('.rw-a2ui').first().waitFor({ state: 'attached' })
    const seen = () => opened.page.evaluate(() => window.seen)
    const focused = () => opened.page.evaluate(() => document.activeElement.textContent)
    return { ...opened, show, seen, focused }
  }

  async function violations(page, options) {
    await page.evaluate(axe.source)
    const found = await page.evaluate((given) => window.axe.run('main', given), options)
    return found.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)
  }

  it('A1: keeps focus, caret and text while the agent sends the surface again', async () => {
    const { page, show, seen, errors } = await open(form())
    await page.getByLabel('Name').pressSequentially('Aa')
    await page.keyboard.press('ArrowLeft')
    await show([
      ...form({ name: '', more: 1 }),
      put([column('root', ['note', 'Name', 'echo', 'Send']), text('note', 'New')]),
    ])
    await page.getByText('New').waitFor()
    await page.keyboard.type('dd')
    await page.getByText('Hello Adda').waitFor()
    expect((await seen()).actions).toEqual([])
    await page.keyboard.press('Tab')
    await page.keyboard.press('Enter')
    expect([(await seen()).actions.map(({ context }) => context), errors]).toEqual([[{ name: 'Adda' }], []])
  })

  it('lets the keyboard reach the end of a long list, whose rows stay evenly spaced', async () => {
    const rows = Array.from({ length: 300 }, (_, index) => ({ name: `Row ${index}` }))
    const list = { id: 'root', component: 'List', children: { componentId: 'row', path: '/rows' } }
    const row = { id: 'row', component: 'Button', child: 'name', action: { event: { name: 'pick' } } }
    const { page, focused } = await open(surface([list, row, text('name', { path: 'name' })], { rows }))
    await page.getByText('Row 287').evaluate((label) => label.closest('button').focus())
    await page.keyboard.press('Tab')
    expect(await focused()).toBe('Row 288')
    const boxes = await page
      .locator('button')
      .evaluateAll((all) => [0, 1, 287, 288].map((at) => all[at].getBoundingClientRect().toJSON()))
    expect(boxes[3].top - boxes[2].top).toBeCloseTo(boxes[1].top - boxes[0].top)
    expect([boxes[3].left, boxes[3].width]).toEqual([boxes[0].left, boxes[0].width])
  })

  it('A4: keeps the radios of two surfaces apart', async () => {
    const { page } = await open(samples.ChoicePicker, samples.ChoicePicker)
    await page.getByRole('radio', { name: 'Large' }).first().press('ArrowUp')
    expect(
      await page.getByRole('radio').evaluateAll((radios) => radios.map((radio) => radio.checked)),
    ).toEqual([true, false, false, true])
    await page.getByRole('searchbox').first().fill('OLI')
    expect(
      await page.getByRole('group', { name: 'Extras' }).first().getByRole('button').allTextContents(),
    ).toEqual(['Olives'])
  })

  it('writes each input in its own type', async () => {
    const inputs = [
      field('n', '/n', { variant: 'number' }),
      { id: 'c', component: 'CheckBox', label: 'c', value: { path: '/c' } },
      { id: 's', component: 'Slider', label: 's', max: 1, value: { path: '/s' } },
      {
        id: 'd',
        component: 'DateTimeInput',
        label: 'd',
        enableDate: true,
        enableTime: true,
        value: { path: '/d' },
      },
    ]
    const send = button('Send', { event: { name: 'send', context: { all: { path: '/' } } } })
    const { page, seen } = await open(
      surface([column('root', ['n', 'c', 's', 'd', 'Send']), ...inputs, ...send]),
    )
    await page.getByLabel('n', { exact: true }).pressSequentially('-1.50')
    await page.getByLabel('c', { exact: true }).press('Space')
    await page.getByLabel('s', { exact: true }).press('ArrowRight')
    await page.getByLabel('d', { exact: true }).fill('2027-03-14T19:30')
    await page.getByRole('button', { name: 'Send' }).click()
    expect((await seen()).actions[0].context.all).toEqual({
      n: '-1.50',
      c: true,
      s: 0.01,
      d: '2027-03-14T19:30',
    })
  })

  it('moves through Tabs by keyboard', async () => {
    const { page, focused } = await open(samples.Tabs)
    await page.keyboard.press('Tab')
    const visited = []
    for (const key of ['ArrowRight', 'ArrowRight', 'End']) {
      await page.keyboard.press(key)
      visited.push([await focused(), await page.getByRole('tab', { selected: true }).textContent()])
    }
    expect(visited).toEqual(['Reviews', 'Overview', 'Reviews'].map((title) => [title, title]))
    expect(await page.getByRole('tabpanel', { name: 'Reviews' }).textContent()).toBe(
      'Nobody has reviewed it yet.',
    )
  })

  it('opens a Modal, closes it three ways, and gives the focus back', async () => {
    const { page, focused, seen } = await open(samples.Modal)
    const dialog = page.getByRole('dialog', { name: 'Read the terms' })
    await page.keyboard.press('Tab')
    for (const close of [
      () => page.keyboard.press('Escape'),
      () => page.getByRole('button', { name: 'Close' }).click(),
      () => page.mouse.click(700, 5),
    ]) {
      await page.keyboard.press('Enter')
      await dialog.getByText('Bookings may').click()
      expect(await violations(page, {})).toEqual([])
      await close()
      await page.getByText('Bookings may').waitFor({ state: 'detached' })
      expect(await focused()).toBe('Read the terms')
    }
    expect((await seen()).actions).toHaveLength(3)
  })

  it('opens a Modal by keyboard when its trigger is only text', async () => {
    const modal = { id: 'root', component: 'Modal', trigger: 'more', content: 'all' }
    const { page } = await open(surface([modal, text('more', 'More'), text('all', 'Everything')]))
    await page.getByRole('button', { name: 'More' }).press('Space')
    await expect.poll(() => page.getByRole('dialog').textContent()).toContain('Everything')
  })

  it('fetches no remote media before a click', async () => {
    const video = {
      id: 'root',
      component: 'Video',
      url: 'data:video/mp4,',
      posterUrl: 'https://poster.example/a.png',
    }
    const { page, outside, seen } = await open(
      samples.Image,
      samples.Video,
      surface([video], undefined, '1.0'),
    )
    await page.waitForLoadState('networkidle')
    expect([outside, (await seen()).errors]).toEqual([[], []])
    await page.getByRole('button', { name: /images\.example/ }).click()
    await expect.poll(() => outside).toEqual(['https://images.example/map.png'])
  })

  it.each(['light', 'dark'])('passes axe with every component and example, in %s', async (theme) => {
    const official = examples.filter(
      ({ id, customComponents }) => id.startsWith('v0_9/basic') && !customComponents,
    )
    const { page, errors, outside } = await open(
      ...Object.values(samples),
      faulty,
      ...official.map(({ messages }) => messages),
    )
    await page.evaluate((name) => document.documentElement.classList.add(name), theme)
    // The agent chooses heading levels.
    const rules = { 'heading-order': { enabled: false } }
    expect([await violations(page, { rules }), errors, outside]).toEqual([[], [], []])
  })

  it("draws the example's chart, which follows the slider and answers a press", async () => {
    const { page, errors } = await open()
    await page.evaluate(() => window.showExample())
    await page.getByLabel('Goal').fill('80')
    await page.getByRole('button', { name: /Apr/ }).click()
    await page.getByText('Apr was 7 under the goal.').waitFor()
    expect([await page.locator('[data-reached=true]').count(), await violations(page, {}), errors]).toEqual([
      1,
      [],
      [],
    ])
  })

  describeConformance('accessibility cases', () => {
    const ATTRIBUTES = { description: 'aria-description', live: 'aria-live', hidden: 'aria-hidden' }
    // The cases predate the final v1.0, where a Button's title is a child and a Container is a Card.
    const toWire = ({ id, title, component, ...props }) =>
      title
        ? button(id, { event: { name: id } }, props).with(1, text(`${id}-label`, title))
        : { id, component: component === 'Container' ? 'Card' : component, ...props }

    for (const { name, surface: given, assertions } of parse(
      readFileSync(conformancePath('a2ui/core/accessibility.yaml'), 'utf8'),
    )) {
      it(`${name}`, async () => {
        const { components, ...root } = given
        const all = [root, ...Object.entries(components).map(([id, props]) => ({ id, ...props }))]
        const { page, seen } = await open(surface(all.flatMap(toWire), undefined, '1.0'))
        expect([await violations(page, { runOnly: assertions.axe_core }), (await seen()).errors]).toEqual([
          [],
          [],
        ])
        for (const [id, { label, ...rest }] of Object.entries(assertions.accessibility_tree)) {
          const element = page.locator(`[data-a2ui-id=${id}]`)
          if (label) expect(await element.ariaSnapshot()).toMatch(new RegExp(`^- \\w+ "${label}"`))
          for (const [key, value] of Object.entries(rest))
            expect(await element.getAttribute(ATTRIBUTES[key])).toBe(String(value))
        }
      })
    }
  })
})
