import type { Reply } from '../reply.js'

const OPEN = '<think>'
const CLOSE = '</think>'

/** Reads a `<think>` block that opens a reply as reasoning, however it is split. Anywhere else the tag is text. */
export function createThinkSplitter(reply: Pick<Reply, 'text' | 'reasoning'>) {
  let place: 'start' | 'inside' | 'after' | 'text' = 'start'
  /** Leading blank space, and the characters that may turn out to be a tag. */
  let blank = ''
  let held = ''

  function push(delta: string): void {
    if (place === 'text') return reply.text(delta)
    const text = held + delta
    held = ''
    if (place === 'inside') return readInside(text)
    const rest = text.trimStart()
    if (place === 'after') {
      if (rest) place = 'text'
      return reply.text(rest)
    }
    blank += text.slice(0, text.length - rest.length)
    if (rest.startsWith(OPEN)) {
      place = 'inside'
      readInside(rest.slice(OPEN.length))
    } else if (OPEN.startsWith(rest)) held = rest
    else {
      place = 'text'
      reply.text(blank + rest)
    }
  }

  function readInside(text: string) {
    const end = text.indexOf(CLOSE)
    if (end >= 0) {
      reply.reasoning(text.slice(0, end))
      place = 'after'
      return push(text.slice(end + CLOSE.length))
    }
    const tag = text.lastIndexOf('<')
    if (tag >= 0 && CLOSE.startsWith(text.slice(tag))) held = text.slice(tag)
    reply.reasoning(text.slice(0, text.length - held.length))
  }

  function flush() {
    if (place === 'start') reply.text(blank + held)
    else reply.reasoning(held)
    blank = held = ''
  }

  return { push, flush }
}
