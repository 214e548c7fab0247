import { AgentError } from '../protocol/error.js'
import type { ContentPart } from '../protocol/types.js'

type MediaPart = Exclude<ContentPart, { type: 'text' }>

export interface AttachmentOptions {
  /** The size of the largest file. The default is 10 MiB, or no limit with `upload`. */
  maxBytes?: number
  /** Stores a file and gives its URL, or a source such as a provider's file handle. Without it, files go inline. */
  upload?: (file: File) => string | URL | MediaPart['source'] | Promise<string | URL | MediaPart['source']>
}

/** For URLs, and for files that the system gave no type. */
const EXTENSIONS: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  jpeg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
  avif: 'image/avif',
  heic: 'image/heic',
  svg: 'image/svg+xml',
  mp3: 'audio/mpeg',
  m4a: 'audio/mp4',
  ogg: 'audio/ogg',
  wav: 'audio/wav',
  mov: 'video/quicktime',
  mp4: 'video/mp4',
  webm: 'video/webm',
  csv: 'text/csv',
  json: 'application/json',
  md: 'text/markdown',
  pdf: 'application/pdf',
  txt: 'text/plain',
}

function typeByName(name: string): string | undefined {
  const extension = /\.(\w+)$/.exec(name)?.[1]!.toLowerCase() ?? ''
  return Object.hasOwn(EXTENSIONS, extension) ? EXTENSIONS[extension] : undefined
}

function mediaPart(source: MediaPart['source'], filename?: string): MediaPart {
  const type = (/^(image|audio|video)\//.exec(source.mimeType ?? '')?.[1] ?? 'document') as MediaPart['type']
  return { type, source, ...(filename ? { metadata: { filename } } : {}) }
}

function formatSize(bytes: number): string {
  const [unit, name] = bytes >= 2 ** 20 ? [2 ** 20, 'MB'] : bytes >= 2 ** 10 ? [2 ** 10, 'kB'] : [1, 'bytes']
  return `${Math.ceil((bytes / unit) * 10) / 10} ${name}`
}

async function toBase64(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer())
  let binary = ''
  // In slices, since a call takes only so many arguments.
  for (let at = 0; at < bytes.length; at += 8192)
    binary += String.fromCharCode(...bytes.subarray(at, at + 8192))
  return btoa(binary)
}

/**
 * Turns a file or a URL into the content part for its kind: image, audio, video or document.
 * Rejects with a `limit` error for a file that is too large.
 */
export async function toContentPart(
  attachment: Blob | string | URL,
  options: AttachmentOptions = {},
): Promise<MediaPart> {
  const { upload, maxBytes = upload ? Infinity : 10 * 2 ** 20 } = options
  if (typeof attachment === 'string' || attachment instanceof URL) {
    const { protocol, href, pathname } = new URL(attachment, globalThis.location?.href)
    // A `blob:` URL means nothing to the agent, so its bytes go, as a `data:` URL's do.
    if (protocol === 'data:' || protocol === 'blob:')
      return toContentPart(await (await fetch(href)).blob(), options)
    const mimeType = typeByName(pathname)
    return mediaPart({ type: 'url', value: href, ...(mimeType && { mimeType }) })
  }

  const { name = '', size, type } = attachment as Blob & { name?: string }
  if (size > maxBytes)
    throw new AgentError(
      'limit',
      `${name || 'The file'} is ${formatSize(size)}, and the limit is ${formatSize(maxBytes)}.`,
    )
  const mimeType = type.split(';')[0] || typeByName(name) || 'application/octet-stream'
  if (!upload) return mediaPart({ type: 'data', value: await toBase64(attachment), mimeType }, name)
  const stored = await upload(name ? (attachment as File) : new File([attachment], 'attachment', { type }))
  const isUrl = typeof stored === 'string' || stored instanceof URL
  return mediaPart(isUrl ? { type: 'url', value: String(stored), mimeType } : { mimeType, ...stored }, name)
}
