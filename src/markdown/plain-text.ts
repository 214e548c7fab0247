import type { Token } from 'marked'
import { decodeEntities } from './entities.js'
import { known, lexBlocks } from './lex.js'

function words(tokens: Token[]): string {
  return known(tokens)
    .map((token) => {
      if (token.type === 'list') return token.items.map((item) => `${words(item.tokens).trim()}\n`).join('')
      if (token.type === 'table') {
        return [token.header, ...token.rows]
          .map((row) => `${row.map((cell) => words(cell.tokens)).join(', ')}\n`)
          .join('')
      }
      if (token.type === 'br' || token.type === 'html' || token.type === 'space') return '\n'
      if (token.type === 'code') return `${token.text}\n`
      if (token.type === 'codespan') return token.text
      if ('tokens' in token && token.tokens)
        return words(token.tokens) + (/^(heading|paragraph|text)$/.test(token.type) ? '\n' : '')
      return 'text' in token ? decodeEntities(token.text) : ''
    })
    .join('')
}

/** Markdown's words without its syntax, for reading aloud. */
export const toPlainText = (text: string): string => words(lexBlocks(text)).replace(/\n+/g, '\n').trim()
