'use client'
import { createContext, useContext, useMemo, useState, type ReactNode } from 'react'
import { isEqual } from '../json/value.js'

/** The words that markdown and media show. */
export interface ContentLabels {
  copyCode: string
  copied: string
  code: string
  table: string
  taskDone: string
  taskOpen: string
  loadImage: string
  loadVideo: string
  loadAudio: string
}

export const contentLabels: ContentLabels = {
  copyCode: 'Copy code',
  copied: 'Copied',
  code: 'Code',
  table: 'Table',
  taskDone: 'Done',
  taskOpen: 'Not done',
  loadImage: 'Load image',
  loadVideo: 'Load video',
  loadAudio: 'Load audio',
}

/** Draws the inside of a code block. `language` is empty when the block names none. */
export type Highlight = (code: string, language: string) => ReactNode

export interface ContentOptions {
  /** Origins whose media loads without a click, such as `https://cdn.example.com` or `https://*.example.com`. */
  allowedOrigins?: readonly string[] | undefined
  highlight?: Highlight | undefined
  labels?: Partial<ContentLabels> | undefined
}

const ContentContext = /* @__PURE__ */ createContext<ContentOptions & { labels: ContentLabels }>({
  labels: contentLabels,
})

export const useContent = () => useContext(ContentContext)

/** Keeps a value's identity while it stays equal, so that an inline array or object re-renders nothing. */
export function useStable<Value>(value: Value): Value {
  const [stable, setStable] = useState(() => value)
  if (isEqual(stable, value)) return stable
  setStable(() => value)
  return value
}

/** Sets the media rules, highlighter and labels below it. What it leaves out comes from the provider above. */
export function ContentProvider({
  children,
  highlight,
  ...options
}: ContentOptions & { children?: ReactNode }) {
  const outer = useContent()
  const allowedOrigins = useStable(options.allowedOrigins)
  const labels = useStable(options.labels)
  const value = useMemo(
    () => ({
      allowedOrigins: allowedOrigins ?? outer.allowedOrigins,
      highlight: highlight ?? outer.highlight,
      labels: { ...outer.labels, ...labels },
    }),
    [outer, allowedOrigins, highlight, labels],
  )
  return <ContentContext.Provider value={value}>{children}</ContentContext.Provider>
}
