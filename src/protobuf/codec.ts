import type { BaseEvent } from '@ag-ui/core'
import { AGUIUnknownEventTypeError, decode, encode } from '@ag-ui/proto'
import { toAgentError } from '../protocol/error.js'
import type { AgentEvent } from '../protocol/types.js'
import type { ServerCodec } from '../server/format.js'
import type { Codec } from '../transport/response.js'
import { createFrameDecoder, toFrame } from './frames.js'
import { PROTOBUF } from './media-type.js'

/** The format has no comments. `RAW` is the one event that no client acts on, and that closes no chunk. */
const HEARTBEAT = 'runwire.heartbeat'

const encodeFrame = (event: AgentEvent) => toFrame(encode(event as BaseEvent))

function decodeEvent(message: Uint8Array): AgentEvent | { type: '(unnamed)' } {
  try {
    return decode(message) as AgentEvent
  } catch (error) {
    // From a later protocol version. Intake reports and skips it, as it does on SSE.
    if (error instanceof AGUIUnknownEventTypeError) return { type: '(unnamed)' }
    throw toAgentError(error, 'protocol', 'A frame is not a protobuf event')
  }
}

/** AG-UI's binary format. Pass it as `codec` to `createHandler` and to `httpTransport`. */
export const protobuf: Codec & ServerCodec = {
  mediaType: PROTOBUF,
  encode: encodeFrame,
  heartbeat: () => encodeFrame({ type: 'RAW', event: {}, source: HEARTBEAT }),
  createDecoder: (emit, maxFrameBytes) =>
    createFrameDecoder((message) => {
      const event = decodeEvent(message)
      if (event.type !== 'RAW' || event.source !== HEARTBEAT) emit(event)
    }, maxFrameBytes),
}
