import { createParser, type EventSourceMessage } from 'eventsource-parser'
import { AgentError } from '../protocol/error.js'

export const MAX_FRAME_BYTES = 32 * 2 ** 20

/** Turns the bytes of one response into frames. It is made with the function that takes them. */
export interface Decoder {
  push(bytes: Uint8Array): void
  /** The body has ended. */
  end(): void
}

export const frameTooLarge = (maxFrameBytes: number): AgentError =>
  new AgentError('limit', `An event is over ${maxFrameBytes} bytes. Raise maxFrameBytes or send deltas.`)

/**
 * Reads server-sent events, each as soon as it is complete. `unterminated` marks a last frame that had no blank
 * line after it, which may be whole or cut. Frames with no data are left out.
 */
export function createSseDecoder(
  onFrame: (frame: EventSourceMessage, unterminated: boolean) => void,
  maxFrameBytes = MAX_FRAME_BYTES,
): Decoder {
  const utf8 = new TextDecoder()
  let afterCr = false
  let ended = false
  const parser = createParser({
    // The parser counts characters and the field's name; the exact count is made on the whole frame.
    maxBufferSize: maxFrameBytes + 16,
    onError(error) {
      if (error.type === 'max-buffer-size-exceeded') throw frameTooLarge(maxFrameBytes)
    },
    onEvent(frame) {
      const { data } = frame
      if (data.length * 3 > maxFrameBytes && new Blob([data]).size > maxFrameBytes)
        throw frameTooLarge(maxFrameBytes)
      if (data) onFrame(frame, ended)
    },
  })

  return {
    push(bytes) {
      let text = utf8.decode(bytes, { stream: true })
      if (!text) return
      // The parser holds back a final CR in case LF follows, which would delay that event until the next one.
      if (afterCr && text[0] === '\n') text = text.slice(1)
      afterCr = text.endsWith('\r')
      parser.feed(text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text)
    },
    end() {
      ended = true
      parser.feed('\n\n')
    },
  }
}
