'use client'
import type { MarkedToken } from 'marked'
import { memo, useMemo, useState } from 'react'
import { part, styled, type PartProps } from '../dom/part.js'
import { Block } from './blocks.js'
import { renderInline } from './inline.js'
import { lexInline, readWhole } from './lex.js'

export interface MarkdownProps extends PartProps {
  text: string
  /** More text may follow: half-finished syntax is completed or held back. */
  streaming?: boolean | undefined
  /** Reads only emphasis, code, links and images, and draws a `span`: for a heading, a label or a button. */
  inline?: boolean | undefined
}

/** Gives a text's blocks. Each drawing has a reader of its own, which may remember the text before. */
type Reader = (text: string, streaming: boolean) => MarkedToken[]

export const markdownWith = (createReader: () => Reader) =>
  memo(
    part<MarkdownProps>(function Markdown({ text, streaming = false, inline, ...rest }, ref) {
      const props = { ...styled('rw-markdown', rest), ref }
      if (inline) return <span {...props}>{renderInline(lexInline(text))}</span>
      return (
        <div {...props}>
          <Blocks createReader={createReader} text={text} streaming={streaming} />
        </div>
      )
    }),
  )

function Blocks({
  createReader,
  text,
  streaming,
}: {
  createReader: () => Reader
  text: string
  streaming: boolean
}) {
  const [read] = useState(createReader)
  const blocks = useMemo(() => read(text, streaming), [read, text, streaming])
  return blocks.map((token, key) => (
    <Block key={key} token={token} open={streaming && key === blocks.length - 1} />
  ))
}

/** Markdown that arrives whole, as a surface's does, which then need not download the code for streams. */
export const Markdown = /* @__PURE__ */ markdownWith(() => readWhole)
