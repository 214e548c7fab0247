import { Lexer, Tokenizer, type MarkedToken, type Token, type Tokens } from 'marked'
import { escapeLiterals } from './literal.js'

/** Nesting past this depth is shown as its source. No layout survives it, and each level reads the text again. */
const MAX_DEPTH = 32

/** How many characters of one paragraph may be searched in vain for closing marks. No real prose comes near. */
const MAX_SEARCHED = 300_000

const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u
const URL_IN_CJK = /^(?:https?:\/\/|www\.)[^\s<]{1,2000}?(?=[\u3000-\u303f\uff00-\uffef])/i
const MANY_MARKERS = /^(?:[ \t]*(?:>|(?:[*+-]|\d+[.)])[ \t])){32}/
const MATH_START = /\n(\$\$|\\\[)\n/
const MATH_BLOCK = /^(?:\$\$|\\\[)\n([^]*?)(?:\n(?:\$\$|\\\]) *(?=\n|$)|\n?$)/

/** Reads a block that ends where maths begins, since a formula may follow its sentence with no blank line. */
function beforeMath<Found extends Token>(source: string, read: (text: string) => Found | undefined) {
  // Looking nearby first keeps a chain of formulas from being read to its end for each one.
  const near = source.slice(0, 1000).search(MATH_START)
  const found = read(near < 0 ? source : source.slice(0, near))
  const end = found?.raw.search(MATH_START) ?? -1
  return end < 0 ? found : read(source.slice(0, end))
}

/** Reads markdown as models write it. HTML is ordinary text, so that markdown between an agent's tags keeps working. */
class ModelTokenizer extends Tokenizer {
  searched = 0

  /** marked searches to the paragraph's end for each mark that never closes, so thousands would freeze the page. */
  private within<Found>(source: string, search: () => Found): Found | undefined {
    if (!/^[*_~]/.test(source) || this.searched > MAX_SEARCHED) return undefined
    const found = search()
    if (!found) this.searched += source.length
    return found
  }

  override emStrong(source: string, paragraph: string, before?: string) {
    return this.within(
      source,
      () => super.emStrong(source, paragraph, before) ?? this.strongInCjk(source, before),
    )
  }

  /** CommonMark wants a space outside bold text that ends in punctuation, and these scripts have none. */
  private strongInCjk(source: string, before = ''): Tokens.Strong | undefined {
    const [raw, text] = /^\*\*([^*\s](?:[^*\n]{0,200}[^*\s])?)\*\*/.exec(source) ?? []
    if (!raw || !text || !CJK.test(before + text + source.charAt(raw.length))) return undefined
    return { type: 'strong', raw, text, tokens: this.lexer.inlineTokens(text) }
  }

  /** One tilde is a range or "about", as in `5~10`. */
  override del(source: string, paragraph: string, before?: string) {
    if (!source.startsWith('~~')) return undefined
    return this.within(source, () => super.del(source, paragraph, before))
  }

  /**
   * A bare URL ends at full-width punctuation, which would otherwise become part of its host. This is not done in
   * `url`, since marked finds e-mail addresses in linear time only while that method is its own.
   */
  override autolink(source: string) {
    const bare = !this.lexer.state.inLink && URL_IN_CJK.exec(source)?.[0]
    return bare ? this.url(bare) : super.autolink(source)
  }

  /** A definition is not drawn, so a footnote or a line such as `[Note]: important` must not be taken for one. */
  override def(source: string) {
    const found = super.def(source)
    return found && !found.tag.startsWith('^') && /^([a-z]+:|[/#.])/i.test(found.href) ? found : undefined
  }

  override fences(source: string): Tokens.Code | undefined {
    const [raw, text = ''] = MATH_BLOCK.exec(source) ?? []
    return raw ? { type: 'code', raw, text, lang: 'math' } : super.fences(source)
  }

  /** marked reads the rest of such a line again at each of its markers. */
  override list(source: string) {
    return MANY_MARKERS.test(source) ? undefined : super.list(source)
  }

  override blockquote(source: string) {
    return MANY_MARKERS.test(source) ? undefined : super.blockquote(source)
  }

  override lheading(source: string) {
    return beforeMath(source, (text) => super.lheading(text))
  }

  override paragraph(source: string) {
    return beforeMath(source, (text) => super.paragraph(text))
  }

  override html(): undefined {}

  /** `<br>` is the only way to break a line in a table cell, and carries nothing. */
  override tag(source: string): Tokens.Tag | undefined {
    const raw = /^<br ?\/?>/i.exec(source)?.[0]
    if (!raw) return undefined
    return { type: 'html', raw, text: raw, inLink: false, inRawBlock: false, block: false }
  }
}

/** With no extensions, every token is one of marked's own. */
export const known = (tokens: Token[] = []) => tokens as MarkedToken[]

const asText = (text: string): MarkedToken[] => [{ type: 'text', raw: text, text }]

class ModelLexer extends Lexer {
  private depth = 0

  constructor(private readonly reader = new ModelTokenizer()) {
    super({ gfm: true, breaks: true, tokenizer: reader })
  }

  private nested(source: string, tokens: Token[], read: () => Token[]): Token[] {
    if (++this.depth > MAX_DEPTH) tokens.push(...asText(source))
    else read()
    this.depth--
    return tokens
  }

  override blockTokens<List extends Token[]>(source: string, tokens: Token[] = [], clipped?: boolean) {
    return this.nested(source, tokens, () => super.blockTokens(source, tokens, clipped)) as List
  }

  override inlineTokens(source: string, tokens: Token[] = []) {
    const isWhole = this.depth === 0
    if (isWhole) this.reader.searched = 0
    return this.nested(source, tokens, () =>
      super.inlineTokens(isWhole ? escapeLiterals(source) : source, tokens),
    )
  }
}

function lex(text: string, read: (lexer: Lexer) => Token[]): MarkedToken[] {
  try {
    return known(read(new ModelLexer()))
  } catch {
    // A very long run can overflow the stack of a regular expression. The text is still worth showing.
    return asText(text)
  }
}

/** Words that markdown would leave as they are. Most table cells and labels are such, and skip the lexer. */
const PLAIN = /^(?!\d+[.)](?: |$)|.*www\.)[\p{L}\p{N}$€£(][\p{L}\p{N} ,.;!?'"()%$€£/-]*$/iu

export function lexBlocks(text: string): MarkedToken[] {
  if (PLAIN.test(text)) return [{ type: 'paragraph', raw: text, text, tokens: asText(text) }]
  return lex(text, (lexer) => lexer.lex(text))
}

export function lexInline(text: string): MarkedToken[] {
  return PLAIN.test(text) ? asText(text) : lex(text, (lexer) => lexer.inlineTokens(text))
}

export const isVisible = (token: MarkedToken) => token.type !== 'space' && token.type !== 'def'

export const readWhole = (text: string): MarkedToken[] => lexBlocks(text).filter(isVisible)
