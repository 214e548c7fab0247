// @vitest-environment jsdom
import { act, cleanup, fireEvent, render, screen } from '@testing-library/react'
import { hydrateRoot } from 'react-dom/client'
import { renderToString } from 'react-dom/server'
import { ChatProvider, Markdown } from 'runwire/ui'
import { afterEach, describe, expect, it, vi } from 'vitest'

afterEach(cleanup)

const page = (text, allowedOrigins) => (
  <ChatProvider allowedOrigins={allowedOrigins}>
    <Markdown text={text} />
  </ChatProvider>
)
const draw = (text, allowedOrigins) => render(page(text, allowedOrigins)).container

describe('text', () => {
  it('shows HTML as it was written, and still reads the markdown inside it', () => {
    const view = draw('<form action="/x">\n**hi** <img src="/a.png"> <script>alert(1)</script>\n</form>')
    expect(view.querySelector('form, img, script')).toBeNull()
    expect(view.textContent).toContain('<script>alert(1)</script>')
    expect(view.querySelector('strong').textContent).toBe('hi')
  })

  it.each([
    ['5~10 min or 20~30 min', '5~10 min or 20~30 min'],
    ['a[^1]\n\n[^1]: Wikipedia', 'a[^1][^1]: Wikipedia'],
    ['[Note]: important', '[Note]: important'],
    ['**注意：**这是 and **100%**입니다', '注意：这是 and 100%입니다'],
    ['Let \\(x^*, y^*\\) be', 'Let \\(x^*, y^*\\) be'],
  ])('keeps the meaning of %j', (text, shown) => expect(draw(text).textContent).toBe(shown))

  it.each([
    '$a*b*c$',
    'Both $x^*$ and $y^*$, or $a_{i}$ and $b_{j}$',
    'So $$a*b + c*d$$ holds',
    '$x**2 + y**2$',
    '$\\{a\\}\\,\\\\ \\% [f](x) <br> &lt;$',
    '设$x^*$和$y^*$',
  ])('shows the maths in %j as written', (text) => expect(draw(text).textContent).toBe(text))

  it.each([
    ['**$a*b$** and *$x^*$*', '<strong>$a*b$</strong> and <em>$x^*$</em>'],
    ['**$5** or **$10**', '<strong>$5</strong> or <strong>$10</strong>'],
    ['$5 in **US$**', '$5 in <strong>US$</strong>'],
    ['From $5 *only* to US$ 9', 'From $5 <em>only</em> to US$ 9'],
    ['$2*a*b + cd$', '$2*a*b + cd$'],
    ['$2\\pi r \\, dr$', '$2\\pi r \\, dr$'],
    ['$10 ~~old~~ CA$ 12', '$10 <del>old</del> CA$ 12'],
    ['From $5 *each* to $9', 'From $5 <em>each</em> to $9'],
    ['**$** or **$$** or **$$$**', '<strong>$</strong> or <strong>$$</strong> or <strong>$$$</strong>'],
    ['*$HOME* and *$PATH*', '<em>$HOME</em> and <em>$PATH</em>'],
    ['`$a*b$` and ``\\(`_\\)``', '<code>$a*b$</code> and <code>\\(`_\\)</code>'],
    ['\\$a*b*c\\$', '$a<em>b</em>c$'],
  ])('tells maths from the rest of %j', (text, html) =>
    expect(draw(text).querySelector('p').innerHTML).toBe(html),
  )

  it('leaves dollars in URLs and in the words of an image alone', () => {
    const view = draw('https://example.com/?a=$b_c$ [go](/f\\(x\\) "A &amp; B") ![$a_b$](/a.png)')
    expect([...view.querySelectorAll('a')].map((link) => [link.getAttribute('href'), link.title])).toEqual([
      ['https://example.com/?a=$b_c$', ''],
      ['/f(x)', 'A & B'],
    ])
    expect(view.querySelector('img').alt).toBe('$a_b$')
  })

  it.each([
    ['$$', '$$'],
    ['\\[', '\\]'],
  ])('shows a maths block in %s as written', (open, close) => {
    const view = draw(`So:\n${open}\na_1\n=\nb_1\n${close}\nDone`)
    expect([view.querySelector('h1'), view.querySelector('code').textContent]).toEqual([null, 'a_1\n=\nb_1'])
    expect([...view.querySelectorAll('p')].map(({ textContent }) => textContent)).toEqual(['So:', 'Done'])
  })

  it('ends a bare URL at full-width punctuation', () => {
    expect(draw('访问 https://example.com。然后继续').querySelector('a').href).toBe('https://example.com/')
  })

  it('decodes entities once, and not in code', () => {
    expect(draw('&amp;lt; &#38;lt; &copy; &#x41; &constructor; `&amp;`').textContent).toBe(
      '&lt; &lt; © A &constructor; &amp;',
    )
  })

  it.each([40, 20_000])('survives quotes nested %i deep', (depth) => {
    expect(draw(`${'>'.repeat(depth)} deep`).textContent).toContain('deep')
  })

  it('draws tables, task lists and a copy button', async () => {
    const writeText = vi.fn(async () => {})
    Object.assign(navigator, { clipboard: { writeText } })
    draw('| a | b |\n|--|--:|\n| 1 | 2 |\n\n- [x] done\n- [ ] open\n\n```sh\nls <dir>\n```')
    expect(screen.getByRole('cell', { name: '2' }).dataset.align).toBe('right')
    expect(screen.getAllByRole('checkbox').map((box) => box.checked)).toEqual([true, false])
    fireEvent.click(screen.getByRole('button', { name: 'Copy code' }))
    await screen.findByRole('button', { name: 'Copied' })
    expect(writeText).toHaveBeenCalledWith('ls <dir>')
  })
})

describe('links', () => {
  it.each([
    'https://example.com/a',
    'http://example.com/',
    'mailto:a@example.com',
    'tel:+15550100',
    '/docs',
    '#top',
  ])('keeps %s', (url) => expect(draw(`[go](${url})`).querySelector('a').getAttribute('href')).toBe(url))

  it.each([
    'javascript:alert(1)',
    'JaVaScRiPt:alert(1)',
    'java&#9;script:alert(1)',
    '&#106;avascript:x',
    'data:text/html,x',
    'file:///a',
    'blob:x',
    'vscode://a',
  ])('shows only the words of a link to %s', (url) => {
    const view = draw(`[go](${url})`)
    expect(view.querySelector('a')).toBeNull()
    expect(view.textContent).toBe('go')
  })
})

describe('images', () => {
  it.each([
    '/a.png',
    'a.png',
    `${location.origin}/a.png`,
    'data:image/png;base64,AAAA',
    'blob:http://localhost/1',
  ])('loads %s by itself', (url) =>
    expect(draw(`![x](${url})`).querySelector('img').getAttribute('src')).toBe(url),
  )

  it.each([
    'https://other.example/a.png?q=secret',
    '//other.example/a.png',
    '/\\other.example/a.png',
    'https:other.example/a.png',
    'http:other.example/a.png',
    `${location.origin}@other.example/a.png`,
    'https://cdn.example.other.example/a.png',
    'http://cdn.example/a.png',
    'https://cdn.example:8443/a.png',
    'https://notimg.example/a.png',
    '//a.invalid/a.png',
  ])('waits for a click before it loads %s', (url) => {
    const view = draw(`![chart](${url})`, ['https://cdn.example', 'https://*.img.example'])
    expect(view.querySelector('img')).toBeNull()
    fireEvent.click(screen.getByRole('button', { name: /Load image chart/ }))
    expect(view.querySelector('img').alt).toBe('chart')
  })

  it('loads from the origins that the app allows', () => {
    const view = draw('![](https://cdn.example/a.png) ![](https://eu.img.example/a.png)', [
      'https://cdn.example/',
      'https://*.img.example',
    ])
    expect(view.querySelectorAll('img')).toHaveLength(2)
  })

  it('offers no way to load other schemes', () => {
    expect(draw('![x](file:///a.png)', ['*']).querySelector('img, button')).toBeNull()
  })

  it('asks again when the URL changes', () => {
    const view = render(page('![](https://other.example/1.png)'))
    fireEvent.click(screen.getByRole('button'))
    view.rerender(page('![](https://other.example/2.png)'))
    expect(view.container.querySelector('img')).toBeNull()
  })

  it("hydrates an image from the page's origin, which a server cannot know", async () => {
    const app = page(`![x](${location.origin}/a.png)`)
    const container = document.createElement('div')
    container.innerHTML = renderToString(app)
    expect(container.querySelector('img')).toBeNull()
    const onRecoverableError = vi.fn()
    await act(async () => hydrateRoot(container, app, { onRecoverableError }))
    expect(onRecoverableError).not.toHaveBeenCalled()
    expect(container.querySelector('img')).not.toBeNull()
  })
})
