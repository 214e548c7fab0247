'use client'
import { memo } from 'react'
import { useContent } from './context.js'
import { useCopy } from './use-copy.js'

/** Long code is drawn in pieces of about this many characters, so a new line lays out only the last piece. */
const PIECE = 4000

function cutAtLines(code: string): string[] {
  const pieces = []
  for (let start = 0; start < code.length;) {
    const end = code.indexOf('\n', start + PIECE) + 1 || code.length
    pieces.push(code.slice(start, end))
    start = end
  }
  return pieces
}

const Piece = /* @__PURE__ */ memo(function Piece({ text }: { text: string }) {
  return <span className="rw-code-piece">{text}</span>
})

function CopyCode({ code }: { code: string }) {
  const { labels } = useContent()
  const [copied, copy] = useCopy()
  return (
    <button type="button" className="rw-code-copy" onClick={() => copy(code)}>
      {copied ? labels.copied : labels.copyCode}
    </button>
  )
}

function Code({ code, language, open }: CodeBlockProps) {
  const { highlight } = useContent()
  const long = code.length > PIECE
  // A highlighter reads the whole block on each call, so a long one waits until it is complete.
  const highlighted = long && open ? undefined : highlight?.(code, language)
  return (
    <code>
      {highlighted ?? (long ? cutAtLines(code).map((text, key) => <Piece key={key} text={text} />) : code)}
    </code>
  )
}

interface CodeBlockProps {
  code: string
  language: string
  open: boolean
}

export const CodeBlock = /* @__PURE__ */ memo(function CodeBlock(props: CodeBlockProps) {
  const { labels } = useContent()
  return (
    <div className="rw-code" data-language={props.language || undefined}>
      <div className="rw-code-bar">
        <span>{props.language || labels.code}</span>
        <CopyCode code={props.code} />
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- A keyboard must be able to scroll it. */}
      <pre dir="ltr" tabIndex={0}>
        <Code {...props} />
      </pre>
    </div>
  )
})
