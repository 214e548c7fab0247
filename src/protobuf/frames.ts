import { AgentError } from '../protocol/error.js'
import { concatBytes } from '../server/bytes.js'
import { frameTooLarge, type Decoder } from '../sse/decoder.js'

const PREFIX_BYTES = 4

/** Puts a message's length before it, as a big-endian uint32. */
export function toFrame(message: Uint8Array): Uint8Array {
  const frame = new Uint8Array(PREFIX_BYTES + message.length)
  new DataView(frame.buffer).setUint32(0, message.length)
  frame.set(message, PREFIX_BYTES)
  return frame
}

/** Reads length-prefixed messages from bytes that are split anywhere. */
export function createFrameDecoder(onMessage: (message: Uint8Array) => void, maxFrameBytes: number): Decoder {
  let parts: Uint8Array[] = []
  let held = 0
  /** Parts are joined only once this many bytes are held, so a large frame is copied once. */
  let needed = PREFIX_BYTES

  return {
    push(part) {
      parts.push(part)
      if ((held += part.length) < needed) return
      const bytes = concatBytes(parts)
      const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
      let offset = 0
      for (; ; offset += needed) {
        held = bytes.length - offset
        const length = held < PREFIX_BYTES ? 0 : view.getUint32(offset)
        if (length > maxFrameBytes) throw frameTooLarge(maxFrameBytes)
        needed = PREFIX_BYTES + length
        if (held < needed) break
        onMessage(bytes.subarray(offset + PREFIX_BYTES, offset + needed))
      }
      parts = held > 0 ? [bytes.subarray(offset)] : []
    },
    end() {
      if (held > 0) throw new AgentError('truncated', 'The stream ended in the middle of an event.')
    },
  }
}
