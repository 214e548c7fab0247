'use client'
import { forwardRef, memo, useMemo, useState, type HTMLAttributes } from 'react'
import { Block } from './blocks.js'
import { renderInline } from './inline.js'
import { lexInline } from './lex.js'
import { createReader } from './reader.js'

export interface MarkdownProps extends Omit<HTMLAttributes<HTMLElement>, 'children'> {
  text: string
  /** More text may follow: half-finished syntax is completed or held back. */
  streaming?: boolean | undefined
  /** Reads only emphasis, code, links and images, and draws a `span`: for a heading, a label or a button. */
  inline?: boolean | undefined
}

function Blocks({ text, streaming }: { text: string; streaming: boolean }) {
  const [read] = useState(createReader)
  const blocks = useMemo(() => read(text, streaming), [read, text, streaming])
  return blocks.map((token, key) => (
    <Block key={key} token={token} depth={0} open={streaming && key === blocks.length - 1} />
  ))
}

/** Draws GitHub-flavoured markdown. HTML stays text, and links and images follow the URL policy. */
export const Markdown = /* @__PURE__ */ memo(
  /* @__PURE__ */ forwardRef<HTMLDivElement, MarkdownProps>(function Markdown(
    { text, streaming = false, inline, className, ...rest },
    ref,
  ) {
    const props = { ...rest, ref, className: className ? `rw-markdown ${className}` : 'rw-markdown' }
    if (inline) return <span {...props}>{renderInline(lexInline(text))}</span>
    return (
      <div {...props}>
        <Blocks text={text} streaming={streaming} />
      </div>
    )
  }),
)
