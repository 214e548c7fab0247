import type { MarkedToken, Token, Tokens } from 'marked'
import type { ReactNode } from 'react'
import { linkHref } from '../url/policy.js'
import { decodeEntities } from './entities.js'
import { known } from './lex.js'
import { MediaGate } from './media-gate.js'

const titleOf = ({ title }: Tokens.Link | Tokens.Image) => (title ? decodeEntities(title) : undefined)

export const renderInline = (tokens: Token[]): ReactNode[] => known(tokens).map(renderToken)

function renderToken(token: MarkedToken, key: number): ReactNode {
  switch (token.type) {
    case 'text':
      return decodeEntities(token.text)
    case 'escape':
      return token.text
    case 'strong':
    case 'em':
    case 'del':
      return <token.type key={key}>{renderInline(token.tokens)}</token.type>
    case 'codespan':
      return <code key={key}>{token.text}</code>
    case 'br':
    case 'html':
      return <br key={key} />
    case 'checkbox':
      return null
    case 'link': {
      const href = linkHref(token.autolink ? token.href : decodeEntities(token.href))
      const children = token.autolink ? token.text : renderInline(token.tokens)
      if (!href) return <span key={key}>{children}</span>
      // A new tab, because leaving the page would end the conversation.
      return (
        <a key={key} href={href} title={titleOf(token)} target="_blank" rel="noopener noreferrer">
          {children}
        </a>
      )
    }
    case 'image': {
      const alt = decodeEntities(token.text)
      return (
        <MediaGate key={key} url={decodeEntities(token.href)} description={alt}>
          {(src) => <img src={src} alt={alt} title={titleOf(token)} referrerPolicy="no-referrer" />}
        </MediaGate>
      )
    }
    default:
      return token.raw
  }
}
