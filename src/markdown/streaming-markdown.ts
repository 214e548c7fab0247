'use client'
import { markdownWith } from './markdown.js'
import { createReader } from './reader.js'

/** Draws GitHub-flavoured markdown. HTML stays text, and links and images follow the URL policy. */
export const Markdown = /* @__PURE__ */ markdownWith(createReader)
