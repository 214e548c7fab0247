// @vitest-environment jsdom
import { cleanup, render } from '@testing-library/react'
import fc from 'fast-check'
import { Lexer, Tokenizer } from 'marked'
import { renderToStaticMarkup } from 'react-dom/server'
import { Markdown, ChatProvider } from 'runwire/ui'
import { afterEach, describe, expect, it, vi } from 'vitest'

afterEach(() => {
  cleanup()
  vi.restoreAllMocks()
})

const inner = (text, streaming = false) =>
  renderToStaticMarkup(<Markdown text={text} streaming={streaming} />).replace(
    /^<div[^>]*>|<\/div>$| dir="auto"/g,
    '',
  )

/** Feeds `text` in steps, calls `each` after every one, and ends the stream. */
function stream(text, step, each = (_container, _sofar) => {}) {
  const view = render(<Markdown text="" streaming />)
  for (let end = step; end < text.length + step; end += step) {
    view.rerender(<Markdown text={text.slice(0, end)} streaming />)
    each(view.container, text.slice(0, end))
  }
  view.rerender(<Markdown text={text} />)
  return view.container
}

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n')
const longCode = (count) =>
  `\`\`\`ts\n${lines(count, (n) => (n % 7 ? `  const value${n} = ${n} * 2` : ''))}\n\`\`\``
const longTable = (count) => `| Name | Size |\n|:--|--:|\n${lines(count, (n) => `| row **${n}** | ${n} |`)}`
const longList = (count) => lines(count, (n) => `${n + 3}. item *${n}*${n % 9 ? '' : '\n   - nested\n'}`)

describe('half-finished syntax', () => {
  it.each([
    ['Some **bol', '<p>Some <strong>bol</strong></p>'],
    ['Some **bold*', '<p>Some <strong>bold</strong></p>'],
    ['Some **', '<p>Some</p>'],
    ['Some **bold and *ital', '<p>Some <strong>bold and <em>ital</em></strong></p>'],
    ['Run `npm i', '<p>Run <code>npm i</code></p>'],
    ['~~gon', '<p><del>gon</del></p>'],
    ['See [the docs](https://exa', '<p>See the docs</p>'],
    ['See ![a chart](https://exa', '<p>See</p>'],
    ['2*3 and snake_case and a[0', '<p>2*3 and snake_case and a[0</p>'],
    ['So $x^*y$ and \\(a_*b\\) giv', '<p>So $x^*y$ and \\(a_*b\\) giv</p>'],
    ['Title\n-', '<p>Title</p>'],
    ['Intro\n\n| a | b |\n|--', '<p>Intro</p>'],
    ['- one\n- **tw', '<ul><li><p>one</p></li><li><p><strong>tw</strong></p></li></ul>'],
  ])('draws %j without its markers', (text, html) => expect(inner(text, true)).toBe(html))

  it.each([`[a](${'(aaaaaa'.repeat(60)}) ) b`, `a ${'['.repeat(20_000)}`, `a ${'*_'.repeat(2000)}`])(
    'gets through nonsense %#',
    (text) => {
      expect(inner(text, true)).toContain('a')
    },
  )

  it('gives up on closing marks that never come, in that paragraph alone', () => {
    const search = vi.spyOn(Tokenizer.prototype, 'emStrong')
    expect(inner(`${'*a '.repeat(7000)}\n\n*b*`)).toContain('<em>b</em>')
    expect(search.mock.calls.length).toBeLessThan(100)
  })

  it.each([
    ['nested emphasis', Lexer, 'inlineTokens', (count) => `${'*a '.repeat(count)}b${' a*'.repeat(count)}`],
    ['nested lists', Lexer, 'blockTokens', (count) => `${'- '.repeat(count)}a\nb`],
    ['a chain of formulas', Tokenizer, 'paragraph', (count) => 'a\n$$\nb\n$$\n'.repeat(count)],
  ])('reads %s in linear work', (_name, { prototype }, method, make) => {
    const read = vi.spyOn(prototype, method)
    const charactersRead = (count) => {
      read.mockClear()
      inner(make(count))
      return read.mock.calls.reduce((sum, [text]) => sum + text.length, 0)
    }
    expect(charactersRead(800) / charactersRead(200)).toBeLessThan(6)
  })

  it('is left as written once the text is complete', () => {
    expect(inner('Some **bol')).toBe('<p>Some **bol</p>')
  })

  it('never shows a marker, or takes back a word, while a reply streams', () => {
    const reply = [
      '# Plan',
      'Use **bold**, *italic*, `code`, ~~old~~ and [a link](https://example.com/a_(b)) here',
      '- [x] first\n\n- [ ] second **part**\n  - inner',
      '| Name | Size |\n|:--|--:|\n| `a` | **one** |',
      '```js\nlet a\n```',
      '> quoted _words_ end',
    ].join('\n\n')
    let shown = ''
    stream(reply, 1, (container, sofar) => {
      const text = container.textContent.replace(/Copy code|Code|js?|\s/g, '')
      expect(text, sofar).not.toMatch(/[*`~|#[\]_>-]/)
      expect(text.slice(0, shown.length), sofar).toBe(shown)
      shown = text
    })
  })
})

describe('a stream', () => {
  const block = fc.constantFrom(
    'Plain words that go on for a while',
    'With **bold** and `code`',
    '# Heading',
    'Setext\n===',
    '---',
    '- a\n- b',
    '1. a\n\n2. b',
    '  indented more',
    '    indented code',
    '> quote\nlazy',
    '```\nopen',
    '```',
    '~~~py\nx\n~~~',
    '[ref]: https://example.com',
    'a [ref] link',
    '<div>html</div>',
    '- [ ] task',
    '42',
    '\tx',
    'a | b\n--|--',
    longCode(40),
    longTable(40),
    longList(40),
  )
  const document = fc
    .array(fc.tuple(block, fc.constantFrom('\n', '\n\n', '\n\n\n', '\r\n\r\n')), { maxLength: 7 })
    .map((parts) => parts.flat().join(''))

  it('ends as the same page as the whole text, however it was split', () => {
    fc.assert(
      fc.property(document, fc.integer({ min: 5, max: 90 }), (text, step) => {
        expect(stream(text, step).innerHTML).toBe(render(<Markdown text={text} />).container.innerHTML)
        cleanup()
      }),
      { seed: Number(process.env.SEED ?? 5), numRuns: Number(process.env.RUNS ?? 100) },
    )
  })

  it.each([
    ['code block', longCode],
    ['table', longTable],
    ['list', longList],
    ['run of paragraphs', (count) => lines(count, (n) => `Paragraph **${n}** of many.\n`)],
  ])('reads a long %s in linear work', (_name, make) => {
    const lex = vi.spyOn(Lexer.prototype, 'lex')
    const charactersRead = (count) => {
      lex.mockClear()
      stream(make(count), 100)
      return lex.mock.calls.reduce((sum, [text]) => sum + text.length, 0)
    }
    expect(charactersRead(600) / charactersRead(150)).toBeLessThan(5)
  })

  it('does not draw a finished block again', () => {
    const highlight = vi.fn((code) => <b>{code}</b>)
    const page = (text, streaming) => (
      <ChatProvider highlight={highlight}>
        <Markdown text={text} streaming={streaming} />
      </ChatProvider>
    )
    const start = '```js\nlet a\n```\n\nAnd'
    const view = render(page(start, true))
    view.rerender(page(`${start} then some more words`, true))
    view.rerender(page(`${start} then some more words.\n\nEnd`, false))
    expect(highlight.mock.calls).toEqual([['let a', 'js']])
    expect(view.container.querySelector('pre b').textContent).toBe('let a')
  })

  it('starts over when the text is replaced', () => {
    const view = render(<Markdown text={'One\n\nTwo\n\nThree\n'} streaming />)
    view.rerender(<Markdown text="Other" streaming />)
    expect(view.container.textContent).toBe('Other')
  })
})
