import { Lexer, Tokenizer, type MarkedToken, type Token, type Tokens } from 'marked'

/** How many characters of one paragraph may be searched in vain for closing marks. No real prose comes near. */
const MAX_SEARCHED = 300_000

const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u
const MATH_START = /\n(\$\$|\\\[)\n/
const MATH_BLOCK = /^(?:\$\$|\\\[)\n([^]*?)(?:\n(?:\$\$|\\\]) *(?=\n|$)|\n?$)/

/** Reads markdown as models write it. HTML is ordinary text, so that markdown between an agent's tags keeps working. */
class ModelTokenizer extends Tokenizer {
  private searchedIn = ''
  private searched = 0

  /** marked searches to the paragraph's end for each mark that never closes, so thousands would freeze the page. */
  private within<Found>(source: string, paragraph: string, search: () => Found): Found | undefined {
    if (!/^[*_~]/.test(source)) return undefined
    if (paragraph !== this.searchedIn) this.searched = 0
    this.searchedIn = paragraph
    if (this.searched > MAX_SEARCHED) return undefined
    const found = search()
    if (!found) this.searched += source.length
    return found
  }

  override emStrong(source: string, paragraph: string, before?: string) {
    return this.within(
      source,
      paragraph,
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
    return this.within(source, paragraph, () => super.del(source, paragraph, before))
  }

  /** A bare URL ends at full-width punctuation, which would otherwise become part of its host. */
  override url(source: string) {
    const link = super.url(source)
    const end = link?.raw.search(/[\u3000-\u303f\uff00-\uffef]/) ?? -1
    return end < 0 ? link : super.url(source.slice(0, end))
  }

  /** A definition is not drawn, so a footnote or a line such as `[Note]: important` must not be taken for one. */
  override def(source: string) {
    const found = super.def(source)
    return found && !found.tag.startsWith('^') && /^([a-z]+:|[/#.])/i.test(found.href) ? found : undefined
  }

  /** Maths stays as it was written. */
  override escape(source: string): Tokens.Escape | undefined {
    const raw = /^\\\([^\n]{1,300}?\\\)/.exec(source)?.[0]
    return raw ? { type: 'escape', raw, text: raw } : super.escape(source)
  }

  override fences(source: string): Tokens.Code | undefined {
    const [raw, text = ''] = MATH_BLOCK.exec(source) ?? []
    return raw ? { type: 'code', raw, text, lang: 'math' } : super.fences(source)
  }

  override lheading(source: string) {
    const found = super.lheading(source)
    return found && MATH_START.test(found.raw) ? undefined : found
  }

  /** A maths block may follow its sentence with no blank line. */
  override paragraph(source: string) {
    const found = super.paragraph(source)
    const end = found?.raw.search(MATH_START) ?? -1
    return end < 0 ? found : super.paragraph(source.slice(0, end))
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

function lex(text: string, read: (lexer: Lexer) => Token[]): MarkedToken[] {
  try {
    return known(read(new Lexer({ gfm: true, breaks: true, tokenizer: new ModelTokenizer() })))
  } catch {
    // Thousands of nested quotes overflow the stack. The text is still worth showing.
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
