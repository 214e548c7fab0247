import { Lexer, Tokenizer, type MarkedToken, type Token, type Tokens } from 'marked'

/** Reads HTML as ordinary text, so that markdown between an agent's tags keeps working. */
class TextOnlyTokenizer extends Tokenizer {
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
