export { ContentProvider, type ContentLabels, type ContentOptions, type Highlight } from './context.js'
export { Markdown, type MarkdownProps } from './markdown.js'
export { MediaGate, type MediaGateProps, type MediaKind } from './media-gate.js'
