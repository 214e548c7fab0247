'use client'
import type { MarkedToken, Token, Tokens } from 'marked'
import { createElement, memo, type ReactNode } from 'react'
import { CodeBlock } from './code-block.js'
import { useContent } from './context.js'
import { renderInline } from './inline.js'
import { known } from './lex.js'

interface BlockProps<Kind = MarkedToken> {
  token: Kind
  /** A block inside another follows its direction. */
  nested?: boolean
  /** Whether more of this block may arrive. */
  open?: boolean
}

const renderBlocks = (tokens: Token[], open = false) =>
  known(tokens).map((token, key) => (
    <Block key={key} token={token} nested open={open && key === tokens.length - 1} />
  ))

const Item = /* @__PURE__ */ memo(function Item({ token, open }: BlockProps<Tokens.ListItem>) {
  const { labels } = useContent()
  return (
    <li className={token.task ? 'rw-task' : undefined}>
      {token.task && (
        <input
          type="checkbox"
          checked={!!token.checked}
          disabled
          aria-label={token.checked ? labels.taskDone : labels.taskOpen}
        />
      )}
      {renderBlocks(token.tokens, open)}
    </li>
  )
})

const Row = /* @__PURE__ */ memo(function Row({ cells }: { cells: Tokens.TableCell[] }) {
  return (
    <tr>
      {cells.map(({ header, text, align, tokens }, key) =>
        createElement(header && text ? 'th' : 'td', { key, 'data-align': align }, renderInline(tokens)),
      )}
    </tr>
  )
})

function Table({ token }: { token: Tokens.Table }) {
  const { labels } = useContent()
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex, jsx-a11y/prefer-tag-over-role -- A keyboard must be able to scroll it.
    <div className="rw-table" role="group" aria-label={labels.table} tabIndex={0}>
      <table dir="auto">
        <thead>
          <Row cells={token.header} />
        </thead>
        <tbody>
          {token.rows.map((cells, key) => (
            <Row key={key} cells={cells} />
          ))}
        </tbody>
      </table>
    </div>
  )
}

export const Block = /* @__PURE__ */ memo(function Block({
  token,
  nested,
  open = false,
}: BlockProps): ReactNode {
  switch (token.type) {
    // Tight and loose lists get the same markup, so a list does not jump when a blank line arrives.
    case 'text':
    case 'paragraph':
      if (token.tokens?.length === 0) return null
      return <p dir={nested ? undefined : 'auto'}>{token.tokens ? renderInline(token.tokens) : token.text}</p>
    case 'heading':
      return token.tokens.length
        ? createElement(`h${token.depth}`, { dir: 'auto' }, renderInline(token.tokens))
        : null
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/, 1)[0] ?? ''} open={open} />
    case 'blockquote':
      return <blockquote dir="auto">{renderBlocks(token.tokens, open)}</blockquote>
    case 'list':
      return createElement(
        token.ordered ? 'ol' : 'ul',
        { dir: nested ? undefined : 'auto', start: token.ordered ? token.start : undefined },
        token.items.map((item, key) => (
          <Item key={key} token={item} open={open && key === token.items.length - 1} />
        )),
      )
    case 'table':
      return <Table token={token} />
    case 'hr':
      return <hr />
    default:
      return null
  }
})
