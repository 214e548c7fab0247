import { Lexer, Tokenizer, type MarkedToken, type Token, type Tokens } from 'marked'

/** How many characters of one paragraph may be searched in vain for closing marks. No real prose comes near. */
const MAX_SEARCHED = 300_000

/** Reads HTML as ordinary text, so that markdown between an agent's tags keeps working. */
class TextOnlyTokenizer extends Tokenizer {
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
    return this.within(source, paragraph, () => super.emStrong(source, paragraph, before))
  }

  override del(source: string, paragraph: string, before?: string) {
    return this.within(source, paragraph, () => super.del(source, paragraph, before))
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
    return known(read(new Lexer({ gfm: true, breaks: true, tokenizer: new TextOnlyTokenizer() })))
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
