import { member } from '../json/value.js'
import type { ContentPart } from '../protocol/types.js'
import { asText } from './dialect.js'

/** An attachment that an endpoint can be given: its bytes, or a web address. */
export interface Media {
  type: Exclude<ContentPart['type'], 'text'>
  mimeType: string
  /** An http, https or data URL. */
  url: string
  base64?: string
  /** From the part's metadata. */
  detail?: string
  filename?: string
}

/**
 * A provider's file handle, or a URL of another scheme, gives nothing: a client could name a file of someone else, or
 * one on the model server's disk.
 */
function readMedia({ type, source, metadata }: Exclude<ContentPart, { type: 'text' }>): Media | undefined {
  if (source.type === 'file') return undefined
  const { value } = source
  const detail = asText(member(metadata, 'detail'))
  const about = {
    type,
    detail: /^(low|high|auto)$/.test(detail) ? detail : undefined,
    filename: asText(member(metadata, 'filename')) || undefined,
  }
  // Apps put what `FileReader` gave them under either kind of source.
  const dataUrl = /^data:([^;,]*)[^,]*;base64,/i.exec(value.slice(0, 256))
  const mimeType = (dataUrl?.[1] || source.mimeType || '').split(';')[0]!.toLowerCase()
  if (!dataUrl && source.type === 'url')
    return /^https?:\/\//i.test(value) ? { ...about, mimeType, url: value } : undefined
  const base64 = value.slice(dataUrl?.[0].length)
  return { ...about, mimeType, base64, url: `data:${mimeType};base64,${base64}` }
}

/** A text file is given as text, which every model reads. */
function readTextFile({ mimeType, base64, filename }: Media): string | undefined {
  if (!base64 || !/^text\/|^application\/(json|xml|yaml)$/.test(mimeType)) return undefined
  try {
    const text = new TextDecoder().decode(Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)))
    return `Attached file${filename ? ` ${JSON.stringify(filename)}` : ''}:\n${text}`
  } catch {
    return undefined
  }
}

export interface TextBlock {
  type: 'text'
  text: string
}

/**
 * Content as a protocol's blocks, with no blank text. `write` gives the block for an attachment, if the protocol has
 * one. With `noteSkipped` the model hears of the others, so that it does not answer as if it had seen them.
 */
export function toBlocks<Block>(
  content: string | readonly ContentPart[],
  write: (media: Media) => Block | undefined,
  noteSkipped: boolean,
): (Block | TextBlock)[] {
  const textBlocks = (text = ''): TextBlock[] => (text.trim() ? [{ type: 'text', text }] : [])
  if (typeof content === 'string') return textBlocks(content)
  return content.flatMap((part): (Block | TextBlock)[] => {
    if (part.type === 'text') return textBlocks(part.text)
    const media = readMedia(part)
    const block = media && write(media)
    if (block) return [block]
    const note = noteSkipped
      ? `[An attached ${part.type} is left out: it is in a form that you cannot read.]`
      : ''
    return textBlocks((media && readTextFile(media)) ?? note)
  })
}
